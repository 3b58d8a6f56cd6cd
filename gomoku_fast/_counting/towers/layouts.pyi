from typing import final

from gomoku_fast._counting.towers.circuit import Circuit
from gomoku_fast._counting.towers.orders import Block
from gomoku_fast._runtime.control import Control

SIGNAL_BYTES: int

@final
class Judge:
    def __init__(self, control: Control, circuit: Circuit) -> None: ...
    def weigh(self, block: Block) -> tuple[int, int, int]: ...
