from typing import Self, final

from typing_extensions import Buffer

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._patterns.weights import Weights
from gomoku_fast._runtime.control import Control

__pyx_capi__: dict[str, object]

HEAD_NUMBERS: int

@final
class Patterns:
    def __new__(cls, in_a_row: int, rule: str, weights: Weights) -> Self: ...

@final
class Network:
    def __new__(cls, head: Buffer, halves: Buffer) -> Self: ...

@final
class PatternPosition:
    def __new__(
        cls,
        control: Control,
        source: LinkedBoard,
        seed: int,
        patterns: Patterns,
        network: Network | None = ...,
    ) -> Self: ...
    def policy_move(self, seed: int, noise: int, wary: bool) -> Cell: ...
    def codes(self) -> bytes: ...
