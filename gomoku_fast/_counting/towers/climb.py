"""Counts one slice, by letting all its bags grow a stone at a time."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import TypeAlias

from gomoku_fast._counting.sums import add_up
from gomoku_fast._counting.towers.bags import Kind, kinds_of
from gomoku_fast._counting.towers.circuit import Circuit
from gomoku_fast._counting.towers.layouts import Judge
from gomoku_fast._counting.towers.orders import Block
from gomoku_fast._counting.towers.slices import Bases, Towers
from gomoku_fast._runtime.control import Control

Stones: TypeAlias = tuple[int, int]
"""How many there are of each colour."""

FIGURES = 3  # in a result, for each number of stones


def climb(towers: Towers, name: Bases, circuit: Circuit, control: Control) -> list[int]:
    """For each number of stones from 0: the positions without a line that can arise, the
    sequences of moves that lead to them, and the moves that can follow those sequences."""
    rules, judge = towers.rules, Judge(control, circuit)
    left, right = (
        kinds_of(control, [towers.column(base) for base in half], rules.rows)
        for half in towers.halves(name)
    )
    result: list[int] = []
    blocks: dict[Stones, Block] = {}
    for stones in range(rules.rows * rules.cols + 1):
        blocks = dict(_following(blocks, left, right, stones, control))
        result += add_up([[0] * FIGURES, *map(judge.weigh, blocks.values())])
    return [_without_repeats(figure, name) for figure in result]


def _following(
    blocks: dict[Stones, Block],
    left: dict[Stones, Kind],
    right: dict[Stones, Kind],
    stones: int,
    control: Control,
) -> Iterator[tuple[Stones, Block]]:
    """The blocks of so many stones, by those of their left half. `blocks` is used up for them."""
    colour = (stones + 1) % 2
    for first, second in sorted(left, reverse=True):
        kind = right.get(((stones + 1) // 2 - first, stones // 2 - second))
        left_source = blocks.get((first - 1 + colour, second - colour))
        sources = left_source, blocks.pop((first, second), None)
        if kind is not None and (any(sources) or stones == 0):
            yield (first, second), Block(control, left[first, second], kind, colour, *sources)


def _without_repeats(figure: int, name: Bases) -> int:
    """The judge tries half of all layouts, and takes towers on equal bases for different ones."""
    share, rest = divmod(2 * figure, math.prod(map(math.factorial, Counter(name).values())))
    if rest:
        raise ArithmeticError("a slice of this count contradicts itself")
    return share
