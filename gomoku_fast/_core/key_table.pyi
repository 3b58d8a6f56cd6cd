from typing import Self, final

from gomoku_fast._core.control import Control

@final
class KeyTable:
    def __new__(cls, control: Control) -> Self: ...
