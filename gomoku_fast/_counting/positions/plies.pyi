from typing import Final, Self, final

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._runtime.control import Control

@final
class Plies:
    def __new__(
        cls,
        board: LinkedBoard,
        control: Control,
        cells: list[Cell],
        symmetries: list[list[int]],
        shares: int,
    ) -> Self: ...
    def advance(self, keep: bool) -> tuple[int, int, int]: ...
    positions: Final[int]
    classes: Final[int]
