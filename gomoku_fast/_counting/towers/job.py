"""The count over bags of towers as a job."""

import math
from functools import cached_property

from gomoku_fast._counting.job import Job, Part, Setting
from gomoku_fast._counting.results import Endings, tally_endings
from gomoku_fast._counting.towers.circuit import Circuit
from gomoku_fast._counting.towers.climb import FIGURES, climb
from gomoku_fast._counting.towers.slices import Towers
from gomoku_fast._engines.needs import GRAVITY, LASTING_LINES
from gomoku_fast._game.linked_board import LinkedBoard

# Sizes of a part. Cutting to about a sixth of the whole takes the least work in all.
_BEST_SHARE, _LEAST_SHARE = 1 / 6, 1 / 64
_SMALL_PART, _LARGE_PART = 1e6, 2e9


class TowersJob(Job):
    """Its parts are slices. Each thread takes its own."""

    needs = (GRAVITY, LASTING_LINES)

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self.towers = Towers(board.rules, setting.route % 2)
        size = self.towers.least_size()
        largest = max(min(size * _BEST_SHARE, _LARGE_PART), size * _LEAST_SHARE, _SMALL_PART)
        self.parts = list(self.towers.cut(self.towers.whole, largest))
        if setting.route:
            self.parts = [each for part in self.parts for each in self.towers.finer(part) or [part]]
        self.threads = setting.threads
        self._circuit = Circuit(board.rules)

    def run(self, part: Part) -> list[int]:
        return climb(self.towers, part, self._circuit, self.setting.control)

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        total = list(map(sum, zip(*results.values(), strict=True)))
        sequences, moves = total[1::FIGURES], total[2::FIGURES]
        wins = [tried - running for tried, running in zip(moves, sequences[1:], strict=False)]
        return tally_endings(self.board, [sequences[-1], *wins])

    def seconds(self, rough: bool = False) -> float:
        return 0.0
