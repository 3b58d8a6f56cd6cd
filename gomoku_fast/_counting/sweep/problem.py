"""What the sweep counts: the ways to colour some cells so that no line has its colour."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TypeAlias

from gomoku_fast._counting.lines import Line, Lines
from gomoku_fast._game.notation import Cell

NOBODY, MOVER, OPPONENT = 0, 1, 2  # the colours of a cell; those of a line are added up
BOTH = MOVER + OPPONENT

Symmetry: TypeAlias = list[int]  # the image of each cell


@dataclass(frozen=True)
class Problem:
    """No line holds another of its colour, and none has a cell whose colour is fixed."""

    cells: list[Cell]
    lines: dict[Line, int]  # each with the colours that it must not have
    fixed: tuple[int, ...] = (0, 0, 0)  # how many cells, for each colour

    @classmethod
    def of(cls, lines: Lines, fixed: tuple[int, ...] = (0, 0, 0)) -> Problem:
        """The problem of avoiding both players' lines."""
        colours = dict.fromkeys(_minimal(lines.mover), MOVER)
        for line in _minimal(lines.opponent):
            colours[line] = colours.get(line, NOBODY) + OPPONENT
        return cls(lines.cells, colours, fixed)

    def lines_for(self, colour: int) -> list[Line]:
        """The lines of one colour."""
        return [line for line, colours in self.lines.items() if colours & colour]

    def with_fixed(self, colours: dict[int, int]) -> Problem | None:
        """What is left when some more cells get these colours; None if that makes a line."""
        if not colours:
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
        return Problem.of(Lines(self.cells, mover, opponent), fixed)

    @property
    def is_even(self) -> bool:
        """Whether exchanging the colours changes nothing."""
        return self.fixed[MOVER] == self.fixed[OPPONENT] and set(self.lines.values()) == {BOTH}

    @property
    def is_regular(self) -> bool:
        """Whether it has the symmetries of a rectangle, as an empty board has."""
        return len(self.symmetries) >= 3

    @cached_property
    def symmetries(self) -> list[Symmetry]:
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


def views(cells: list[Cell]) -> Iterator[list[Cell]]:
    """The cells as seen from each corner of the box around them, and with the axes exchanged."""
    rows, cols = zip(*cells, strict=True)
    for row_edge, col_edge in product((min(rows), max(rows)), (min(cols), max(cols))):
        view = [(abs(row - row_edge), abs(col - col_edge)) for row, col in cells]
        yield view
        yield [(col, row) for row, col in view]


def moved(line: Line, symmetry: Symmetry) -> Line:
    """The image of some cells."""
    return tuple(sorted([symmetry[cell] for cell in line]))


def _minimal(lines: list[Line]) -> list[Line]:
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
