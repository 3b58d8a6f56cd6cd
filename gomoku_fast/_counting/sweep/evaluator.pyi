from typing import Self, final

from gomoku_fast._counting.sweep.plan import Plan
from gomoku_fast._runtime.control import Control

VECTOR_PATHS: tuple[str, ...]
PAIRS_IN_A_PASS: int
SLOT_BYTES: int

@final
class Evaluator:
    def __new__(cls, control: Control, plan: Plan, cells: tuple[int, ...], path: str) -> Self: ...
    def sums(self, prime: int, root: int, turns: int, start: int, stop: int) -> list[int]: ...
