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
from gomoku_fast._counting.sweep.plans import anneal, sample_layer
from gomoku_fast._game.notation import Cell
from gomoku_fast._runtime.workers import run_workers

NOBODY, MOVER, OPPONENT = 0, 1, 2  # the colours of a cell; those of a line are added up
BOTH = MOVER + OPPONENT
_SWAPPED = (NOBODY, OPPONENT, MOVER)
_MOST_FIXED = 9  # cells of a slice

Permutation: TypeAlias = list[int]  # the image of each cell
Order: TypeAlias = list[LineCells]
Layer: TypeAlias = tuple[float, float]  # its states, and the mean degree of their values

OPERATION_SECONDS = 3e-9  # in one pass, on one core
PASS_OVERHEAD = 400  # in operations
DOUBT = 3  # a forecast may be this many times too high

_COUNTLESS = 1e15  # states, which are not worth a closer look
_STATE_SECONDS, _COMPILE_SECONDS = 3e-8, 3e-8  # of planning, for a state and for an operation
_LINE_SECONDS = 3e-4  # of the shortest search for an order
_STATE_BYTES, _WIDEST_STATE_BYTES = 8, 24  # the links of all layers, and the states of one
_EXPAND_SECONDS = 1e-7  # for an operation on polynomials
_BYTE_SECONDS, _FRESH_BYTE_SECONDS = 1.6e-10, 7e-10  # to write it, and to get it from the system
_CONVERT_SECONDS = 4e-7  # from Q to the sums, for the square of the cells
_STATES_PER_SAMPLED, _OPERATIONS_PER_SAMPLED, _VALUES_PER_SAMPLED = 1.6, 0.8, 1.7
_CUTS, _FEWEST_BRANCHES, _MOST_BRANCHES = 16, 128, 2048
_SMALLEST_BUCKET, _BUCKET_BYTES, _BUCKETS_IN_MEMORY = 128, 1 << 18, 256
_PRICE_OF_A_CUT = 1.2  # slices take longer by this factor
_PRICE_OF_ROOM = 0.7  # and by this power of the factor by which they save memory
_LEAST_SPAN = 0.5  # of the work: a fixed cell helps outside the frontier too
_LOOKS = 40  # close ones, that a search should be able to afford
_PROMISING = 1.3  # times the best, by a rough look
_FEW_LINES = 12  # any order will do for these, and for a count of about _TINY operations
_TINY = 1e6
_LOOK_SECONDS = 6e-8  # for each cell of each line, and each branch
_ANNEAL_SECONDS = 1.8e-7  # for each cell of each line, and each other line
_LEAST_SHARE, _MOST_SHARE = 0.08, 0.25  # of the work that the best order so far would take
_STALLED = 3  # times as long as its last find took, a search goes on without one
_LONGEST_SEARCH, _SHORT_SEARCH = 60.0, 0.1  # seconds of one core
_MOST_STATES = 1 << 29  # in a layer, which is what its links can number
_HOPELESS_SECONDS = 1e6
_CLEARLY_BETTER = 0.8  # than the first stripes on a regular board, which samples overrate
_ANNEALING_ROUNDS = 30
_FRESH_STARTS = 6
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
        if mover == opponent:
            return cls(cells, dict.fromkeys(_minimal(mover), BOTH))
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
    def longest(self) -> int:
        """The most cells of a line."""
        return max(map(len, self.lines), default=0)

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


