from typing import Self, final

from gomoku_fast.players._weights import Weights

__pyx_capi__: dict[str, object]

@final
class Patterns:
    def __new__(cls, in_a_row: int, rule: str, weights: Weights) -> Self: ...
