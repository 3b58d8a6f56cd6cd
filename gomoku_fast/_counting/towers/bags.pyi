from typing import Self, final

from gomoku_fast._counting.towers.job import Circuit
from gomoku_fast._runtime.control import Control

MOST_COLUMNS: int
MOST_ROWS: int
SIGNAL_BYTES: int

@final
class Kind: ...

def kinds_of(
    control: Control, columns: list[list[tuple[int, bool]]], rows: int
) -> dict[tuple[int, int], Kind]: ...

@final
class Block:
    def __new__(
        cls,
        control: Control,
        left: Kind,
        right: Kind,
        colour: int,
        left_source: Block | None,
        right_source: Block | None,
    ) -> Self: ...

@final
class LayoutCounter:
    def __new__(cls, control: Control, circuit: Circuit) -> Self: ...
    def weigh(self, block: Block) -> tuple[int, int, int]: ...
