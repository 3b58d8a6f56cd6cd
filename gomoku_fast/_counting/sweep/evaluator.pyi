from typing import Self, final

from gomoku_fast._counting.sweep.plan import Plan
from gomoku_fast._runtime.control import Control

VECTOR_PATHS: tuple[str, ...]

def bytes_per_pair(plan: Plan) -> int: ...

@final
class Evaluator:
    def __new__(cls, control: Control, plan: Plan, pairs: int, path: str) -> Self: ...
    def sums(self, prime: int, root: int, turns: int, start: int, stop: int) -> list[int]: ...
