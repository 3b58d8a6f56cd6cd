"""Builds the circuit that tells which layouts of a bag have no line. gates.h runs it.

It finds the pairs of equal stones, then the *windows* without a line, and then such layouts. A
window is `in_a_row` columns side by side. Windows that are equal or mirrored are computed once.

To count won positions too, it asks whether a layout has no line once some top stone is taken off.
For that it has a second *copy* of each tower, without its top stone.
"""

import math
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, partial, reduce
from itertools import chain, groupby, islice, pairwise, permutations, product
from typing import NamedTuple, TypeAlias

from gomoku_fast._counting.towers.bags import LAYOUTS_IN_A_BATCH, SIGNAL_BYTES, WINDOWS_IN_A_TILE
from gomoku_fast._counting.towers.slices import Towers
from gomoku_fast._game.rules import Rules
from gomoku_fast._runtime.control import Control

_FALSE, _TRUE, _CONSTANTS = 0, 1, 2  # the first signals


class Column(NamedTuple):
    """A stack, and which copy of which of the bag's towers stands on it."""

    stack: str
    slot: int
    copy: int = 0


Columns: TypeAlias = tuple[Column, ...]


class Circuit:
    """Its inputs say, for each copy of each slot: which cells hold each colour, on which stacks
    the tower makes a line, and in a second copy whether its top stone cannot have been the last."""

    def __init__(self, control: Control, towers: Towers, path: str) -> None:
        self._control, self._towers, self.path = control, towers, path
        self._length = min(towers.rules.in_a_row, towers.rules.cols)
        self._cells = 2 * (towers.rules.rows - towers.heights[0])
        self._picky = sorted(
            {stack for stack in towers.stacks if towers.fitting(stack) != towers.listed(len(stack))}
        )
        self.copies = 1 + towers.won
        self.inputs_of_a_copy = self._cells + len(self._picky) + towers.won
        self.inputs = list(map(cache(self._inputs), towers.heights))
        self.first_pair = _CONSTANTS + len(self.inputs) * self.copies * self.inputs_of_a_copy
        self.shared, self.factors = self._length - 2, towers.rules.cols - self._length + 1
        self.terms, self.tiles = towers.rules.cols if towers.won else 1, 0
        self.pair_gates, self.tile_gates, self.layout_gates = array("I"), array("I"), array("I")
        self._gate, self._lines = cache(self._add_gate), cache(partial(_lines_across, towers.rules))
        self._gate(_FALSE, _FALSE, _FALSE, _FALSE)  # so that no array is empty
        self._add_layouts()

    def _inputs(self, height: int) -> "array[int]":
        """For each tower on a stack of this height, a bit for each input that is true."""
        bits = array("Q", [0, 0])
        for tower in range(2, 2 << self._towers.rules.rows - height):
            bits.append(bits[tower >> 1] | 1 << 2 * (tower.bit_length() - 2) + tower % 2)
        for number, stack in enumerate(self._picky):
            for tower in self._towers.listed(height) - self._towers.fitting(stack):
                bits[tower] |= 1 << self._cells + number
        return bits

    def _input(self, column: Column, number: int) -> int:
        """The signal of one of a tower's inputs."""
        first = (column.slot * self.copies + column.copy) * self.inputs_of_a_copy
        return _CONSTANTS + first + number

    def _offsets(self, signals: Iterable[int]) -> list[int]:
        """Where some signals lie, in bytes."""
        return [SIGNAL_BYTES[self.path] * signal for signal in signals]

    def _layouts(self) -> Iterator[Columns]:
        """Each way to stand the towers on stacks of their height; one of two mirror images.

        The outer columns change fastest, so that the next layout finds its windows in the cache.
        """
        stacks, heights = self._towers.stacks, self._towers.heights
        outwards = sorted(range(len(stacks)), key=lambda col: abs(2 * col + 1 - len(stacks)))
        cols = sorted(outwards, key=lambda col: len(stacks[col]))
        places = list(map(cols.index, range(len(stacks))))
        groups = (slots for _, slots in groupby(range(len(stacks)), heights.__getitem__))
        columns, is_halved, inner = cache(Column), is_mirrored(self._towers), len(stacks) // 2
        for orders in product(*map(permutations, groups)):
            slots = list(map(list(chain(*orders)).__getitem__, places))
            if not is_halved or slots[inner - 1] < slots[-inner]:
                yield tuple(map(columns, stacks, slots))

    def _terms(self, layout: Columns) -> list[Columns]:
        """The layout counts if one of these has no line. With second copies, each slot has one."""
        if not self._towers.won:
            return [layout]
        return [
            (*layout[:col], Column(stack, slot, 1), *layout[col + 1 :])
            for col, (stack, slot, _) in sorted(enumerate(layout), key=lambda each: each[1].slot)
        ]

    def _add_layouts(self) -> None:
        """List the windows of each batch, which are numbered at first as they come."""
        numbers: dict[Columns, int] = {}
        layouts, gates = map(self._terms, self._layouts()), array("I")
        while batch := list(islice(layouts, LAYOUTS_IN_A_BATCH)):
            self._control.check()
            for terms in zip(*batch, strict=True):
                gates.extend(
                    numbers.setdefault(term[start : start + self._length], 1 + len(numbers))
                    for term in terms
                    for start in range(self.factors)
                )
                gates.extend([_FALSE] * self.factors * (LAYOUTS_IN_A_BATCH - len(batch)))
        offsets = self._offsets([_FALSE, *self._add_windows(list(map(self._turned, numbers)))])
        self.layout_gates.extend(map(offsets.__getitem__, gates))

    def _add_windows(self, windows: list[Columns]) -> list[int]:
        """Make the tiles, and return the signal of each window. The next tile reads many of the
        same pairs."""
        ordered = sorted(set(windows), key=lambda window: (window[-2::-1], window[-1]))
        signals = {window: signal for signal, window in enumerate(ordered, 1)}
        for _, alike in groupby(signals, lambda window: (window[:-1], window[-1].stack)):
            while tile := list(islice(alike, WINDOWS_IN_A_TILE)):
                self._add_tile(tile)
        return [signals[window] for window in windows]

    def _turned(self, window: Columns) -> Columns:
        """A window or its mirror image: that with more choices for its end, and no copy there."""

        def rank(each: Columns) -> tuple[int, int, Columns, Columns]:
            return each[-1].copy, -self._towers.heights.count(len(each[-1].stack)), each[1:-1], each

        return min(window, window[::-1], key=rank)

    def _add_tile(self, windows: list[Columns]) -> None:
        """The gates for windows that differ only in their last tower."""
        self._control.check()
        start, ends, lines = windows[0][:-1], [window[-1] for window in windows], []
        for rows in self._lines(tuple(column.stack for column in windows[0])):
            cells = list(zip(start, rows, strict=False))
            shared = [self._pair(first, second) for first, second in pairwise(cells)]
            lines.append(shared + [self._pair(cells[-1], (end, rows[-1])) for end in ends])
        shared_fault = reduce(self._either, sorted(map(self._fault, start)))
        for faults in ([shared_fault] * len(ends), list(map(self._fault, ends))):
            lines += [[_TRUE] * self.shared + faults] if any(faults) else []
        readers = sum(column.copy << column.slot for column in start) or 2**self.terms - 1
        self.tile_gates.extend([len(ends), len(lines), readers, *self._offsets(chain(*lines))])
        self.tiles += 1

    def _fault(self, column: Column) -> int:
        """The signal that rules out a tower on its stack, whatever stands beside it."""
        picky = [self._picky.index(column.stack)] if column.stack in self._picky else []
        numbers = picky + [len(self._picky)] * column.copy
        return reduce(self._either, [self._input(column, self._cells + n) for n in numbers], _FALSE)

    def _either(self, one: int, other: int) -> int:
        """The signal for one or the other."""
        return self._gate(one, _TRUE, other, _TRUE) if one and other else one or other

    def _pair(self, first: tuple[Column, int], second: tuple[Column, int]) -> int:
        """The signal for two cells, each a column and a row, having stones of one colour."""
        one, other = sorted([self._colours(*first), self._colours(*second)])
        if _TRUE in one:
            return other[one.index(_TRUE)]
        return self._gate(one[0], other[0], one[1], other[1])

    def _add_gate(self, *inputs: int) -> int:
        """A new signal, for the first two inputs or the last two."""
        self.pair_gates.extend(self._offsets(inputs))
        return self.first_pair + len(self.pair_gates) // len(inputs) - 1

    def _colours(self, column: Column, row: int) -> tuple[int, int]:
        """The signals for a cell having each colour."""
        if row < len(column.stack):
            return (_TRUE, _FALSE) if column.stack[row] == "0" else (_FALSE, _TRUE)
        first = self._input(column, 2 * (row - len(column.stack)))
        return first, first + 1


