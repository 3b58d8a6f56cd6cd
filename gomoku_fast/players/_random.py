"""The exercise's computer."""

import random

from gomoku_fast._board import Board
from gomoku_fast._game.position import Position
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast.players._player import playable


class RandomPlayer:
    """Chooses uniformly among the legal moves. A `seed` makes it repeatable."""

    def __init__(self, seed: int | None = None) -> None:
        self._rng = random.Random(native_seed(seed))

    def choose(self, board: Board | Position) -> tuple[int, int]:
        """A random legal (row, col)."""
        return playable(board)._random_move(self._rng.randrange, play=False)
