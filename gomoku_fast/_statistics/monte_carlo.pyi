from typing import Self, final

from typing_extensions import Buffer, disjoint_base

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control

def play_random_games(board: LinkedBoard, games: int, seed: int, control: Control) -> list[int]: ...
def round_size(empty: int) -> int: ...
def keep_random_games(
    board: LinkedBoard, start: bytes, games: int, seed: int, number: int
) -> tuple[list[int], bytearray]: ...

@final
class LineWriter:
    def __new__(cls, names: list[str]) -> Self: ...
    def lines(self, rows: Buffer) -> memoryview: ...

@final
class GameBlocks:
    def __new__(cls, board: LinkedBoard, size: int, control: Control) -> Self: ...
    def resume(self, number: int, board: LinkedBoard) -> None: ...
    def reset(self) -> None: ...
    def turns(self) -> list[int]: ...
    def step(
        self, actions: object, seen: object, mask: object, reward: object, done: object
    ) -> int | None: ...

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
