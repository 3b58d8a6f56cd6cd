"""The sweep of one problem: whole if its plan fits the memory, and otherwise in slices."""

import math
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from gomoku_fast._counting.job import Part, Setting, no_part_fits
from gomoku_fast._counting.sums import add_up
from gomoku_fast._counting.sweep.outlines import (
    BEYOND_ANY_MACHINE,
    OPERATION_SECONDS,
    Outline,
    best_outline,
)
from gomoku_fast._counting.sweep.passes import Passes
from gomoku_fast._counting.sweep.points import Points
from gomoku_fast._counting.sweep.problem import Problem
from gomoku_fast._counting.sweep.slices import (
    MOST_FIXED,
    Slice,
    cells_to_fix,
    largest_slice,
    sliced,
    slices_of,
)
from gomoku_fast._runtime.errors import BudgetExceeded, MemoryBudgetExceeded
from gomoku_fast._runtime.language import phrase, tr

_PARTS = 256  # at most, unless there are more slices
_SAMPLED_SLICES, _COMPARED_CUTS = 6, 3
_DOUBT = 3  # an outline may be this many times too large
_WORTH_A_TRY = 1.3  # times the budget: a plan that fails costs less than a needless cut
_SURE_TO_FIT = 0.5
_QUICKLY_PLANNED = 2e6  # states


class Cut(NamedTuple):
    """One way to slice a problem."""

    slices: dict[Slice, tuple[int, int]]
    largest: Slice
    seconds: float  # on one core, by the outlines


