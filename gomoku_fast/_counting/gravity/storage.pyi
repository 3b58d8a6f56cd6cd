from typing import Self, final

from gomoku_fast._runtime.control import Control

@final
class Scratch:
    def __new__(cls, control: Control) -> Self: ...
