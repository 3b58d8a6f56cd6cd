from typing import Self, final

from typing_extensions import disjoint_base

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control

def play_random_games(board: LinkedBoard, games: int, seed: int, control: Control) -> list[int]: ...

@disjoint_base
class Estimator:
    def log_games(self, seed: int, number: int) -> float | None: ...

@final
class Walkers(Estimator):
    def __new__(
        cls, board: LinkedBoard, walkers: int, probes: int, stride: int, control: Control
    ) -> Self: ...

@final
class Colourings(Estimator):
    lanes: int
    def __new__(
        cls, board: LinkedBoard, samples: int, control: Control, lanes: int = 16
    ) -> Self: ...
