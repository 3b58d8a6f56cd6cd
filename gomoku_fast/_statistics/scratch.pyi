from typing import Self

from typing_extensions import disjoint_base

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control

@disjoint_base
class ScratchBoard:
    def __new__(cls, board: LinkedBoard, control: Control) -> Self: ...
