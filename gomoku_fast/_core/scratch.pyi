from typing import Self

from typing_extensions import disjoint_base

from gomoku_fast._core.control import Control
from gomoku_fast._core.linked_board import LinkedBoard

@disjoint_base
class ScratchBoard:
    def __new__(cls, board: LinkedBoard, control: Control) -> Self: ...
