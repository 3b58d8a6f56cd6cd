from typing import final

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control

@final
class Regions: ...

def can_block(board: LinkedBoard, control: Control, on_move: bool) -> bool: ...
