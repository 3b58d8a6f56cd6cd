"""Batches of independent runs of the native estimator, at a chosen effort."""

import math
from collections.abc import Callable
from typing import NamedTuple

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.workers import run_workers
from gomoku_fast._statistics.population import Population

_FEWEST_PROBES = 24  # a walker is lost if all the cells that it probes would win
_MOST_WALKERS = 1 << 16
_MOST_CELLS = 1 << 21  # in all walkers together: 4 bytes each, twice, and 16-fold at the end
_MOVE_OVERHEAD = 16  # what a move costs besides its line checks, in line checks
_RUNS_PER_BATCH = 1 << 32  # keeps the random streams of two batches apart


class Plan(NamedTuple):
    """The shape of one run."""

    walkers: int
    probes: int  # the most empty cells that a walker examines for one move
    stride: int  # moves between two refills


class Batch(NamedTuple):
    """The natural logarithms of independent estimates, all made by one plan."""

    plan: Plan
    logs: list[float]


class Sampler:
    """Runs the estimator on one position. An effort is a rough number of line checks a run."""

    def __init__(self, board: LinkedBoard, seed: int, threads: int) -> None:
        self._board, self._seed, self.threads = board, seed, threads
        self._empty = board.empty_count
        self._batches = 0

    def plan(self, effort: float) -> Plan:
        """Spend the effort first on looking at every cell, and then on more walkers."""
        board, per_move = self._board, effort / self._empty
        if board.gravity:
            probes, stride = board.cols, 1 + board.rows // 3
        else:
            probes = min(self._empty, max(_FEWEST_PROBES, int(per_move)))
            stride = math.ceil(3 * self._empty / probes)
        walkers = min(per_move / (probes + _MOVE_OVERHEAD), _MOST_CELLS / self._empty)
        return Plan(max(1, min(int(walkers), _MOST_WALKERS)), probes, stride)

    def effort(self, plan: Plan) -> float:
        """What a run by `plan` really costs."""
        return plan.walkers * (plan.probes + _MOVE_OVERHEAD) * self._empty

    def run(self, plan: Plan, runs: int, control: Control, tick: Callable[[], object]) -> Batch:
        """`runs` new runs, or those that were complete, without a gap, when time ran out."""
        first, self._batches = self._batches * _RUNS_PER_BATCH, self._batches + 1
        done: dict[int, float] = {}

        def work(_: int) -> None:
            if control.must_stop:
                return
            population = Population(self._board, *plan, control)
            while not control.must_stop and (number := control.take_ticket()) < runs:
                if (value := population.log_games(self._seed, first + number)) is not None:
                    done[number] = value
                    control.report_work(1)

        run_workers(control, work, min(self.threads, runs), tick)
        # Quick runs have low values, so those after an unfinished run would bias the mean.
        complete = next(number for number in range(len(done) + 1) if number not in done)
        return Batch(plan, [done[number] for number in range(complete)])
