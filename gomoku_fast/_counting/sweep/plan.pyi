from typing import Self, final

from gomoku_fast._counting.sweep.layers import Layer
from gomoku_fast._runtime.control import Control

@final
class Plan:
    def __new__(cls, control: Control, layers: list[Layer]) -> Self: ...
    @property
    def operations(self) -> int: ...
    @property
    def slots(self) -> int: ...

@final
class Compiler: ...
