from typing import Self, final

from gomoku_fast._core.control import Control
from gomoku_fast._core.linked_board import LinkedBoard

@final
class Population:
    def __new__(
        cls, board: LinkedBoard, walkers: int, probes: int, stride: int, control: Control
    ) -> Self: ...
    def log_games(self, seed: int, number: int) -> float | None: ...
