"""What the sweep counts, which is colourings without a line, and in which order it takes the lines.

Any order gives the same count. The choice goes by forecasts of the plans that they would give.
"""

from __future__ import annotations

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, count, product
from operator import or_
from typing import NamedTuple, TypeAlias

from gomoku_fast._counting.job import LineCells, Part, Setting, moved
from gomoku_fast._counting.sweep.plans import anneal, sample_width
from gomoku_fast._game.notation import Cell
from gomoku_fast._runtime.workers import run_workers

NOBODY, MOVER, OPPONENT = 0, 1, 2  # the colours of a cell; those of a line are added up
BOTH = MOVER + OPPONENT
_SWAPPED = (NOBODY, OPPONENT, MOVER)
_MOST_FIXED = 9  # cells of a slice

Permutation: TypeAlias = list[int]  # the image of each cell
Order: TypeAlias = list[LineCells]

OPERATION_SECONDS = 8e-9  # in one pass, on one core
PASS_OVERHEAD = 400  # in operations
DOUBT = 3  # a forecast may be this many times too high

_COUNTLESS = 1e15  # states, which are not worth a closer look
_STATE_SECONDS = 1.5e-7  # of planning
_STATE_BYTES, _WIDEST_STATE_BYTES = 7, 64  # the links of all layers, and the tables of one
_STATES_PER_SAMPLED, _OPERATIONS_PER_SAMPLED = 1.7, 0.7
_CUTS, _FEWEST_BRANCHES, _MOST_BRANCHES = 16, 128, 4096
_LOOKS = 100  # that a search should be able to afford
_FEW_LINES = 12  # any order will do for these, and for a count of about _TINY operations
_TINY = 1e6
_LOOK_SECONDS = 1e-7  # for each cell of each line, and each branch
_ANNEAL_SECONDS = 3e-7  # for each cell of each line, and each other line
_SEARCH_SHARE = 0.05  # of the work that the best order so far would take
_LONGEST_SEARCH, _SHORT_SEARCH = 60.0, 0.1  # seconds of one core
_MOST_STATES = 1 << 29  # in a layer, which is what its links can number
_HOPELESS_SECONDS = 1e6
_CLEARLY_BETTER = 0.8  # than the first stripes on a regular board, which samples overrate
_ANNEALING_ROUNDS = 30
_FRESH_STARTS = 4
_WORTH_A_LOOK = 1.5  # times the narrowest frontier


