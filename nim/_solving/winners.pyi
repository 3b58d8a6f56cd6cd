from typing import Self, final

from gomoku_fast._runtime.control import Control

__pyx_capi__: dict[str, object]

@final
class WinnerTable:
    def __new__(cls, shapes: list[list[int]], rule_set: int, control: Control) -> Self: ...