class Sweep:
    """A part is (its first ring, one past its last, *its slice). One part runs at a time."""

    def __init__(self, problem: Problem, points: Points, setting: Setting) -> None:
        self._problem, self._points, self._setting = problem, points, setting
        self._lock = threading.Lock()
        self._loaded: tuple[Slice, Passes] | None = None
        self._too_large: set[Slice] = set()
        self._outline = best_outline(problem, points.passes, setting)
        self._outlines: dict[Slice, Outline] = {(): self._outline}
        if self._outline.states > BEYOND_ANY_MACHINE:
            raise BudgetExceeded(
                tr(
                    "an exact count of this position is beyond any machine: it would "
                    "need more than {states:.0e} partial results",
                    states=BEYOND_ANY_MACHINE,
                )
            )
        self._cut = self._choose_cut()
        pieces = min(_PARTS / len(self._cut.slices), math.sqrt(points.passes), points.rings)
        pieces = math.ceil(pieces) if setting.needs_parts else 1
        edges = [points.rings * piece // pieces for piece in range(pieces + 1)]
        self.parts = [(*rings, *name) for name in self._cut.slices for rings in pairwise(edges)]

    def _choose_cut(self) -> Cut:
        """The cut of a checkpoint, or else the quickest that fits."""
        if self._setting.saved_part:
            saved = self._weigh([number // 3 for number in self._setting.saved_part[2:]])
            self._fits(saved)
            return saved
        if not self._outline.states and self._setting.runs_here and self._load(()):  # it is tiny
            return Cut({(): (1, 0)}, (), self._outline.seconds(self._points.passes))
        for cut in self._cuts():
            self._refuse_if_slow(cut.seconds)
            if self._fits(cut):
                return cut
        raise no_part_fits(self._setting.control)

    def _cuts(self) -> Iterator[Cut]:
        """The whole, and then cuts that may fit. A finer one can gain from a symmetry."""
        yield self._weigh([])
        cells = cells_to_fix(self._problem, self._outline)
        if self._may_fit(largest_slice(self._problem, cells)):
            depths = (cells[:depth] for depth in range(1, len(cells) + 1))
            fitting = (
                self._weigh(fixed)
                for fixed in depths
                if self._may_fit(largest_slice(self._problem, fixed))
            )
            compared = islice(fitting, _COMPARED_CUTS if self._problem.symmetries else 1)
            yield from sorted(compared, key=lambda cut: cut.seconds)
            yield from fitting

    def _weigh(self, cells: list[int]) -> Cut:
        """The cut at some cells, with its time from the outlines of a few slices.

        The largest slice can outweigh all the others, so it is never left to the sample.
        """
        slices, passes = slices_of(self._problem, cells), self._points.passes
        largest = largest_slice(self._problem, cells)
        seconds = self._glance(largest).seconds(passes)
        if others := [name for name in slices if name != largest]:
            step = math.ceil(len(others) / _SAMPLED_SLICES)
            sample = [self._glance(name).seconds(passes) for name in others[step // 2 :: step]]
            seconds += len(others) * sum(sample) / len(sample)
        return Cut(slices, largest, seconds)

    def _glance(self, name: Slice) -> Outline:
        """The outline of a slice, after a short search."""
        if name not in self._outlines:
            problem, hurried = sliced(self._problem, name), replace(self._setting, is_hurried=True)
            outline = problem and best_outline(problem, self._points.passes, hurried)
            self._outlines[name] = outline or Outline([])
        return self._outlines[name]

    def _refuse_if_slow(self, seconds: float) -> None:
        """Give up without a plan if even a rough figure for one core is far too long."""
        if seconds / self._setting.threads > _DOUBT * self._setting.seconds_left:
            self._setting.check_time(seconds / self._setting.threads, phrase("roughly"))

    def _may_fit(self, name: Slice) -> bool:
        """By a slice's outline. Elsewhere, a plan that fails would do so again on every worker."""
        factor = _WORTH_A_TRY if self._setting.runs_here else _SURE_TO_FIT
        return self._glance(name).memory <= factor * self._setting.control.memory_limit

    def _fits(self, cut: Cut) -> bool:
        """Whether the largest slice fits. If the job is about to run here, a trial decides."""
        must_try = self._setting.runs_here and not self._setting.is_hurried
        return self._may_fit(cut.largest) and (not must_try or self._load(cut.largest))

    def _load(self, name: Slice) -> bool:
        """Have the plan of a slice in memory, in place of any other, if it fits."""
        if name not in self._too_large and (self._loaded is None or self._loaded[0] != name):
            self._loaded, points, setting = None, self._points, self._setting
            problem = sliced(self._problem, name)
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
        if sliced(self._problem, name) is None:
            return [0] * 3 * len(rings)
        if self._load(name):
            assert self._loaded is not None
            return self._loaded[1].sums(rings, advance)
        fixed = {number // 3 for number in name}
        cells = [cell for cell in cells_to_fix(self._problem, self._outline) if cell not in fixed]
        if not cells or len(name) >= MOST_FIXED:
            raise no_part_fits(self._setting.control)
        thirds = [
            self._sums((*name, 3 * cells[0] + colour), rings, lambda share: advance(share / 3))
            for colour in range(3)
        ]
        return add_up(thirds)

    def total(self, results: dict[Part, list[int]]) -> list[int]:
        """For each ring the sums of P and of P / z, over all slices and their twins."""
        sums = [0] * 2 * self._points.rings
        for part, values in results.items():
            same, swapped = self._cut.slices[part[2:]]
            for place, ring in enumerate(range(*part[:2])):
                plain, over_z, times_z = values[3 * place : 3 * place + 3]
                sums[2 * ring] += (same + swapped) * plain
                sums[2 * ring + 1] += same * over_z + swapped * times_z
        return sums

    def seconds(self, rough: bool) -> float:
        """The time that is left after making the sweep: from a plan if it has one, or can soon."""
        if self._glance(self._cut.largest).states < _QUICKLY_PLANNED:
            self._load(self._cut.largest)
        if self._loaded is None:
            return self._cut.seconds / self._setting.threads
        name, passes = self._loaded
        each = passes.work * OPERATION_SECONDS / passes.threads if rough else passes.time_a_pass()
        slices = max(1.0, self._cut.seconds / self._glance(name).seconds(self._points.passes))
        return each * self._points.passes * slices + passes.planning_seconds * (slices - 1)

    def memory(self) -> int:
        """The peak so far, or that of the outline if no plan was made."""
        unplanned = 0 if self._loaded else self._glance(self._cut.largest).memory
        control = self._setting.control
        return max(control.memory_peak, min(int(unplanned), control.memory_limit))
