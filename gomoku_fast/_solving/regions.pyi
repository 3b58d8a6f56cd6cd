from typing import final

from gomoku_fast._core.control import Control
from gomoku_fast._core.linked_board import LinkedBoard

@final
class Regions: ...

def can_block(board: LinkedBoard, control: Control, on_move: bool) -> bool: ...
