from typing import Self, final

from gomoku_fast._counting.towers.circuit import Circuit
from gomoku_fast._counting.towers.orders import Block
from gomoku_fast._runtime.control import Control

SIGNAL_BYTES: int

@final
class Judge:
    def __new__(cls, control: Control, circuit: Circuit) -> Self: ...
    def weigh(self, block: Block) -> tuple[int, int, int]: ...
