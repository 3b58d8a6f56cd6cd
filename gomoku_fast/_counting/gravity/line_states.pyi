from collections.abc import Sequence
from typing import Self, final

from gomoku_fast._runtime.control import Control

MOST_EMPTY_CELLS: int

@final
class LineSet:
    def __new__(
        cls,
        control: Control,
        cells: int,
        lines: list[tuple[int, ...]],
        mirror: Sequence[int] | None = None,
    ) -> Self: ...
    @property
    def count(self) -> int: ...
    @property
    def cells(self) -> int: ...

@final
class Stepper:
    def __new__(cls, control: Control, lines: LineSet) -> Self: ...
