from collections.abc import Iterable
from typing import Self, final

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._runtime.control import Control
from gomoku_fast.players._network import Network
from gomoku_fast.players._patterns import Patterns

ENTRY_BYTES: int

@final
class Memory:
    def __new__(cls, size: int) -> Self: ...

@final
class Engine:
    def __new__(
        cls, patterns: Patterns, board: LinkedBoard, seed: int, network: Network | None = ...
    ) -> Self: ...
    def glance(self, seed: int, blur: int, wary: bool) -> tuple[int, int]: ...
    def think(
        self,
        control: Control,
        memory: Memory,
        seconds: float,
        nodes: int | None,
        prove: bool,
        skipped: Iterable[Cell] = ...,
    ) -> tuple[Cell, int | None, int, int, tuple[Cell, ...]] | None: ...
    def codes(self) -> bytes: ...
