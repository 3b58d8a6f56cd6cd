from collections.abc import Callable
from typing import Self, final

from gomoku_fast._patterns.board import PatternPosition
from gomoku_fast._runtime.control import Control

ATTACKS_OF_STYLE: list[int]
LONGEST_PROOF: int

@final
class ProofTable: ...

@final
class ThreatTables:
    def __new__(cls, control: Control, cells: int) -> Self: ...
    def begin_turn(self) -> None: ...
    def dump(self, least_work: int) -> list[bytes]: ...
    def load(self, proofs: bytes, costs: bytes) -> None: ...

@final
class Transcript:
    def __new__(
        cls, control: Control, tables: ThreatTables, sink: Callable[[bytes], object]
    ) -> Self: ...
    def close(self) -> None: ...

@final
class ThreatProver:
    def __new__(
        cls,
        control: Control,
        tables: ThreatTables,
        position: PatternPosition,
        mover_attacks: bool,
        adviser: Callable[[PatternPosition, int], int],
    ) -> Self: ...
    def advance(
        self,
        control: Control,
        style: int,
        horizon: int,
        steps: int,
        has_company: bool = ...,
        transcript: Transcript | None = ...,
    ) -> float | None: ...
    @property
    def proof(self) -> tuple[int | None, int]: ...
    @property
    def steps(self) -> int: ...
    @property
    def progress(self) -> float: ...