@dataclass(frozen=True)
class Problem:
    """No line holds another of its colour, and none has a cell whose colour is fixed."""

    cells: list[Cell]
    lines: dict[LineCells, int]  # each with the colours that it must not have
    fixed: tuple[int, ...] = (0, 0, 0)  # how many cells, for each colour

    @classmethod
    def of(cls, cells: list[Cell], mover: Order, opponent: Order) -> Problem:
        """The problem of avoiding both players' lines."""
        colours = dict.fromkeys(_minimal(mover), MOVER)
        for line in _minimal(opponent):
            colours[line] = colours.get(line, NOBODY) + OPPONENT
        return cls(cells, colours)

    def lines_for(self, colour: int) -> list[LineCells]:
        """The lines of one colour."""
        return [line for line, colours in self.lines.items() if colours & colour]

    def sliced(self, name: Part) -> Problem | None:
        """What is left when some cells are fixed, each named by 3 * its number + its colour. It is
        None if they make a line."""
        if not (colours := dict(divmod(number, 3) for number in name)):
            return self
        mover, opponent = (
            [
                tuple(cell for cell in line if cell not in colours)
                for line in self.lines_for(colour)
                if all(colours.get(cell, colour) == colour for cell in line)
            ]
            for colour in (MOVER, OPPONENT)
        )
        if () in mover or () in opponent:
            return None
        fixed = tuple(n + [*colours.values()].count(colour) for colour, n in enumerate(self.fixed))
        return replace(Problem.of(self.cells, mover, opponent), fixed=fixed)

    def slices(self, cells: list[int]) -> dict[Part, tuple[int, int]]:
        """The different slices at some cells, the largest first, each with how many it stands for:
        as it is, and with the colours exchanged."""
        if not cells:
            return {(): (1, 0)}
        images = ([symmetry[cell] for cell in cells] for symmetry in self.symmetries)
        moves = [[cells.index(cell) for cell in image] for image in images if {*image} == {*cells}]
        slices, seen, is_even = {}, set(), self.is_even
        for colours in sorted(product((MOVER, OPPONENT, NOBODY), repeat=len(cells)), key=_loss):
            if colours not in seen:
                same = {colours, *(tuple(colours[place] for place in move) for move in moves)}
                swapped = {tuple(_SWAPPED[colour] for colour in each) for each in same if is_even}
                seen |= same | swapped
                name = tuple(3 * cell + colour for cell, colour in zip(cells, colours, strict=True))
                slices[name] = len(same), len(swapped - same)
        return slices

    def largest_slice(self, cells: list[int]) -> Part:
        """The first slice at these cells that has a plan."""
        return next(name for name in self.slices(cells) if self.sliced(name))

    @property
    def is_even(self) -> bool:
        """Whether exchanging the colours changes nothing."""
        return self.fixed[MOVER] == self.fixed[OPPONENT] and set(self.lines.values()) == {BOTH}

    @property
    def is_regular(self) -> bool:
        """Whether it has the symmetries of a rectangle, as an empty board has."""
        return len(self.symmetries) >= 3

    @cached_property
    def symmetries(self) -> list[Permutation]:
        """The turns and reflections that keep all lines and move some cell."""
        numbers = {cell: number for number, cell in enumerate(next(views(self.cells)))}
        images = ([numbers.get(cell, -1) for cell in view] for view in views(self.cells))
        return [
            image
            for image in images
            if -1 not in image
            and image != sorted(image)
            and all(self.lines.get(moved(line, image)) == each for line, each in self.lines.items())
        ]


def _loss(colours: tuple[int, ...]) -> tuple[int, int]:
    """An empty cell ends the lines of both colours, and a mixture ends more than one colour."""
    return colours.count(NOBODY), min(colours.count(MOVER), colours.count(OPPONENT))


def views(cells: list[Cell]) -> Iterator[list[Cell]]:
    """The cells as seen from each corner of the box around them, and with the axes exchanged."""
    rows, cols = zip(*cells, strict=True)
    for row_edge, col_edge in product((min(rows), max(rows)), (min(cols), max(cols))):
        view = [(abs(row - row_edge), abs(col - col_edge)) for row, col in cells]
        yield view
        yield [(col, row) for row, col in view]


def _minimal(lines: list[LineCells]) -> list[LineCells]:
    """Each line once, without those that hold another: avoiding that one avoids them too."""
    lines = list(dict.fromkeys(lines))
    if len(set(map(len, lines))) <= 1:
        return lines
    starting = defaultdict(list)
    for line in lines:
        starting[line[0]].append(set(line))
    return [
        line
        for line, cells in zip(lines, map(set, lines), strict=True)
        if not any(other < cells for cell in line for other in starting[cell])
    ]


def stripe_orders(problem: Problem) -> list[Order]:
    """Column by column, after none or a few whole rows, from every side that looks different.

    One row comes first, as it is often the best: its mirror image halves the states just before
    they begin to multiply.
    """
    by_shape: dict[tuple[int, ...], Order] = {}
    sides = list(views(problem.cells))[: 2 if problem.is_regular else 8]
    for rows, view in product((1, 0, 2, 3, 4) if problem.symmetries else (0,), sides):
        order = by_cells(problem.lines, [(0, r, c) if r < rows else (1, c, r) for r, c in view])
        by_shape.setdefault(tuple(frontier_sizes(order)), order)
    limit = _WORTH_A_LOOK * min(map(max, by_shape))
    return [order for shape, order in by_shape.items() if max(shape) <= limit]


def by_cells(lines: Iterable[LineCells], keys: Sequence[tuple[float, ...]]) -> Order:
    """The lines, each as soon as its first cell comes when those are sorted by `keys`."""
    ranks = [0] * len(keys)
    for rank, cell in enumerate(sorted(range(len(keys)), key=keys.__getitem__)):
        ranks[cell] = rank
    return sorted(lines, key=lambda line: moved(line, ranks))


