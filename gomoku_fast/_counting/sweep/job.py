"""The sweep as a job: in one plan if that fits the memory, and otherwise in slices."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from gomoku_fast._common.needs import LASTING_LINES
from gomoku_fast._counting.job import ROUTES, Cost, Job, Part, Setting
from gomoku_fast._counting.results import Endings, tally_endings
from gomoku_fast._counting.sweep.planning import (
    DOUBT,
    Means,
    PlanForecast,
    Problem,
    mirrors,
    sliced_order,
    vary,
)
from gomoku_fast._counting.sweep.plans import explore
from gomoku_fast._counting.sweep.points import Passes, Sweep, sweep_of
from gomoku_fast._counting.sweep.polynomials import Polynomials
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.limits import limit_met
from gomoku_fast._runtime.workers import Progress

_PARTS = 256  # at most, unless there are more slices
_SAMPLED_SLICES = 6
_WORTH_COMPARING = 10.0  # seconds
_BRIEFLY = 0.1  # the patience for the forecast of a slice
_BRIEF_SHARE = 0.002  # and as a share of the time of the whole
_WORTH_A_TRY = 1.3  # times the budget: a plan that fails costs less than a needless cut
_SURE_TO_FIT = 0.5
_MOST_FIXED = 12  # cells of a piece that is cut again
_SHRINKS = 0.8  # times its memory, at most, for a further cut to be of use
_WELL_SAMPLED, _MISSED_POWER, _MOST_MISSED = 3.0, 0.22, 5.0  # seconds, and the error beyond them


class Cut(NamedTuple):
    """One way to slice a problem."""

    slices: dict[Part, tuple[int, int]]
    largest: Part
    seconds: float  # by the forecasts
    others: float = 0  # the time of the other slices, as a multiple of the largest's
    expands: bool = False  # the largest goes by polynomials, if need be in finer slices

    @property
    def likely_seconds(self) -> float:
        """Samples miss more of a larger plan. This corrects that, by a fit to recorded counts."""
        missed = math.pow(max(1, self.seconds / _WELL_SAMPLED), _MISSED_POWER)
        return self.seconds * min(_MOST_MISSED, missed)


class Loaded(NamedTuple):
    """The slice that is in memory."""

    name: Part
    evaluator: Passes | Polynomials
    planning_seconds: float


class SweepJob(Job):
    """A part is (its first ring, one past its last, *its slice), whichever way it is computed.

    The count of positions brings a problem and points of its own.
    """

    needs = (LASTING_LINES,)
    runs_alone = True

    def __init__(self, board: LinkedBoard, setting: Setting, sweep: Sweep | None = None) -> None:
        super().__init__(board, setting)
        self._problem, self._points = problem, points = sweep or sweep_of(board, setting)
        self._loaded: Loaded | None = None
        self._too_large: set[Part] = set()
        self._crowded: set[Part] = set()  # slices that go by points, since polynomials did not fit
        # Elsewhere, a plan that fails would do so again on every worker.
        self._leeway = _WORTH_A_TRY if setting.runs_here else _SURE_TO_FIT
        room = min(1, self._leeway) * setting.control.memory_limit
        self._means = Means(points.passes / setting.threads, room)
        self._forecasts = {Part(): PlanForecast.best(problem, self._means, setting, [])}
        self._searched = {Part()}  # thoroughly
        self._cut, self.routes = self._choose_cut(), ROUTES
        pieces = self._pieces() if setting.needs_parts else 1
        edges = [points.rings * piece // pieces for piece in range(pieces + 1)]
        self.parts = [(*rings, *name) for name in self._cut.slices for rings in pairwise(edges)]

    def _pieces(self) -> int:
        """The parts of a slice. Passes can be shared out; polynomials give all rings at once."""
        points, saved = self._points, self.setting.saved_part
        if saved[:2] == (0, points.rings) if saved else self._cut.expands:
            return 1
        share = _PARTS / len(self._cut.slices)
        return math.ceil(min(share, math.sqrt(points.passes), points.rings))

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
            return Cut({(): (1, 0)}, (), whole.points_seconds(self._means))
        if not self._may_fit(()):
            finest = self._problem.largest_slice(whole.cells_to_fix(self._problem))
            setting.admit(Cost(memory=self._forecast_of(finest).memory), doubt=self._leeway)
        for cut in self._cuts():
            setting.admit(Cost(cut.likely_seconds), phrase("roughly"), DOUBT)
            if self._fits(cut.largest):
                break
        return cut

    def _cuts(self) -> Iterator[Cut]:
        """Cuts that may fit: first the quickest of a few, and then ever finer ones."""
        cells = self._forecasts[()].cells_to_fix(self._problem)
        depths = [cells[:depth] for depth in range(len(cells) + 1)]
        largest_slice = self._problem.largest_slice

        def fitting(start: int) -> Iterator[list[int]]:
            return (each for each in depths[start:] if self._may_fit(largest_slice(each)))

        compared = [self._weigh(next(fitting(0)))]
        if compared[0].largest or compared[0].seconds > _WORTH_COMPARING:
            for gains in self._gains(self._forecast_of(compared[0].largest)):
                finer = filter(gains, fitting(len(compared[0].largest) + 1))
                compared += map(self._weigh, islice(finer, 1))
        yield from sorted(compared, key=lambda cut: cut.seconds)
        yield from map(self._weigh, fitting(len(compared[0].largest) + 1))

    def _gains(self, largest: PlanForecast) -> Iterator[Callable[[list[int]], bool]]:
        """Tests of what a finer cut may gain: room for whole polynomials, and more equal slices."""
        problem, means = self._problem, self._means
        if not largest.expands(means) and largest.wants_room(means):
            yield lambda cells: self._forecast_of(problem.largest_slice(cells)).expands(means)
        if problem.symmetries:
            yield lambda cells: all(each[c] in cells for each in problem.symmetries for c in cells)

    def _weigh(self, cells: list[int]) -> Cut:
        """The cut at some cells, with its time from the forecasts of a few slices.

        The largest slice can outweigh all the others, so it is never left to the sample.
        """
        slices, means = self._problem.slices(cells), self._means
        largest = self._problem.largest_slice(cells)
        has_room = self._forecast_of(largest).expands(means)
        is_cut_again = bool(cells) and not has_room and self._gains_room(largest)

        def time_of(name: Part) -> float:
            forecast = self._forecast_of(name)
            return forecast.least_seconds(means) if is_cut_again else forecast.seconds(means)

        seconds, more = time_of(largest), 0.0
        if others := [name for name in slices if name != largest]:
            step = math.ceil(len(others) / _SAMPLED_SLICES)
            sample = list(map(time_of, others[step // 2 :: step]))
            more = len(others) * sum(sample) / len(sample)
        return Cut(slices, largest, seconds + more, more / seconds, has_room or is_cut_again)

    def _forecast_of(self, name: Part, thorough: bool = False) -> PlanForecast:
        """The forecast for a slice. Each search begins with the best order that is known."""
        forecasts, setting = self._forecasts, self.setting
        if name not in (self._searched if thorough else forecasts):
            if thorough:
                self._searched.add(name)
            else:
                patience = min(_BRIEFLY, _BRIEF_SHARE * forecasts[()].seconds(self._means))
                setting = replace(setting, patience=patience)
            if (problem := self._problem.sliced(name)) is None:
                return PlanForecast([])
            known = forecasts.get(name) or forecasts.get(name[:-1]) or forecasts[()]
            hint = sliced_order(known.order, name, problem)
            forecasts[name] = PlanForecast.best(problem, self._means, setting, hint)
        return forecasts.get(name) or PlanForecast([])

    def _may_fit(self, name: Part) -> bool:
        """By the forecast for a slice."""
        return self._forecast_of(name).memory <= self._leeway * self.setting.control.memory_limit

    def _fits(self, name: Part) -> bool:
        """Whether a slice fits, or will be cut again. If there is time, a trial here decides."""
        setting, may_fit = self.setting, self._may_fit(name)
        is_quick = DOUBT * self._forecast_of(name).planning_seconds < setting.patience
        if may_fit and setting.runs_here and is_quick and not self._lacks_room(name):
            with suppress(MemoryBudgetExceeded):
                self._load(name)
        return may_fit and (name not in self._too_large or self._lacks_room(name))

    def _load(self, name: Part) -> Loaded | None:
        """The plan of a slice, which takes the place of any other; None if it has no colouring."""
        if self._loaded is None or self._loaded.name != name:
            if (problem := self._problem.sliced(name)) is None:
                return None
            self._loaded, began = None, time.perf_counter()
            self._too_large.add(name)  # unless the next line succeeds
            self._loaded = Loaded(name, self._plan(name, problem), time.perf_counter() - began)
            self._too_large.remove(name)
        return self._loaded

    def _plan(self, name: Part, problem: Problem) -> Passes | Polynomials:
        """Find the states of a slice, and let their number decide how it is computed."""
        points, setting = self._points, self.setting
        expected = self._forecast_of(name, thorough=True)
        order = vary(problem, expected.order, setting.route)
        places = mirrors(problem, order) if expected.states else {}
        bucket_size = expected.bucket_size(self._means)
        stages = explore(setting.control, problem.lines, order, places, bucket_size)
        if not expected.states:  # it is tiny, and so leaves no choice
            return Passes(problem, stages, points, setting)
        forecast = expected.given(sum(stage.states for stage in stages))
        self._forecasts[name] = forecast
        hopeful = self._means._replace(memory=_WORTH_A_TRY * setting.control.memory_limit)
        if name not in self._crowded:
            if forecast.expands(hopeful):
                return Polynomials(problem, stages, points, setting, forecast.polynomial_seconds)
            if expected.expands(hopeful) and self._gains_room(name):
                raise MemoryBudgetExceeded(limit_met("memory"))
        return Passes(problem, stages, points, setting)

    def _gains_room(self, name: Part) -> bool:
        """Whether finer slices beat the points, if a slice's polynomials do not fit."""
        forecast = self._forecast_of(name)
        if not forecast.wants_room(self._means):
            return False
        sizes = [self._forecast_of(each).polynomial_memory for each in self._finer_slices(name)]
        return max(sizes, default=math.inf) < _SHRINKS * forecast.polynomial_memory

    def _lacks_room(self, name: Part) -> bool:
        """Whether a slice should be cut again for its polynomials, without a try."""
        room = _WORTH_A_TRY * self.setting.control.memory_limit
        is_too_large = bool(name) and self._forecast_of(name).polynomial_memory > room
        return is_too_large and self._gains_room(name)

    def must_cut(self, part: Part, piece: Part) -> bool:
        """If its plan has failed before, or if it has all rings and no room for polynomials."""
        name, has_all_rings = piece[2:], part[:2] == (0, self._points.rings)
        self._forecast_of(name, thorough=True)
        return name in self._too_large or (has_all_rings and self._lacks_room(name))

    def finer(self, part: Part, piece: Part) -> list[Part]:
        """The same rings of finer slices."""
        return [(*piece[:2], *name) for name in self._finer_slices(piece[2:])]

    def _finer_slices(self, name: Part) -> list[Part]:
        """One more cell, in each of its three colours."""
        problem = self._problem.sliced(name) if len(name) < _MOST_FIXED else None
        cells = self._forecast_of(name).cells_to_fix(problem) if problem else []
        return [(*name, 3 * cell + colour) for cell in cells[:1] for colour in range(3)]

    def attempt(self, part: Part, piece: Part, advance: Progress) -> list[int]:
        """The three sums for each of the rings."""
        rings, name = self._points.with_check(*piece[:2]), piece[2:]
        if (loaded := self._load(name)) is None:
            return [0] * 3 * len(rings)
        try:
            return loaded.evaluator.sums(rings, advance)
        except MemoryBudgetExceeded:
            self._loaded = loaded = None
            if name in self._crowded or self._gains_room(name):
                self._too_large.add(name)
                raise
        self._crowded.add(name)
        return self.attempt(part, piece, advance)

    def total(self, results: dict[Part, list[int]]) -> list[int]:
        """For each ring the sums of P and of P / z, over all slices and their twins.

        A part from release 1.1.0 lacks the ring of the check, which is then left out.
        """
        rings = self._points.rings
        sums = [0] * 2 * len(self._points.with_check(0, rings))
        for part, values in results.items():
            same, swapped = self._cut.slices[part[2:]]
            if part[1] == rings:
                del sums[2 * (part[0] + len(values) // 3) :]
            for place, ring in enumerate(range(part[0], len(sums) // 2)[: len(values) // 3]):
                plain, over_z, times_z = values[3 * place : 3 * place + 3]
                sums[2 * ring] += (same + swapped) * plain
                sums[2 * ring + 1] += same * over_z + swapped * times_z
        return sums

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """The count, once it has passed its check."""
        colourings = self._points.colourings(self.total(results), self.setting.control)
        return endings_of(self.board, colourings)

    def forecast(self, rough: bool = False) -> Cost:
        """What is left after planning: from the plan in memory if there is one, or from samples."""
        largest, loaded = self._forecast_of(self._cut.largest), self._loaded
        memory = largest.polynomial_memory if self._cut.expands else 0
        if loaded is None:
            return Cost(self._cut.likely_seconds, max(memory, largest.memory))
        others = self._cut.others
        seconds = loaded.evaluator.seconds(rough) * (1 + others) + loaded.planning_seconds * others
        return Cost(seconds, memory)


def endings_of(board: LinkedBoard, colourings: list[int]) -> Endings:
    """Jim Ferry's identity (OEIS A061526): every order of a line-free position is play."""
    cells = board.empty_count
    colourings = colourings + [0] * (cells + 1 - len(colourings))
    orders, running, wins = 1, 1, []
    for move in range(1, cells + 1):
        orders *= (move + 1) // 2
        made, running = running * (cells - move + 1), colourings[move] * orders
        wins.append(made - running)
    if colourings[0] != 1 or min(wins) < 0:
        raise ArithmeticError("the parts of this count contradict each other")
    return tally_endings(board, [running, *wins])
