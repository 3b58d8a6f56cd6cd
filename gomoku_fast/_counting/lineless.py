"""The closed form for a position in which nobody can make a line: every game is a draw."""

import math

from gomoku_fast._counting.job import Job, Part, Setting
from gomoku_fast._counting.results import Endings, tally_endings
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import column_rooms

_SECONDS_PER_MILLION_CELLS = 20.0


class LinelessJob(Job):
    """Counts the orders in which the empty cells can be filled."""

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self.parts = [()]

    def run(self, part: Part) -> list[int]:
        """Nothing: the product is taken in `combine`, on the thread that hears Ctrl-C."""
        return []

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """Multiply in pairs, which keeps huge factors balanced."""
        factors = self._factors()
        while len(factors) > 1:
            self.setting.control.check()
            factors = [math.prod(factors[index : index + 2]) for index in range(0, len(factors), 2)]
        return tally_endings(self.board, factors)

    def seconds(self, rough: bool = False) -> float:
        """Python multiplies numbers of n digits in n ** 1.58 steps."""
        return _SECONDS_PER_MILLION_CELLS * math.pow(self.board.empty_count / 1e6, 1.58)

    def _factors(self) -> list[int]:
        """Of v!, or under gravity of the ways to interleave the columns."""
        left = self.board.empty_count
        if not self.board.gravity:
            return [math.perm(top, min(top, 64)) for top in range(left, 0, -64)]
        factors = []
        for room in column_rooms(self.board):
            factors.append(math.comb(left, room))
            left -= room
        return factors