def sliced_order(order: Order, name: Part, problem: Problem) -> Order:
    """The lines of a slice, in the `order` of those that they come from."""
    fixed = {number // 3 for number in name}
    lines = (tuple(cell for cell in line if cell not in fixed) for line in order)
    return [line for line in dict.fromkeys(lines) if line in problem.lines]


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


class Means(NamedTuple):
    """What the time of a plan depends on, apart from the plan."""

    passes: float  # for each thread, if it goes by points
    memory: float = math.inf


class PlanForecast(NamedTuple):
    """An order, and the size of its plan to within a factor of about three; 0 if it is tiny."""

    order: Order
    states: float = 0
    operations: float = 0
    widest: float = 0  # the states of one layer
    written: float = 0  # bytes of all polynomials
    held: float = 0  # and of those that are alive at once
    shares: Sequence[float] = (1,)  # of the work, for equal stretches of the order

    @property
    def memory(self) -> float:
        """The peak of planning, which is more than the passes need."""
        if self.widest > DOUBT * _MOST_STATES:
            return math.inf
        return self.states * _STATE_BYTES + self.widest * _WIDEST_STATE_BYTES

    @property
    def polynomial_memory(self) -> float:
        """The peak with whole polynomials, which grow while the links are used up."""
        return max(self.memory, self.memory / 2 + self.held)

    def bucket_size(self, means: Means) -> int:
        """So many states have values that fit the cache together, and take little of the budget."""
        size = min(_BUCKET_BYTES, means.memory / _BUCKETS_IN_MEMORY)
        return max(_SMALLEST_BUCKET, int(size * (self.operations + 1) / (self.written + 256)))

    @property
    def planning_seconds(self) -> float:
        """Planning runs on one thread."""
        searching = len(self.order) * _LINE_SECONDS if self.states else 0
        return searching + self.states * _STATE_SECONDS + self.operations * _COMPILE_SECONDS

    @property
    def polynomial_seconds(self) -> float:
        """So does the pass with whole polynomials."""
        converting = len(set(chain(*self.order))) ** 2 * _CONVERT_SECONDS
        writing = self.written * _BYTE_SECONDS + self.held * _FRESH_BYTE_SECONDS
        return self.operations * _EXPAND_SECONDS + writing + converting

    def points_seconds(self, means: Means) -> float:
        """The time of the passes."""
        return (self.operations + PASS_OVERHEAD) * means.passes * OPERATION_SECONDS

    def expands(self, means: Means) -> bool:
        """Whether whole polynomials fit, and beat the points."""
        fits = self.states > 0 and self.polynomial_memory <= means.memory
        return fits and self.polynomial_seconds < self.points_seconds(means)

    def seconds(self, means: Means) -> float:
        """The time in the better way, planning included."""
        running = self.polynomial_seconds if self.expands(means) else self.points_seconds(means)
        return self.planning_seconds + running

    def least_seconds(self, means: Means) -> float:
        """The same, or if that is less a guess for slices that make room for polynomials."""
        price = _PRICE_OF_A_CUT * max(1, self.polynomial_memory / means.memory) ** _PRICE_OF_ROOM
        return min(self.seconds(means), price * (self.planning_seconds + self.polynomial_seconds))

    def wants_room(self, means: Means) -> bool:
        """Whether polynomials beat the points, even if they take finer slices."""
        return self.least_seconds(means) < self.planning_seconds + self.points_seconds(means)

    def given(self, states: int) -> PlanForecast:
        """A better forecast, once the states have been counted."""
        sizes = "states", "operations", "widest", "written", "held"
        scale = states / self.states
        return self._replace(**{name: scale * getattr(self, name) for name in sizes})

    def cells_to_fix(self, problem: Problem) -> list[int]:
        """The cells on most lines and longest in the frontier, each next to its images.

        On a regular board the slices will have other orders, so the middle counts instead.
        """
        lines = Counter(
            cell for colour in (MOVER, OPPONENT) for cell in chain(*problem.lines_for(colour))
        )
        places, stretches = len(self.order), len(self.shares)
        done = [0, *accumulate(self.shares[n * stretches // places] for n in range(places))]
        gains = {
            cell: lines[cell] * (_LEAST_SPAN + (done[span.stop] - done[span.start]) / done[-1]) ** 2
            for cell, span in spans(self.order).items()
        }
        if problem.is_regular:
            middle = [sum(axis) / len(axis) for axis in zip(*problem.cells, strict=True)]
            gains = {c: lines[c] - math.dist(problem.cells[c], middle) / places for c in lines}
        best = sorted(gains, key=lambda cell: (-gains[cell], cell))
        cells = chain(*([cell, *(each[cell] for each in problem.symmetries)] for cell in best))
        return [] if self.states > _COUNTLESS else list(dict.fromkeys(cells))[:_MOST_FIXED]

    @staticmethod
    def best(problem: Problem, means: Means, setting: Setting, hint: Order) -> PlanForecast:
        """The best order that a search finds in a small share of the time that it will take.

        It begins with the order `hint`, unless that is empty.
        """
        by_columns = sorted(problem.lines)
        sizes = frontier_sizes(by_columns) if len(by_columns) > _FEW_LINES else []
        if sum(2**size for size in sizes) <= _TINY / means.passes:
            return PlanForecast(by_columns)
        return _OrderSearch(problem, means, setting, hint).run()


class _OrderSearch:
    """Looks at stripes, and then at annealed orders, until its time is used up."""

    def __init__(self, problem: Problem, means: Means, setting: Setting, hint: Order) -> None:
        self._problem, self._means, self._setting = problem, means, setting
        self._stripes = [] if hint else stripe_orders(problem)
        self._size = sum(map(len, problem.lines))
        self._best = self._look(hint or self._stripes.pop(0))[0]
        self._spent = 0.0

    def run(self) -> PlanForecast:
        """The best forecast. Time is reckoned and not measured, so that a count is repeatable."""
        if self._best.states > 1e3 * _COUNTLESS:
            return self._best
        means, improved = self._means, 0.0
        margin = _CLEARLY_BETTER if self._problem.is_regular else 1.0
        self._best = self._look_closer(self._best)
        for forecast in self._candidates():
            least = margin * self._best.least_seconds(means)
            if forecast.least_seconds(means) < _PROMISING * least:
                forecast = self._look_closer(forecast)
            if forecast.least_seconds(means) < least:
                self._best, margin, improved = forecast, 1.0, self._spent
            if self._spent > self._seconds(_STALLED * improved):
                break
        return self._best

    def _look_closer(self, forecast: PlanForecast) -> PlanForecast:
        """The forecast again from more branches, if there is time."""
        branches = min(self._seconds() / (_LOOKS * _LOOK_SECONDS * self._size), _MOST_BRANCHES)
        if branches < 2 * _FEWEST_BRANCHES:
            return forecast
        self._spent += _LOOK_SECONDS * self._size * branches
        return self._look(forecast.order, int(branches))[0]

    def _seconds(self, earned: float = math.inf) -> float:
        """How long one core may search: a small share, and more if finds have `earned` that."""
        setting, work = self._setting, self._best.least_seconds(self._means)
        is_hopeless = work > min(_HOPELESS_SECONDS, 10 * setting.seconds_left)
        limit = _SHORT_SEARCH if is_hopeless else min(_LONGEST_SEARCH, setting.patience)
        return min(limit, _MOST_SHARE * work, _LEAST_SHARE * work + earned)

    def _candidates(self) -> Iterator[PlanForecast]:
        """Rough forecasts. Annealing would lose the mirror of a regular board."""
        setting, seconds = self._setting, _LOOK_SECONDS * self._size * _FEWEST_BRANCHES
        if seconds > self._seconds():
            return
        for order in self._stripes or stripe_orders(self._problem):
            self._spent += seconds
            yield self._look(order)[0]
        seeds, seconds = count(), seconds + _ANNEAL_SECONDS * self._size * len(self._problem.lines)
        while not self._problem.is_regular and (affordable := int(self._seconds() / seconds)):
            threads = min(setting.threads, affordable)
            for looks in run_workers(setting.control, lambda _: self._anneal(next(seeds)), threads):
                self._spent += seconds
                yield min(looks, key=lambda forecast: forecast.least_seconds(self._means))

    def _anneal(self, seed: int) -> tuple[PlanForecast, PlanForecast]:
        """Look at an annealed order: from stripes at some angle, or later from the best so far."""
        order, angle = self._best.order, seed * math.pi * (math.sqrt(5) - 1) / 2
        if seed < _FRESH_STARTS or seed % 3 == 0:
            keys = [(r * math.sin(angle) + c * math.cos(angle), r) for r, c in self._problem.cells]
            order = by_cells(self._problem.lines, keys)
        return self._look(anneal(self._setting.control, order, _ANNEALING_ROUNDS, seed))

    def _look(
        self, order: Order, branches: int = _FEWEST_BRANCHES
    ) -> tuple[PlanForecast, PlanForecast]:
        """The forecasts of an order and of its reverse, from samples at some of the cuts."""
        control = self._setting.control
        lines = [(sum(1 << cell for cell in line), self._problem.lines[line]) for line in order]
        earlier = [0, *accumulate((mask for mask, _ in lines), or_)]
        later = [0, *accumulate((mask for mask, _ in reversed(lines)), or_)][::-1]
        ahead, back = [(1.0, 0.0)] * _CUTS, [(1.0, 0.0)] * _CUTS
        for number in sorted(range(_CUTS), key=lambda number: abs(number - _CUTS // 2)):
            cut = len(lines) * (2 * number + 1) // (2 * _CUTS)
            frontier = earlier[cut] & later[cut]
            ahead[number] = sample_layer(control, frontier, lines[:cut], lines[cut:], branches)
            back[number] = sample_layer(control, frontier, lines[cut:], lines[:cut], branches)
            if min(ahead[number], back[number])[0] > _COUNTLESS:
                break
        scale = 0.5 if self._problem.is_even else 1
        forwards = _forecast(order, scale, ahead, back)
        return forwards, _forecast(order[::-1], scale, back[::-1], ahead[::-1])


def _forecast(order: Order, scale: float, ahead: list[Layer], back: list[Layer]) -> PlanForecast:
    """Where the lines to come could tell few states apart, many of them share their values."""
    layers, widths = scale * len(order) / _CUTS, [width for width, _ in ahead]
    values = [w**0.7 * min(w, other) ** 0.3 for w, (other, _) in zip(widths, back, strict=True)]
    sizes = [n * _polynomial_bytes(degree) for n, (_, degree) in zip(values, ahead, strict=True)]
    return PlanForecast(
        order,
        states=_STATES_PER_SAMPLED * layers * sum(widths),
        operations=_OPERATIONS_PER_SAMPLED * layers * sum(values),
        widest=_STATES_PER_SAMPLED * scale * max(widths),
        written=_OPERATIONS_PER_SAMPLED * layers * sum(sizes),
        held=_VALUES_PER_SAMPLED * scale * max(sizes),
        shares=[size / sum(sizes) for size in sizes],
    )


def _polynomial_bytes(degree: float) -> float:
    """A fit to real plans: the terms of a triangle, whose digits grow with the degree too."""
    return 25 + 0.4 * (degree + 5) * (degree + 6) * max(1, 0.08 * (degree + 4))
