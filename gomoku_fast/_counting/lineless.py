"""The closed form for a position in which nobody can make a line: every game is a draw."""

import math
from collections import Counter

from gomoku_fast._counting.job import Job, Part, Setting, empty_cells
from gomoku_fast._counting.results import Tally
from gomoku_fast._game.linked_board import LinkedBoard

_SECONDS_PER_MILLION_CELLS = 20.0


class LinelessJob(Job):
    """Counts the orders in which the empty cells can be filled."""

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self.parts = [()]

    def run(self, part: Part) -> Tally:
        """Nothing: the product is taken in `combine`, on the thread that hears Ctrl-C."""
        return []

    def combine(self, results: dict[Part, list[int]]) -> Tally:
        """Multiply in pairs, which keeps huge factors balanced."""
        factors = self._factors()
        while len(factors) > 1:
            self.setting.control.check()
            factors = [math.prod(factors[index : index + 2]) for index in range(0, len(factors), 2)]
        return factors

    def seconds(self, rough: bool = False) -> float:
        """Python multiplies numbers of n digits in n ** 1.58 steps."""
        return _SECONDS_PER_MILLION_CELLS * math.pow(empty_cells(self.board) / 1e6, 1.58)

    def _factors(self) -> list[int]:
        """Of v!, or under gravity of the ways to interleave the columns."""
        left = empty_cells(self.board)
        if not self.board.gravity:
            return [math.perm(top, min(top, 64)) for top in range(left, 0, -64)]
        heights, factors = Counter(col for _, col in self.board.moves), []
        for col in range(self.board.cols):
            room = self.board.rows - heights[col]
            factors.append(math.comb(left, room))
            left -= room
        return factors
