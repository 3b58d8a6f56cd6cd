"""The reflections and rotations of a board that keep its rules."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from gomoku_fast._game.notation import Cell
from gomoku_fast._game.rules import Rules

if TYPE_CHECKING:
    from gomoku_fast._game.position import Position


class Symmetry(NamedTuple):
    """Exchanges left and right, then top and bottom, and then rows and columns, or does not."""

    mirrors: bool
    flips: bool
    transposes: bool

    def image(self, cell: Cell, rules: Rules) -> Cell:
        """Where a cell goes."""
        row = rules.rows - 1 - cell[0] if self.flips else cell[0]
        col = rules.cols - 1 - cell[1] if self.mirrors else cell[1]
        return (col, row) if self.transposes else (row, col)

    def images(self, cells: Iterable[Cell], rules: Rules) -> frozenset[Cell]:
        """Where some cells go."""
        return frozenset(self.image(cell, rules) for cell in cells)


MIRROR = Symmetry(True, False, False)
QUARTER_TURNS = (  # none, one, two and three, clockwise
    Symmetry(False, False, False),
    Symmetry(True, False, True),
    Symmetry(True, True, False),
    Symmetry(False, True, True),
)


def symmetries(rules: Rules) -> list[Symmetry]:
    """Those of the empty board, with the one that changes nothing first."""
    flips = [False] if rules.gravity else [False, True]
    transposes = flips if rules.rows == rules.cols else [False]
    return [Symmetry(*each) for each in product([False, True], flips, transposes)]


def symmetries_of(position: Position, ignored: frozenset[Cell] = frozenset()) -> list[Symmetry]:
    """Those that keep every stone of a position, except those on the `ignored` cells."""
    rules, sides = position.rules, (position.black - ignored, position.white - ignored)
    return [each for each in symmetries(rules) if all(each.images(s, rules) == s for s in sides)]
