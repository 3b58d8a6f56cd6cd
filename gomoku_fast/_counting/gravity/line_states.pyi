from typing import Self, final

from gomoku_fast._runtime.control import Control

@final
class LineSet:
    def __new__(
        cls, control: Control, cells: int, lines: list[tuple[int, ...]], mirror: list[int]
    ) -> Self: ...

@final
class Stepper:
    def __new__(cls, control: Control) -> Self: ...
