"""The count over bags of towers as a job."""

import threading
from functools import cache, partial

from gomoku_fast._counting.job import Job, Part, Setting, no_part_fits
from gomoku_fast._counting.results import Endings, tally_endings
from gomoku_fast._counting.sums import add_up
from gomoku_fast._counting.towers.bags import MOST_COLUMNS, MOST_ROWS
from gomoku_fast._counting.towers.circuit import INPUT_BYTES, Circuit, count_gates
from gomoku_fast._counting.towers.climb import FIGURES, climb
from gomoku_fast._counting.towers.costs import Costs
from gomoku_fast._counting.towers.slices import Towers
from gomoku_fast._engines.needs import GRAVITY, LASTING_LINES, Need
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.budget import MEGABYTE
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.language import phrase

_FITS_A_BAG = Need(
    lambda rules: 2 <= rules.cols <= MOST_COLUMNS and rules.rows <= MOST_ROWS,
    phrase("a board of 2 to 8 columns and at most 15 rows"),
)
_PAIRS_IN_A_LINE = Need(lambda rules: rules.in_a_row > 1, phrase("a line length of at least 2"))
_LEAST_FOR_A_THREAD = 8 * MEGABYTE


class TowersJob(Job):
    """Its parts are slices. Each thread takes its own, and has its share of the memory."""

    needs = (GRAVITY, LASTING_LINES, _FITS_A_BAG, _PAIRS_IN_A_LINE)
    needs_empty_board = True

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self._towers = Towers(board.rules, setting.route % 2)
        self.parts = self._towers.parts()
        if setting.route:
            self.parts = [new for part in self.parts for new in self._towers.finer(part) or [part]]
        memory = setting.control.memory_left - INPUT_BYTES * count_gates(board.rules)
        self.threads = max(1, min(setting.threads, len(self.parts), memory // _LEAST_FOR_A_THREAD))
        self._costs = Costs(self._towers, memory / self.threads)
        if self._costs.follow(max(self.parts, key=self._costs.memory)) > memory:
            raise no_part_fits(setting.control)
        setting.control.charge(setting.control.memory_left - memory)
        self._one_builder = threading.Lock()
        self._circuit = cache(partial(Circuit, setting.control, board.rules))

    @staticmethod
    def is_first_choice(board: LinkedBoard) -> bool:
        """Narrow or low boards, and long lines, leave the method `gravity` fewer states."""
        is_wide = board.cols >= max(6, board.rows - 2)
        return is_wide and board.rows >= 4 and board.in_a_row <= min(5, board.rows)

    def weight(self, part: Part) -> float:
        """Slices differ much in size."""
        return self._costs.seconds(part)

    def run(self, part: Part) -> list[int]:
        """Count one slice, in pieces if it does not fit the memory."""
        with self._one_builder:
            circuit = self._circuit()
        if not self._costs.must_cut(part):
            try:
                return climb(self._towers, part, circuit, self.setting.control)
            except MemoryBudgetExceeded:
                if not self._towers.finer(part):
                    raise
        return add_up(map(self.run, self._towers.finer(part)))

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """A move wins if it leads to no position without a line."""
        total = add_up(results.values())
        sequences, moves = total[1::FIGURES], total[2::FIGURES]
        wins = [made - running for made, running in zip(moves, sequences[1:], strict=False)]
        if min(wins) < 0:
            raise ArithmeticError("the slices of this count contradict each other")
        return tally_endings(self.board, [sequences[-1], *wins])

    def seconds(self, rough: bool = False) -> float:
        """From the numbers of bags."""
        return sum(map(self.weight, self.parts)) / self.threads

    def memory(self) -> int:
        """The largest slices, side by side."""
        largest = sorted(map(self._costs.memory, self.parts))[-self.threads :]
        return int(min(super().memory() + sum(largest), self.setting.control.memory_limit))
