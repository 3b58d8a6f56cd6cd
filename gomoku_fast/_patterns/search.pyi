from typing import Self, final

from gomoku_fast._game.notation import Cell
from gomoku_fast._patterns.board import PatternPosition
from gomoku_fast._runtime.control import Control

ENTRY_BYTES: int
SEEN_WIN_SCORE: int
DECIDED_SCORE: int

@final
class TranspositionTable:
    def __new__(cls, control: Control, size: int) -> Self: ...
    def grow_older(self) -> None: ...

@final
class Search:
    def begin(
        self,
        control: Control,
        position: PatternPosition,
        table: TranspositionTable,
        top: int,
        hurries: bool,
    ) -> None: ...
    def deepen(self, control: Control, node_limit: int) -> bool: ...
    def follow(self, main: Search) -> None: ...
    def scored_moves(self) -> dict[Cell, int]: ...
    def line_from(self, row: int, col: int, score: int) -> tuple[Cell, ...]: ...
    @property
    def depth(self) -> int: ...
    @property
    def nodes(self) -> int: ...
    @property
    def is_final(self) -> bool: ...
