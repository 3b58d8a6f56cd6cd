from collections.abc import Collection
from typing import Self, final

from gomoku_fast._counting.towers.circuit import Circuit
from gomoku_fast._runtime.control import Buffer, Control

MOST_COLUMNS: int
MOST_ROWS: int
WINDOWS_IN_A_TILE: int
LAYOUTS_IN_A_BATCH: int
PATHS: list[str]
SIGNAL_BYTES: dict[str, int]

@final
class Kind: ...

def kinds_of(
    control: Control, columns: list[list[tuple[int, bool]]], rooms: list[int]
) -> dict[tuple[int, int], Kind]: ...

@final
class Pages: ...

@final
class Block: ...

@final
class LayoutCounter:
    def __new__(
        cls,
        control: Control,
        circuit: Circuit,
        left: list[int],
        right: list[int],
        kinds: Collection[Kind],
        spare: list[Buffer],
    ) -> Self: ...
    def block(
        self,
        left: Kind,
        right: Kind,
        colour: int,
        left_source: Block | None,
        right_source: Block | None,
    ) -> Block: ...
    def take_figures(self) -> list[int]: ...
    def spare(self) -> list[Buffer]: ...