def _lines_across(rules: Rules, stacks: tuple[str, ...]) -> list[list[int]]:
    """The rows of each line across some stacks, unless these already give it both colours."""
    rows, in_a_row = rules.rows, rules.in_a_row
    lines = [
        [row + slope * step for step in range(in_a_row)]
        for row in range(rows if len(stacks) == in_a_row else 0)
        for slope in (-1, 0, 1)
        if 0 <= row + slope * (in_a_row - 1) < rows
    ]
    return [
        line
        for line in lines
        if not {"0", "1"} <= {stack[row : row + 1] for stack, row in zip(stacks, line, strict=True)}
    ]


def is_mirrored(towers: Towers) -> bool:
    """Whether the circuit tries just half of the layouts."""
    return towers.stacks == towers.stacks[::-1]


def count_gates(towers: Towers) -> int:
    """About how many inputs the gates have, without building them."""
    rules, alike = towers.rules, Counter(towers.heights)
    length, copies = min(rules.in_a_row, rules.cols), 1 + towers.won
    shapes = [towers.stacks[start : start + length] for start in range(rules.cols - length + 1)]
    layouts = math.prod(map(math.factorial, alike.values())) // (1 + is_mirrored(towers))
    gates = layouts * len(shapes) * (rules.cols if towers.won else 1)
    for shape in {min(tuple(each), tuple(each[::-1])) for each in shapes}:
        wanted = Counter(map(len, shape))
        windows = math.prod(math.perm(alike[height], wanted[height]) for height in wanted)
        windows = windows * (1 + length * towers.won) // (1 + (shape == shape[::-1]))
        lines = len(_lines_across(rules, shape)) + 2 * towers.won
        gates += windows * lines * length // 2
    return gates + 6 * rules.rows * (copies * rules.cols) ** 2
