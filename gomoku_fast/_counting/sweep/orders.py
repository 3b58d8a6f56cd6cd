"""Orders in which the sweep may decide the cells. Any order gives the same count."""

import heapq
import random
from collections.abc import Iterator
from itertools import accumulate
from typing import TypeAlias

from gomoku_fast._counting.lines import Line, Lines

Order: TypeAlias = list[int]

# (row, col) weights of the direction of the sweep, and then of the direction within a stripe.
_DIRECTIONS = (((0, 1), (1, 0)), ((1, 0), (0, 1)), ((1, 1), (1, 0)), ((1, -1), (1, 0)))


def stripe_orders(lines: Lines, diagonals: bool) -> Iterator[Order]:
    """Column by column and row by row, and perhaps along the diagonals, from either end."""
    for (across, along), (within_row, within_col) in _DIRECTIONS[: 4 if diagonals else 2]:
        keys = [(across * r + along * c, within_row * r + within_col * c) for r, c in lines.cells]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        yield order
        yield order[::-1]


def greedy_order(lines: Lines, start: int) -> Order:
    """From `start`, always decide the cell that finishes the most and starts the fewest lines."""
    every_line = [*lines.mover, *lines.opponent]
    through: list[list[int]] = [[] for _ in lines.cells]
    for number, line in enumerate(every_line):
        for cell in line:
            through[cell].append(number)
    left = [len(line) for line in every_line]

    def cost(cell: int) -> float:
        return sum(1 if left[n] == len(every_line[n]) else -1 / left[n] for n in through[cell])

    order: dict[int, None] = {}
    queue = [(0.0, start)]
    unvisited = iter(range(len(lines.cells)))
    while len(order) < len(lines.cells):
        cell = heapq.heappop(queue)[1] if queue else next(unvisited)
        if cell not in order:
            order[cell] = None
            for number in through[cell]:
                left[number] -= 1
            for other in {c for n in through[cell] for c in every_line[n]} - order.keys():
                heapq.heappush(queue, (cost(other), other))
    return list(order)


def open_lines(order: Order, lines: list[Line]) -> list[int]:
    """Before each cell and after the last: the lines that are begun and not finished."""
    rank = {cell: place for place, cell in enumerate(order)}
    changes = [0] * (len(order) + 1)
    for line in lines:
        places = [rank[cell] for cell in line]
        changes[min(places) + 1] += 1
        changes[max(places) + 1] -= 1
    return list(accumulate(changes))


def vary(order: Order, route: int) -> Order:
    """For a route other than 0, exchange some neighbours, so that the plan is another one."""
    order, rng = order.copy(), random.Random(route)
    if route and len(order) > 1:
        for place in rng.sample(range(len(order) - 1), 1 + len(order) // 8):
            order[place : place + 2] = order[place + 1], order[place]
    return order
