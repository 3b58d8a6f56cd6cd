from typing import Self, final

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control

def play_random_games(board: LinkedBoard, games: int, seed: int, control: Control) -> list[int]: ...

@final
class Population:
    def __new__(
        cls, board: LinkedBoard, walkers: int, probes: int, stride: int, control: Control
    ) -> Self: ...
    def log_games(self, seed: int, number: int) -> float | None: ...
