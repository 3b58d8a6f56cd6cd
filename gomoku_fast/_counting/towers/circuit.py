"""The test for lines across columns, as a circuit that tries every layout of a bag."""

import math
from array import array
from collections.abc import Iterable, Sequence
from itertools import pairwise, permutations
from typing import NamedTuple, TypeVar

from gomoku_fast._counting.towers.layouts import SIGNAL_BYTES
from gomoku_fast._game.rules import Rules
from gomoku_fast._runtime.control import Control

T = TypeVar("T")

INPUT_BYTES = array("I").itemsize


class Stage(NamedTuple):
    """Each result is an "or" of terms, and each term an "and" of results of the stage before."""

    size: int
    terms: int
    factors: int
    inputs: "array[int]"  # for every factor, where it lies, in bytes


class Circuit:
    """It finds the pairs of equal stones, then the windows with a line, then such layouts.

    A window is `in_a_row` towers side by side. Of two mirror images, one window or layout is tried.
    """

    def __init__(self, control: Control, rules: Rules) -> None:
        self._control = control
        self.rows, self.cols, self._length = rules.rows, rules.cols, rules.in_a_row
        layouts = [each for each in permutations(range(self.cols)) if each < each[::-1]]
        by_layout, windows = _stage(map(self._windows, layouts))
        by_window, pairs = _stage(map(self._lines, windows))
        stones = [self._stones(colour, pair) for pair in pairs for colour in (0, 1)]
        inputs = array("I", [SIGNAL_BYTES * stone for each in stones for stone in each])
        self.stages = (Stage(len(pairs), 2, 2, inputs), by_window, by_layout)

    def _windows(self, layout: tuple[int, ...]) -> list[list[tuple[int, ...]]]:
        """The windows of a layout, each as a term of its own."""
        starts = range(self.cols - self._length + 1)
        windows = (layout[start : start + self._length] for start in starts)
        return [[min(window, window[::-1])] for window in windows]

    def _lines(self, window: tuple[int, ...]) -> list[list[frozenset[int]]]:
        """The lines across a window, each as its pairs of neighbouring cells."""
        self._control.check()
        lines = [
            [tower * self.rows + row + slope * step for step, tower in enumerate(window)]
            for row in range(self.rows)
            for slope in (-1, 0, 1)
            if 0 <= row + slope * (self._length - 1) < self.rows
        ]
        return [list(map(frozenset, pairwise(line))) for line in lines]

    @staticmethod
    def _stones(colour: int, cells: Iterable[int]) -> list[int]:
        """The first inputs that say whether these cells have a colour."""
        return [2 * cell + colour for cell in cells]


def count_gates(rules: Rules) -> int:
    """About how many inputs and results the circuit has, without building it."""
    windows = math.perm(rules.cols, rules.in_a_row) // 2
    lines = rules.rows + 2 * max(0, rules.rows - rules.in_a_row + 1)
    by_layout = math.factorial(rules.cols) // 2 * max(1, rules.cols - rules.in_a_row + 2)
    return by_layout + windows * lines * (rules.in_a_row - 1) + 7 * rules.rows * rules.cols**2


def _stage(results: Iterable[Sequence[Sequence[T]]]) -> tuple[Stage, list[T]]:
    """The stage with these terms for each result, and the factors that it needs, in order."""
    numbers: dict[T, int] = {}
    inputs, size, terms = array("I"), 0, 0
    for result in results:
        size, terms = size + 1, len(result)
        inputs.extend(
            SIGNAL_BYTES * numbers.setdefault(factor, len(numbers))
            for term in result
            for factor in term
        )
    return Stage(size, terms, len(inputs) // max(1, size * terms), inputs), list(numbers)
