"""Cuts a problem into slices, by fixing the colours of a few cells in every way."""

from collections import Counter
from itertools import product
from typing import TypeAlias

from gomoku_fast._counting.sweep.orders import spans
from gomoku_fast._counting.sweep.outlines import Outline
from gomoku_fast._counting.sweep.problem import MOVER, NOBODY, OPPONENT, Problem

Slice: TypeAlias = tuple[int, ...]
"""For each fixed cell, 3 * its number + its colour. The empty slice is the whole problem."""

MOST_FIXED = 9  # cells

_SWAPPED = (NOBODY, OPPONENT, MOVER)


def cells_to_fix(problem: Problem, outline: Outline) -> list[int]:
    """The cells with the most lines, above all in the widest layer, each next to its images."""
    lines = Counter(cell for line in problem.lines for cell in line)
    worth = {
        cell: lines[cell] * (2 if outline.widest_place in span else 1)
        for cell, span in spans(outline.order).items()
    }
    cells: dict[int, None] = {}
    for cell in sorted(worth, key=lambda cell: (-worth[cell], cell)):
        cells |= dict.fromkeys([cell, *(symmetry[cell] for symmetry in problem.symmetries)])
    return list(cells)[:MOST_FIXED]


def slices_of(problem: Problem, cells: list[int]) -> dict[Slice, tuple[int, int]]:
    """The different slices, the largest first, each with how many it stands for: as it is, and
    with the colours exchanged."""
    if not cells:
        return {(): (1, 0)}
    images = ([symmetry[cell] for cell in cells] for symmetry in problem.symmetries)
    moves = [[cells.index(cell) for cell in image] for image in images if {*image} == {*cells}]
    slices, seen, is_even = {}, set(), problem.is_even
    for colours in sorted(product((MOVER, OPPONENT, NOBODY), repeat=len(cells)), key=_lines_lost):
        if colours not in seen:
            same = {colours, *(tuple(colours[place] for place in move) for move in moves)}
            swapped = {tuple(_SWAPPED[colour] for colour in each) for each in same if is_even}
            seen |= same | swapped
            name = tuple(3 * cell + colour for cell, colour in zip(cells, colours, strict=True))
            slices[name] = len(same), len(swapped - same)
    return slices


def _lines_lost(colours: tuple[int, ...]) -> tuple[int, int]:
    """An empty cell ends the lines of both colours, and a mixture ends more than one colour."""
    return colours.count(NOBODY), min(colours.count(MOVER), colours.count(OPPONENT))


def sliced(problem: Problem, name: Slice) -> Problem | None:
    """One slice; None if its fixed cells make a line."""
    return problem.with_fixed(dict(divmod(number, 3) for number in name))


def largest_slice(problem: Problem, cells: list[int]) -> Slice:
    """The first slice at these cells that has a plan."""
    return next(name for name in slices_of(problem, cells) if sliced(problem, name))
