"""Chooses the order of the lines, from estimates of the plans that the candidates would give."""

from collections.abc import Iterator
from itertools import accumulate, count
from operator import or_
from typing import NamedTuple

from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.sweep.orders import Order, frontier_sizes, sifted_order, stripe_orders
from gomoku_fast._counting.sweep.problem import Problem
from gomoku_fast._counting.sweep.sampling import sample_width
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.workers import run_workers

OPERATION_SECONDS = 8e-9  # in one pass, on one core
PASS_OVERHEAD = 400  # in operations
BEYOND_ANY_MACHINE = 1e15  # states

_STATE_SECONDS = 1.5e-7  # of planning
_STATE_BYTES, _WIDEST_STATE_BYTES = 7, 64  # the links of all layers, and the tables of one
_STATES_PER_SAMPLED, _OPERATIONS_PER_SAMPLED = 1.7, 0.7
_CUTS, _FEWEST_BRANCHES, _MOST_BRANCHES = 16, 128, 4096
_LOOKS = 100  # that a search should be able to afford
_FEW_LINES = 12  # any order will do for these, and for a count of about _TINY operations
_TINY = 1e6
_LOOK_SECONDS = 1e-7  # for each cell of each line, and each branch
_SIFT_SECONDS = 3e-7  # for each cell of each line, and each other line
_SEARCH_SHARE = 0.05  # of the work that the best order so far would take
_LONGEST_SEARCH, _SHORT_SEARCH = 60.0, 0.1  # seconds of one core
_HOPELESS_SECONDS = 1e6
_CLEARLY_BETTER = 0.8  # than the first stripes on a regular board, which samples overrate


class Outline(NamedTuple):
    """An order, and the size of its plan to within a factor of about three; 0 if it is tiny."""

    order: Order
    states: float = 0
    operations: float = 0
    widest: float = 0  # the states of one layer
    widest_place: int = 0

    @property
    def memory(self) -> float:
        """The peak of planning, which is more than the passes need."""
        return self.states * _STATE_BYTES + self.widest * _WIDEST_STATE_BYTES

    def seconds(self, passes: float) -> float:
        """The time on one core."""
        work = self.operations + PASS_OVERHEAD
        return self.states * _STATE_SECONDS + work * passes * OPERATION_SECONDS


