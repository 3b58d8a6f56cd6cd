"""One plan in memory, and the threads that run it."""

import os
import time
from collections.abc import Callable

from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.sums import add_up
from gomoku_fast._counting.sweep.evaluator import (
    PAIRS_IN_A_PASS,
    SLOT_BYTES,
    VECTOR_PATHS,
    Evaluator,
)
from gomoku_fast._counting.sweep.layers import explore
from gomoku_fast._counting.sweep.orders import mirrors, vary
from gomoku_fast._counting.sweep.outlines import PASS_OVERHEAD, Outline
from gomoku_fast._counting.sweep.plan import Plan
from gomoku_fast._counting.sweep.points import Points
from gomoku_fast._counting.sweep.problem import MOVER, OPPONENT, Problem
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.workers import run_workers

_TASK = 200_000  # operations that a thread takes at once, and that are worth starting it
_TIMED = 2_000_000  # operations; a smaller plan is timed over several passes
_EVALUATOR_EXTRAS = 1 << 17  # bytes, beside the slots


class Passes:
    """Making it builds the plan. Each thread that the memory allows gets slots of its own."""

    def __init__(self, problem: Problem, outline: Outline, points: Points, setting: Setting):
        control, began, self._points = setting.control, time.perf_counter(), points
        order = vary(problem, outline.order, setting.route) if setting.route else outline.order
        places = mirrors(problem, order) if outline.states else {}
        self.plan = Plan(control, explore(control, problem.lines, order, places, setting.threads))
        self.planning_seconds = time.perf_counter() - began
        self.work = self.plan.operations + PASS_OVERHEAD  # of one pass
        fitting = control.memory_left // (self.plan.slots * SLOT_BYTES + _EVALUATOR_EXTRAS)
        useful = int(min(points.passes, self.work * points.passes / _TASK))
        self.threads = max(1, min(setting.threads, fitting, useful))
        cells = len(problem.cells) - sum(problem.fixed), *problem.fixed[MOVER : OPPONENT + 1]
        self._control, path = control, vector_path()
        self._evaluators = [Evaluator(control, self.plan, cells, path) for _ in range(self.threads)]

    def sums(self, rings: range, advance: Callable[[float], object]) -> list[int]:
        """For each ring the sums of P, P / z and P z. `advance` gets each share that is done."""
        turns, step = self._points.turns, PAIRS_IN_A_PASS * (1 + _TASK // self.work)
        queues = []
        for modulus in self._points.moduli:
            first, stop = max(rings.start, modulus.rings.start), min(rings.stop, modulus.rings.stop)
            start, stop = ((ring - modulus.rings.start) * turns for ring in (first, stop))
            queues.append((modulus, iter(range(start, stop, step)), stop))

        def work(thread: int) -> list[int]:
            sums, evaluator = [0] * 3 * len(rings), self._evaluators[thread]
            for modulus, starts, end in queues:
                for start in starts:
                    stop = min(start + step, end)
                    values = evaluator.sums(modulus.prime, modulus.root, turns, start, stop)
                    ring = modulus.rings[start // turns] - rings.start
                    for place, value in enumerate(values, 3 * ring):
                        sums[place] += value
                    advance((stop - start) / (turns * len(rings)))
            return sums

        if self.threads == 1:
            return work(0)
        return add_up(run_workers(self._control, work, self.threads))

    def time_a_pass(self) -> float:
        """The seconds for one pass, shared out among all threads."""
        modulus, passes = self._points.moduli[0], 1 + _TIMED // self.work
        arguments = modulus.prime, modulus.root, self._points.turns, 0, passes * PAIRS_IN_A_PASS
        times = []
        for _ in range(2):  # the first pays for fresh memory
            began = time.perf_counter()
            run_workers(self._control, lambda n: self._evaluators[n].sums(*arguments), self.threads)
            times.append(time.perf_counter() - began)
        return min(times) / passes / self.threads


def vector_path() -> str:
    """The widest vector instructions at hand, or those that the environment asks for."""
    path = os.environ.get("GOMOKU_FAST_VECTORS") or VECTOR_PATHS[-1]
    if path not in VECTOR_PATHS:
        raise ValueError(
            tr(
                "GOMOKU_FAST_VECTORS must be one of {names} on this processor",
                names=", ".join(VECTOR_PATHS),
            )
        )
    return path
