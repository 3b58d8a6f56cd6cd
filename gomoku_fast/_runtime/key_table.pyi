from typing import Self, final

from gomoku_fast._runtime.control import Control

@final
class KeyTable:
    def __new__(cls, control: Control) -> Self: ...
