"""Orders in which the sweep may take the lines. Any order gives the same count."""

import math
import random
from collections.abc import Iterable, Sequence
from itertools import accumulate, product
from typing import TypeAlias

from gomoku_fast._counting.lines import Line
from gomoku_fast._counting.sweep.problem import Problem, Symmetry, moved, views
from gomoku_fast._counting.sweep.sifting import sift
from gomoku_fast._runtime.control import Control

Order: TypeAlias = list[Line]

_SIFTING_ROUNDS = 30
_FRESH_STARTS = 4
_WORTH_A_LOOK = 1.5  # times the narrowest frontier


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


def sifted_order(problem: Problem, best: Order, seed: int, control: Control) -> Order:
    """By annealing: at first from stripes at some angle, and later also from the `best` so far."""
    if seed < _FRESH_STARTS or seed % 2:
        angle = seed * math.pi * (math.sqrt(5) - 1) / 2
        keys = [(row * math.sin(angle) + col * math.cos(angle), row) for row, col in problem.cells]
        best = by_cells(problem.lines, keys)
    return sift(control, best, _SIFTING_ROUNDS, seed)


def by_cells(lines: Iterable[Line], keys: Sequence[tuple[float, ...]]) -> Order:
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


def mirrors(problem: Problem, order: Order) -> dict[int, Symmetry]:
    """The places after which the remaining lines are symmetric, each with such a symmetry."""
    places = {line: place for place, line in enumerate(order)}
    found: dict[int, Symmetry] = {}
    for symmetry in problem.symmetries:
        reach = accumulate((places[moved(line, symmetry)] for line in order[:-1]), max)
        found |= {place: symmetry for place, farthest in enumerate(reach) if farthest == place}
    return found


def vary(problem: Problem, order: Order, route: int) -> Order:
    """Exchange some neighbours, so that the plan is another one but keeps its mirrors."""
    order, rng = order.copy(), random.Random(route)
    places = sorted(set(range(len(order) - 1)) - mirrors(problem, order).keys())
    for place in rng.sample(places, (len(places) + 7) // 8):
        order[place : place + 2] = order[place + 1], order[place]
    return order
