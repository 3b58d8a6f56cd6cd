"""A player that looks one move ahead."""

import random
from collections import Counter

from gomoku_fast._board import Board
from gomoku_fast._jobs.budget import native_seed
from gomoku_fast.players._player import check_playable


class TacticalPlayer:
    """Wins when it can, blocks, makes threats and plays near the stones."""

    def __init__(self, seed: int | None = None) -> None:
        self._rng = random.Random(native_seed(seed))

    def choose(self, board: Board) -> tuple[int, int]:
        """The (row, col) that does most for its own lines and against the opponent's."""
        check_playable(board)
        length, legal, worth = board.in_a_row, board.legal_moves(), Counter[tuple[int, int]]()
        for row, col in board.moves if length <= max(board.rows, board.cols) else ():
            for up, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
                for start in range(1 - length, 1):
                    line = [(row + i * up, col + i * right) for i in range(start, start + length)]
                    if all(0 <= r < board.rows and 0 <= c < board.cols for r, c in line):
                        stones = [board[cell] for cell in line if board[cell]]
                        if len(set(stones)) == 1:
                            own = stones[0] is board.turn
                            urgent = len(stones) == length - 1
                            value = (
                                1000 ** (length + own) if urgent else (2 + own) * 4 ** len(stones)
                            )
                            worth.update(dict.fromkeys(line, value))
        return max(legal, key=lambda move: (worth[move], self._rng.random()))
