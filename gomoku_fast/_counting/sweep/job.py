"""The sweep as a job: in one plan if that fits the memory, and otherwise in slices."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from gomoku_fast._common.needs import LASTING_LINES
from gomoku_fast._counting.job import ROUTES, Cost, Job, Part, Setting
from gomoku_fast._counting.results import Endings, tally_endings
from gomoku_fast._counting.sweep.planning import DOUBT, PlanForecast
from gomoku_fast._counting.sweep.points import Passes, Sweep, sweep_of
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.workers import Progress

_PARTS = 256  # at most, unless there are more slices
_SAMPLED_SLICES, _COMPARED_CUTS = 6, 3
_BRIEFLY = 0.1  # the patience for the forecast of a slice
_WORTH_A_TRY = 1.3  # times the budget: a plan that fails costs less than a needless cut
_SURE_TO_FIT = 0.5


class Cut(NamedTuple):
    """One way to slice a problem."""

    slices: dict[Part, tuple[int, int]]
    largest: Part
    seconds: float  # on one core, by the forecasts


class SweepJob(Job):
    """A part is (its first ring, one past its last, *its slice).

    The count of positions brings a problem and points of its own.
    """

    needs = (LASTING_LINES,)
    runs_alone = True

    def __init__(self, board: LinkedBoard, setting: Setting, sweep: Sweep | None = None) -> None:
        super().__init__(board, setting)
        self._problem, self._points = problem, points = sweep or sweep_of(board, setting)
        self._loaded: tuple[Part, Passes] | None = None
        self._too_large: set[Part] = set()
        self._forecasts = {Part(): PlanForecast.best(problem, points.passes, setting)}
        # Elsewhere, a plan that fails would do so again on every worker.
        self._leeway = _WORTH_A_TRY if setting.runs_here else _SURE_TO_FIT
        self._cut, self.routes = self._choose_cut(), ROUTES
        pieces = min(_PARTS / len(self._cut.slices), math.sqrt(points.passes), points.rings)
        pieces = math.ceil(pieces) if setting.needs_parts else 1
        edges = [points.rings * piece // pieces for piece in range(pieces + 1)]
        self.parts = [(*rings, *name) for name in self._cut.slices for rings in pairwise(edges)]

    @staticmethod
    def lacks(board: LinkedBoard) -> str | None:
        """Gravity does no harm if every empty cell is open, as on a board of one row."""
        is_held_back = board.gravity and len(board.legal_moves()) < board.empty_count
        return tr("a board without gravity") if is_held_back else None

    def _choose_cut(self) -> Cut:
        """The cut of a checkpoint, or else the quickest that fits."""
        setting, whole = self.setting, self._forecasts[()]
        if setting.saved_part:
            cut = self._weigh([number // 3 for number in setting.saved_part[2:]])
            self._fits(cut.largest)
            return cut
        if not whole.states and self._fits(()):  # it is tiny
            return Cut({(): (1, 0)}, (), whole.seconds(self._points.passes))
        if not self._may_fit(()):
            finest = self._problem.largest_slice(whole.cells_to_fix(self._problem))
            setting.admit(Cost(memory=self._forecast_of(finest).memory), doubt=self._leeway)
        for cut in self._cuts():
            setting.admit(Cost(cut.seconds / setting.threads), phrase("roughly"), DOUBT)
            if self._fits(cut.largest):
                break
        return cut

    def _cuts(self) -> Iterator[Cut]:
        """The whole, and then cuts that may fit. A finer one can gain from a symmetry."""
        yield self._weigh([])
        problem, cells = self._problem, self._forecasts[()].cells_to_fix(self._problem)
        depths = (cells[:depth] for depth in range(1, len(cells) + 1))
        cuts = (self._weigh(each) for each in depths if self._may_fit(problem.largest_slice(each)))
        compared = islice(cuts, _COMPARED_CUTS if problem.symmetries else 1)
        yield from sorted(compared, key=lambda cut: cut.seconds)
        yield from cuts

    def _weigh(self, cells: list[int]) -> Cut:
        """The cut at some cells, with its time from the forecasts of a few slices.

        The largest slice can outweigh all the others, so it is never left to the sample.
        """
        slices, passes = self._problem.slices(cells), self._points.passes
        largest = self._problem.largest_slice(cells)
        seconds = self._forecast_of(largest).seconds(passes)
        if others := [name for name in slices if name != largest]:
            step = math.ceil(len(others) / _SAMPLED_SLICES)
            sample = [self._forecast_of(name).seconds(passes) for name in others[step // 2 :: step]]
            seconds += len(others) * sum(sample) / len(sample)
        return Cut(slices, largest, seconds)

    def _forecast_of(self, name: Part) -> PlanForecast:
        """The forecast for a slice, after a short search."""
        if name not in self._forecasts:
            problem, hurried = self._problem.sliced(name), replace(self.setting, patience=_BRIEFLY)
            found = problem and PlanForecast.best(problem, self._points.passes, hurried)
            self._forecasts[name] = found or PlanForecast([])
        return self._forecasts[name]

    def _may_fit(self, name: Part) -> bool:
        """By the forecast for a slice."""
        return self._forecast_of(name).memory <= self._leeway * self.setting.control.memory_limit

    def _fits(self, name: Part) -> bool:
        """Whether a slice fits. If the job runs here and there is time, a trial decides."""
        setting, may_fit = self.setting, self._may_fit(name)
        if may_fit and setting.runs_here and self._forecast_of(name).seconds(0) < setting.patience:
            with suppress(MemoryBudgetExceeded):
                self._load(name)
        return may_fit and name not in self._too_large

    def _load(self, name: Part) -> Passes | None:
        """The plan of a slice, which takes the place of any other; None if it has no colouring."""
        if self._loaded is None or self._loaded[0] != name:
            if (problem := self._problem.sliced(name)) is None:
                return None
            self._loaded, points, setting = None, self._points, self.setting
            self._too_large.add(name)  # unless the next two lines succeed
            found = PlanForecast.best(problem, points.passes, setting) if name else None
            self._loaded = name, Passes(problem, found or self._forecasts[()], points, setting)
            self._too_large.remove(name)
        return self._loaded[1]

    def must_cut(self, part: Part, piece: Part) -> bool:
        """If its plan has failed before."""
        return piece[2:] in self._too_large

    def finer(self, part: Part, piece: Part) -> list[Part]:
        """One more cell, in each of its three colours."""
        fixed = {number // 3 for number in piece[2:]}
        cells = [c for c in self._forecasts[()].cells_to_fix(self._problem) if c not in fixed]
        return [(*piece, 3 * cell + colour) for cell in cells[:1] for colour in range(3)]

    def attempt(self, part: Part, piece: Part, advance: Progress) -> list[int]:
        """The three sums for each of the rings."""
        rings, passes = range(*piece[:2]), self._load(piece[2:])
        return [0] * 3 * len(rings) if passes is None else passes.sums(rings, advance)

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

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """Jim Ferry's identity (OEIS A061526): every order of a line-free position is play."""
        colourings = self._points.colourings(self.total(results), self.setting.control)
        cells = self.board.empty_count
        colourings += [0] * (cells + 1 - len(colourings))
        orders, running, wins = 1, 1, []
        for move in range(1, cells + 1):
            orders *= (move + 1) // 2
            wins.append(running * (cells - move + 1) - colourings[move] * orders)
            running = colourings[move] * orders
        if colourings[0] != 1 or min(wins) < 0:
            raise ArithmeticError("the parts of this count contradict each other")
        return tally_endings(self.board, [running, *wins])

    def forecast(self, rough: bool = False) -> Cost:
        """What is left after planning: from the plan in memory if there is one, or from samples."""
        largest, count = self._forecast_of(self._cut.largest), self._points.passes
        if self._loaded is None:
            return Cost(self._cut.seconds / self.setting.threads, largest.memory)
        passes, slices = self._loaded[1], max(1.0, self._cut.seconds / largest.seconds(count))
        return Cost(passes.seconds(rough) * count * slices + passes.planning_seconds * (slices - 1))
