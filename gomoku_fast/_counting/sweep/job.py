"""The sweep as a job: one plan, evaluated at many points in independent parts."""

import os
import time
from queue import SimpleQueue

from gomoku_fast._counting.job import Job, Part, Setting
from gomoku_fast._counting.lines import lines_of
from gomoku_fast._counting.results import Tally
from gomoku_fast._counting.sweep.evaluator import VECTOR_PATHS, Evaluator, bytes_per_pair
from gomoku_fast._counting.sweep.planning import Planner
from gomoku_fast._counting.sweep.points import MOST_PAIRS
from gomoku_fast._engines.needs import LASTING_LINES, NO_GRAVITY
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.budget import format_memory
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.workers import run_workers

# For each number of pairs in a pass: the time that a pair takes, relative to the best.
_COST_OF_A_PAIR = {MOST_PAIRS: 1.0, 4: 2.5, 2: 4.0, 1: 6.5}
_TYPICAL_STEP = 4e-9  # seconds for one state in one pass
_SPLIT_FROM_STEPS = 1_000_000
_TIMED_STEPS = 3_000_000  # a smaller plan is timed over several passes
_EVALUATOR_EXTRAS = 1 << 17  # bytes, beside its two layers


class SweepJob(Job):
    """Each thread has an evaluator of its own, as wide as the memory budget allows."""

    needs = (NO_GRAVITY, LASTING_LINES)

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self._path = _vector_path()
        lines = lines_of(board)
        self._cells = len(lines.cells)
        self.plan, self.points = Planner(lines, setting).plan()
        self._steps = sum(self.plan.widths) * self.points.pairs / MOST_PAIRS
        self.parts = self.points.parts(setting.needs_parts or self._steps > _SPLIT_FROM_STEPS)
        self._pairs, self.threads = self._fit_memory()
        self._peak = setting.control.memory_used + self.threads * self._evaluator_bytes(self._pairs)
        self._idle: SimpleQueue[Evaluator | None] = SimpleQueue()  # None: not yet allocated
        for _ in range(self.threads):
            self._idle.put(None)

    def _evaluator_bytes(self, pairs: int) -> int:
        """The memory of one thread."""
        return pairs * bytes_per_pair(self.plan) + _EVALUATOR_EXTRAS

    def _fit_memory(self) -> tuple[int, int]:
        """The fastest (pairs in a pass, threads) that fits the budget."""
        left, wanted = self.setting.control.memory_left, min(self.setting.threads, len(self.parts))
        fitting = {n: min(wanted, left // self._evaluator_bytes(n)) for n in _COST_OF_A_PAIR}
        pairs = max(fitting, key=lambda pairs: fitting[pairs] / _COST_OF_A_PAIR[pairs])
        if fitting[pairs] == 0:
            lacking = format_memory(self._evaluator_bytes(1) - left)
            raise MemoryBudgetExceeded(f"this count needs {lacking} more than its memory budget")
        return pairs, fitting[pairs]

    def run(self, part: Part) -> list[int]:
        """The sums over a range of pairs, modulo one prime."""
        index, start, stop = part
        modulus, control = self.points.moduli[index], self.setting.control
        evaluator = self._idle.get()
        try:
            evaluator = evaluator or Evaluator(control, self.plan, self._pairs, self._path)
            return evaluator.sums(modulus.prime, modulus.root, self.points.turns, start, stop)
        finally:
            self._idle.put(evaluator)

    def combine(self, results: dict[Part, list[int]]) -> Tally:
        """Jim Ferry's identity (OEIS A061526): every order of a line-free position is play."""
        colourings = self.points.colourings(results, self.setting.control)
        colourings += [0] * (self._cells + 1 - len(colourings))
        orders, running, wins = 1, 1, []
        for move in range(1, self._cells + 1):
            orders *= (move + 1) // 2
            wins.append(running * (self._cells - move + 1) - colourings[move] * orders)
            running = colourings[move] * orders
        if colourings[0] != 1 or min(wins) < 0:
            raise ArithmeticError("the parts of this count contradict each other")
        return [running, *wins]

    def seconds(self, rough: bool = False) -> float:
        """From the size of the plan, or from timed passes on every thread."""
        if rough:
            return self._steps * _TYPICAL_STEP * _COST_OF_A_PAIR[self._pairs] / self.threads
        one_pass = min(self._time_a_pass(), self._time_a_pass())  # the first pays for fresh memory
        return one_pass * self.points.pairs / self._pairs / self.threads

    def _time_a_pass(self) -> float:
        """The seconds that a pass takes while all threads run one."""
        passes = 1 + min(_TIMED_STEPS, int(self._steps)) // sum(self.plan.widths)
        part, began = (0, 0, passes * self._pairs), time.perf_counter()
        run_workers(self.setting.control, lambda _: self.run(part), self.threads)
        return (time.perf_counter() - began) / passes

    def memory(self) -> int:
        """The plan and the evaluators, unless planning took more."""
        return max(self._peak, super().memory())


def _vector_path() -> str:
    """The widest vector instructions at hand, or those that the environment asks for."""
    path = os.environ.get("GOMOKU_FAST_VECTORS") or VECTOR_PATHS[-1]
    if path not in VECTOR_PATHS:
        raise ValueError(f"GOMOKU_FAST_VECTORS must be one of {', '.join(VECTOR_PATHS)} here")
    return path
