from typing import Self, final

from gomoku_fast._core.control import Control
from gomoku_fast._core.plan import Plan

VECTOR_PATHS: tuple[str, ...]

def bytes_per_pair(plan: Plan) -> int: ...

@final
class Evaluator:
    def __new__(cls, control: Control, plan: Plan, pairs: int, path: str) -> Self: ...
    def sums(self, prime: int, root: int, turns: int, start: int, stop: int) -> list[int]: ...