def spans(order: Order) -> dict[int, range]:
    """For each cell, the places of the lines after which it is in the frontier."""
    last = {cell: place for place, line in enumerate(order) for cell in line}
    first = {cell: place for place in reversed(range(len(order))) for cell in order[place]}
    return {cell: range(first[cell], last[cell]) for cell in last}


def frontier_sizes(order: Order) -> list[int]:
    """After each line, how many cells have both an earlier and a later line."""
    changes = [0] * len(order)
    for span in spans(order).values():
        changes[span.start] += 1
        changes[span.stop] -= 1
    return list(accumulate(changes))


def mirrors(problem: Problem, order: Order) -> dict[int, Permutation]:
    """The places after which the remaining lines are symmetric, each with such a symmetry."""
    places = {line: place for place, line in enumerate(order)}
    found: dict[int, Permutation] = {}
    for symmetry in problem.symmetries:
        reach = accumulate((places[moved(line, symmetry)] for line in order[:-1]), max)
        found |= {place: symmetry for place, farthest in enumerate(reach) if farthest == place}
    return found


def vary(problem: Problem, order: Order, route: int) -> Order:
    """Exchange some neighbours, so that the plan is another one but keeps its mirrors."""
    if route == 0:
        return order
    order, rng = order.copy(), random.Random(route)
    places = sorted(set(range(len(order) - 1)) - mirrors(problem, order).keys())
    for place in rng.sample(places, (len(places) + 7) // 8):
        order[place : place + 2] = order[place + 1], order[place]
    return order


class PlanForecast(NamedTuple):
    """An order, and the size of its plan to within a factor of about three; 0 if it is tiny."""

    order: Order
    states: float = 0
    operations: float = 0
    widest: float = 0  # the states of one layer
    widest_place: int = 0

    @property
    def memory(self) -> float:
        """The peak of planning, which is more than the passes need."""
        if self.widest > DOUBT * _MOST_STATES:
            return math.inf
        return self.states * _STATE_BYTES + self.widest * _WIDEST_STATE_BYTES

    def seconds(self, passes: float) -> float:
        """The time on one core."""
        work = self.operations + PASS_OVERHEAD
        return self.states * _STATE_SECONDS + work * passes * OPERATION_SECONDS

    def cells_to_fix(self, problem: Problem) -> list[int]:
        """The cells with the most lines, above all in the widest layer, each next to its images."""
        lines = Counter(cell for line in problem.lines for cell in line)
        widest = [cell for cell, span in spans(self.order).items() if self.widest_place in span]
        lines.update({cell: lines[cell] for cell in widest})
        best = sorted(lines, key=lambda cell: (-lines[cell], cell))
        cells = chain(*([cell, *(each[cell] for each in problem.symmetries)] for cell in best))
        return [] if self.states > _COUNTLESS else list(dict.fromkeys(cells))[:_MOST_FIXED]

    @staticmethod
    def best(problem: Problem, passes: float, setting: Setting) -> PlanForecast:
        """The best order that a search finds in a small share of the time for so many passes."""
        by_columns = sorted(problem.lines)
        sizes = frontier_sizes(by_columns) if len(by_columns) > _FEW_LINES else []
        if sum(2**size for size in sizes) <= _TINY / passes:
            return PlanForecast(by_columns, widest_place=len(by_columns) // 2)
        return _OrderSearch(problem, passes, setting).run()


class _OrderSearch:
    """Looks at stripes, and then at annealed orders, until its time is used up."""

    def __init__(self, problem: Problem, passes: float, setting: Setting) -> None:
        self._problem, self._passes, self._setting = problem, passes, setting
        self._stripes, self._branches = stripe_orders(problem), _FEWEST_BRANCHES
        self._size = sum(map(len, problem.lines))
        self._best = self._look(self._stripes[0])[0]

    def run(self) -> PlanForecast:
        """The best forecast. Time is reckoned and not measured, so that a count is repeatable."""
        if self._best.states > 1e3 * _COUNTLESS:
            return self._best
        affordable = self._seconds() / (_LOOKS * _LOOK_SECONDS * self._size)
        if affordable > self._branches:
            self._branches = int(min(affordable, _MOST_BRANCHES))
            self._best = self._look(self._stripes[0])[0]
        margin, spent = _CLEARLY_BETTER if self._problem.is_regular else 1.0, 0.0
        for forecast, seconds in self._candidates():
            if forecast.seconds(self._passes) < margin * self._best.seconds(self._passes):
                self._best, margin = forecast, 1.0
            spent += seconds
            if spent > self._seconds():
                break
        return self._best

    def _seconds(self) -> float:
        """How long one core may search."""
        setting, work = self._setting, self._best.seconds(self._passes)
        is_hopeless = work > min(_HOPELESS_SECONDS, 10 * setting.seconds_left * setting.threads)
        limit = _SHORT_SEARCH if is_hopeless else min(_LONGEST_SEARCH, setting.patience)
        return min(limit, _SEARCH_SHARE * work)

    def _candidates(self) -> Iterator[tuple[PlanForecast, float]]:
        """Forecasts, each with its time. Annealing would lose the mirror of a regular board."""
        setting, seconds = self._setting, _LOOK_SECONDS * self._size * self._branches
        for order in self._stripes[1:]:
            yield self._look(order)[0], seconds
        seeds, seconds = count(), seconds + _ANNEAL_SECONDS * self._size * len(self._problem.lines)
        while not self._problem.is_regular and (affordable := int(self._seconds() / seconds)):
            threads = min(setting.threads, affordable)
            looks = run_workers(setting.control, lambda _: self._anneal(next(seeds)), threads)
            yield from ((forecast, seconds / 2) for both_ways in looks for forecast in both_ways)

    def _anneal(self, seed: int) -> tuple[PlanForecast, PlanForecast]:
        """Look at an annealed order: from stripes at some angle, or later from the best so far."""
        order, angle = self._best.order, seed * math.pi * (math.sqrt(5) - 1) / 2
        if seed < _FRESH_STARTS or seed % 2:
            keys = [(r * math.sin(angle) + c * math.cos(angle), r) for r, c in self._problem.cells]
            order = by_cells(self._problem.lines, keys)
        return self._look(anneal(self._setting.control, order, _ANNEALING_ROUNDS, seed))

    def _look(self, order: Order) -> tuple[PlanForecast, PlanForecast]:
        """The forecasts of an order and of its reverse, from samples at some of the cuts."""
        control, branches = self._setting.control, self._branches
        lines = [(sum(1 << cell for cell in line), self._problem.lines[line]) for line in order]
        earlier = [0, *accumulate((mask for mask, _ in lines), or_)]
        later = [0, *accumulate((mask for mask, _ in reversed(lines)), or_)][::-1]
        ahead, back = [1.0] * _CUTS, [1.0] * _CUTS
        for number in sorted(range(_CUTS), key=lambda number: abs(number - _CUTS // 2)):
            cut = len(lines) * (2 * number + 1) // (2 * _CUTS)
            frontier = earlier[cut] & later[cut]
            ahead[number] = sample_width(control, frontier, lines[:cut], lines[cut:], branches)
            back[number] = sample_width(control, frontier, lines[cut:], lines[:cut], branches)
            if min(ahead[number], back[number]) > _COUNTLESS:
                break
        scale = 0.5 if self._problem.is_even else 1
        forwards = _forecast(order, scale, ahead, back)
        return forwards, _forecast(order[::-1], scale, back[::-1], ahead[::-1])


def _forecast(order: Order, scale: float, ahead: list[float], back: list[float]) -> PlanForecast:
    """Where the lines to come could tell few states apart, many of them share their sums."""
    layers, widest = scale * len(order) / _CUTS, max(ahead)
    sums = sum(w**0.7 * min(w, other) ** 0.3 for w, other in zip(ahead, back, strict=True))
    states = _STATES_PER_SAMPLED * layers * sum(ahead)
    operations = _OPERATIONS_PER_SAMPLED * layers * sums
    place = len(order) * (2 * ahead.index(widest) + 1) // (2 * _CUTS)
    return PlanForecast(order, states, operations, _STATES_PER_SAMPLED * scale * widest, place)
