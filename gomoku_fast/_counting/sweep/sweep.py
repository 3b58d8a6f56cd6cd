"""The sweep of one problem: whole if its plan fits the memory, and otherwise in slices."""

import math
import threading
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from gomoku_fast._counting.job import Part, Setting
from gomoku_fast._counting.sweep.outlines import (
    BEYOND_ANY_MACHINE,
    OPERATION_SECONDS,
    Outline,
    best_outline,
)
from gomoku_fast._counting.sweep.passes import Passes
from gomoku_fast._counting.sweep.points import Points
from gomoku_fast._counting.sweep.problem import Problem
from gomoku_fast._counting.sweep.slices import MOST_FIXED, Slice, cells_to_fix, cut, slices_of
from gomoku_fast._runtime.budget import format_memory
from gomoku_fast._runtime.errors import BudgetExceeded, MemoryBudgetExceeded

_PARTS = 256  # at most, unless there are more slices
_SAMPLED_SLICES = 6
_DOUBT = 3  # an outline may be this many times too large
_WORTH_A_TRY = 1.3  # times the budget: a plan that fails costs less than a needless cut


class Sweep:
    """A part is (its first ring, one past its last, *its slice). One part runs at a time."""

    def __init__(self, problem: Problem, points: Points, setting: Setting) -> None:
        self._problem, self._points, self._setting = problem, points, setting
        self._lock = threading.Lock()
        self._loaded: tuple[Slice, Passes] | None = None
        self._too_large: set[Slice] = set()
        self._outline = best_outline(problem, points.passes, setting)
        if self._outline.states > BEYOND_ANY_MACHINE:
            raise BudgetExceeded(
                "an exact count of this position is beyond any machine: its plan would have "
                f"more than {BEYOND_ANY_MACHINE:.0e} states"
            )
        self._scale = 1.0  # all slices, in units of the one that was planned first
        self._slices = self._choose_slices()
        pieces = min(_PARTS / len(self._slices), math.sqrt(points.passes), points.rings)
        pieces = math.ceil(pieces) if setting.needs_parts else 1
        edges = [points.rings * piece // pieces for piece in range(pieces + 1)]
        self.parts = [(*rings, *name) for name in self._slices for rings in pairwise(edges)]

    def _choose_slices(self) -> dict[Slice, tuple[int, int]]:
        """The coarsest slices of which the largest fits. If the job runs here, that is planned."""
        self._refuse_if_slow(self._outline.seconds(self._points.passes))
        if self._fits((), self._outline):
            return slices_of(self._problem, [])
        cells = cells_to_fix(self._problem, self._outline)
        for depth in range(1, len(cells) + 1) if self._may_fit(self._largest(cells)[1]) else ():
            first, largest = self._largest(cells[:depth])
            if self._may_fit(largest):
                slices = slices_of(self._problem, cells[:depth])
                seconds = self._seconds_for(list(slices))
                self._refuse_if_slow(seconds)
                self._scale = max(1.0, seconds / largest.seconds(self._points.passes))
                if self._fits(first, largest):
                    return slices
        limit = format_memory(self._setting.control.memory_limit)
        raise MemoryBudgetExceeded(
            f"even the smallest slices of this count need more memory than the {limit} "
            "that the budget leaves"
        )

    def _largest(self, cells: list[int]) -> tuple[Slice, Outline]:
        """The first slice by these cells that has a plan, and its outline."""
        name = next(name for name in slices_of(self._problem, cells) if cut(self._problem, name))
        return name, self._glance(name)

    def _seconds_for(self, names: list[Slice]) -> float:
        """The time of some slices on one core, from the outlines of a few."""
        step = math.ceil(len(names) / _SAMPLED_SLICES)
        sample = [self._glance(name) for name in names[step // 2 :: step]]
        return len(names) * sum(each.seconds(self._points.passes) for each in sample) / len(sample)

    def _glance(self, name: Slice) -> Outline:
        """The outline of a slice after a short search."""
        problem, hurried = cut(self._problem, name), replace(self._setting, is_hurried=True)
        return best_outline(problem, self._points.passes, hurried) if problem else Outline([])

    def _refuse_if_slow(self, seconds: float) -> None:
        """Give up without a plan if even a rough figure for one core is far too long."""
        if seconds / self._setting.threads > _DOUBT * self._setting.seconds_left:
            self._setting.check_time(seconds / self._setting.threads, "roughly")

    def _may_fit(self, outline: Outline) -> bool:
        """Elsewhere, a plan that fails would do so again on every worker."""
        factor = _WORTH_A_TRY if self._setting.runs_here else 0.5
        return outline.memory <= factor * self._setting.control.memory_limit

    def _fits(self, name: Slice, outline: Outline) -> bool:
        """Whether a slice fits: by trial if the job runs here, and otherwise by its outline."""
        return self._may_fit(outline) and (not self._setting.runs_here or self._load(name))

    def _load(self, name: Slice) -> bool:
        """Have the plan of a slice in memory, in place of any other, if it fits."""
        if name not in self._too_large and (self._loaded is None or self._loaded[0] != name):
            self._loaded, points, setting = None, self._points, self._setting
            problem = cut(self._problem, name)
            assert problem is not None
            try:
                outline = best_outline(problem, points.passes, setting) if name else self._outline
                self._loaded = name, Passes(problem, outline, points, setting)
            except MemoryBudgetExceeded:
                self._too_large.add(name)
        return name not in self._too_large

    def run(self, part: Part, advance: Callable[[float], object]) -> list[int]:
        """The three sums for each ring of a part. `advance` gets each share of it that is done."""
        with self._lock:
            return self._sums(part[2:], range(*part[:2]), advance)

    def _sums(self, name: Slice, rings: range, advance: Callable[[float], object]) -> list[int]:
        """A slice that turns out not to fit is added up from three smaller ones."""
        if cut(self._problem, name) is None:
            return [0] * 3 * len(rings)
        if self._load(name):
            assert self._loaded is not None
            return self._loaded[1].sums(rings, advance)
        fixed = {number // 3 for number in name}
        cells = [cell for cell in cells_to_fix(self._problem, self._outline) if cell not in fixed]
        if not cells or len(name) >= MOST_FIXED:
            raise MemoryBudgetExceeded("a slice of this count does not fit the memory budget")
        thirds = [
            self._sums((*name, 3 * cells[0] + colour), rings, lambda share: advance(share / 3))
            for colour in range(3)
        ]
        return list(map(sum, zip(*thirds, strict=True)))

    def total(self, results: dict[Part, list[int]]) -> list[int]:
        """For each ring the sums of P and of P / z, over all slices and their twins."""
        sums = [0] * 2 * self._points.rings
        for part, values in results.items():
            same, swapped = self._slices[part[2:]]
            for place, ring in enumerate(range(*part[:2])):
                plain, over_z, times_z = values[3 * place : 3 * place + 3]
                sums[2 * ring] += (same + swapped) * plain
                sums[2 * ring + 1] += same * over_z + swapped * times_z
        return sums

    def seconds(self, rough: bool) -> float:
        """The time that is left after making the sweep, from the plan that it has made."""
        assert self._loaded is not None
        passes = self._loaded[1]
        each = passes.work * OPERATION_SECONDS / passes.threads if rough else passes.time_a_pass()
        return each * self._points.passes * self._scale + passes.planning_seconds * (
            self._scale - 1
        )
