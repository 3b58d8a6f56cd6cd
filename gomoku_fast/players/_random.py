"""The exercise's computer."""

import random

from gomoku_fast._board import Board
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast.players._player import check_playable


class RandomPlayer:
    """Chooses uniformly among the legal moves. A `seed` makes it repeatable."""

    def __init__(self, seed: int | None = None) -> None:
        self._rng = random.Random(native_seed(seed))

    def choose(self, board: Board) -> tuple[int, int]:
        """A random legal (row, col)."""
        check_playable(board)
        cells = board.rows * board.cols
        if board.gravity or 8 * board.move_count > 7 * cells:
            return self._rng.choice(board.legal_moves())
        while True:  # a few draws cost far less than listing the empty cells of a large board
            move = divmod(self._rng.randrange(cells), board.cols)
            if board[move] is None:
                return move