def best_outline(problem: Problem, passes: float, setting: Setting) -> Outline:
    """The best order that a search finds in a small share of the time for so many passes."""
    by_columns = sorted(problem.lines)
    if len(by_columns) <= _FEW_LINES or (
        sum(2**size for size in frontier_sizes(by_columns)) <= _TINY / passes
    ):
        return Outline(by_columns, widest_place=len(by_columns) // 2)
    return _Search(problem, passes, setting).run()


class _Search:
    """Looks at stripes, and then at annealed orders, until its time is used up."""

    def __init__(self, problem: Problem, passes: float, setting: Setting) -> None:
        self._problem, self._passes, self._setting = problem, passes, setting
        self._stripes, self._branches = stripe_orders(problem), _FEWEST_BRANCHES
        self._size = sum(map(len, problem.lines))
        self._best = self._look(self._stripes[0])[0]

    def run(self) -> Outline:
        """The best outline. Time is reckoned and not measured, so that a count is repeatable."""
        if self._best.states > 1e3 * BEYOND_ANY_MACHINE:
            return self._best
        affordable = self._seconds() / (_LOOKS * _LOOK_SECONDS * self._size)
        if affordable > self._branches:
            self._branches = int(min(affordable, _MOST_BRANCHES))
            self._best = self._look(self._stripes[0])[0]
        margin, spent = _CLEARLY_BETTER if self._problem.is_regular else 1.0, 0.0
        for outline, seconds in self._candidates():
            if outline.seconds(self._passes) < margin * self._best.seconds(self._passes):
                self._best, margin = outline, 1.0
            spent += seconds
            if spent > self._seconds():
                break
        return self._best

    def _seconds(self) -> float:
        """How long one core may search."""
        setting, work = self._setting, self._best.seconds(self._passes)
        is_hopeless = work > min(_HOPELESS_SECONDS, 10 * setting.seconds_left * setting.threads)
        limit = _SHORT_SEARCH if is_hopeless or setting.is_hurried else _LONGEST_SEARCH
        return min(limit, _SEARCH_SHARE * work)

    def _candidates(self) -> Iterator[tuple[Outline, float]]:
        """Outlines, each with its time. Annealing would lose the mirror of a regular board."""
        setting, seconds = self._setting, _LOOK_SECONDS * self._size * self._branches
        for order in self._stripes[1:]:
            yield self._look(order)[0], seconds
        seeds, seconds = count(), seconds + _SIFT_SECONDS * self._size * len(self._problem.lines)
        while not self._problem.is_regular and (affordable := int(self._seconds() / seconds)):
            threads = min(setting.threads, affordable)
            looks = run_workers(setting.control, lambda _: self._sift(next(seeds)), threads)
            yield from ((outline, seconds / 2) for both_ways in looks for outline in both_ways)

    def _sift(self, seed: int) -> tuple[Outline, Outline]:
        """Look at one annealed order."""
        control = self._setting.control
        return self._look(sifted_order(self._problem, self._best.order, seed, control))

    def _look(self, order: Order) -> tuple[Outline, Outline]:
        """The outlines of an order and of its reverse."""
        return outlines_of(self._problem, order, self._branches, self._setting.control)


def outlines_of(
    problem: Problem, order: Order, branches: int, control: Control
) -> tuple[Outline, Outline]:
    """The outlines of an order and of its reverse, from samples at some of the cuts."""
    lines = [(sum(1 << cell for cell in line), problem.lines[line]) for line in order]
    earlier = [0, *accumulate((mask for mask, _ in lines), or_)]
    later = [0, *accumulate((mask for mask, _ in reversed(lines)), or_)][::-1]
    cuts = [len(lines) * (2 * number + 1) // (2 * _CUTS) for number in range(_CUTS)]
    ahead, back = [1.0] * _CUTS, [1.0] * _CUTS
    for number in sorted(range(_CUTS), key=lambda number: abs(number - _CUTS // 2)):
        cut = cuts[number]
        frontier = earlier[cut] & later[cut]
        ahead[number] = _width(control, branches, frontier, lines[:cut], lines[cut:])
        back[number] = _width(control, branches, frontier, lines[cut:], lines[:cut])
        if min(ahead[number], back[number]) > BEYOND_ANY_MACHINE:
            break
    scale = 0.5 if problem.is_even else 1
    return (
        _outline(order, scale, ahead, back),
        _outline(order[::-1], scale, back[::-1], ahead[::-1]),
    )


def _width(
    control: Control,
    branches: int,
    frontier: int,
    before: list[tuple[int, int]],
    after: list[tuple[int, int]],
) -> float:
    """The sampled states between two sets of lines."""
    opened = [line for line in before if line[0] & frontier]
    opened.sort(key=lambda line: (line[0] & frontier).bit_count())
    inner = [line for line in after if line[0] & frontier == line[0]]
    return sample_width(control, frontier, inner, opened, branches)


def _outline(order: Order, scale: float, ahead: list[float], back: list[float]) -> Outline:
    """Where the lines to come could tell few states apart, many of them share their sums."""
    layers, widest = scale * len(order) / _CUTS, max(ahead)
    sums = sum(w**0.7 * min(w, other) ** 0.3 for w, other in zip(ahead, back, strict=True))
    return Outline(
        order,
        states=_STATES_PER_SAMPLED * layers * sum(ahead),
        operations=_OPERATIONS_PER_SAMPLED * layers * sums,
        widest=_STATES_PER_SAMPLED * scale * widest,
        widest_place=len(order) * (2 * ahead.index(widest) + 1) // (2 * _CUTS),
    )
