"""Positions as the protocol changes them. A point is x,y from 0, with 0,0 top left.

The engine has the black stones, and is always to move: the rules are the same for both sides.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from gomoku_fast._engines.packed import LARGEST_SIDE
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import Position
from gomoku_fast._game.rules import Rules

OWN, OPPONENT = 1, 2
IN_A_ROW = 5


def empty_position(width: int, height: int) -> Position:
    """A board without stones, of a size that the engine can play on."""
    if min(width, height) < 1 or not IN_A_ROW <= max(width, height) <= LARGEST_SIDE:
        raise ValueError(
            f"size {width}x{height} is not supported: "
            f"the longer side must be {IN_A_ROW} to {LARGEST_SIDE}, the other at least 1"
        )
    return Position(Rules(height, width, IN_A_ROW))


def with_stones(position: Position, stones: Iterable[Sequence[int]]) -> Position:
    """The position with each (x, y, owner) on an empty point."""
    rules, cells = position.rules, {OWN: set(position.black), OPPONENT: set(position.white)}
    for x, y, owner in stones:
        cell = rules.rows - 1 - y, x
        if not (0 <= x < rules.cols and 0 <= y < rules.rows):
            raise ValueError(f"{x},{y} is off the {rules.cols}x{rules.rows} board")
        if cell in cells[OWN] or cell in cells[OPPONENT]:
            raise ValueError(f"{x},{y} is already occupied")
        if owner not in cells:
            raise ValueError(f"the stone on {x},{y} must be 1 (the engine's) or 2, not {owner}")
        cells[owner].add(cell)
    return replace(position, black=frozenset(cells[OWN]), white=frozenset(cells[OPPONENT]))


def without_stone(position: Position, x: int, y: int) -> Position:
    """The position with one stone taken away."""
    if (cell := (position.rules.rows - 1 - y, x)) not in position.stones:
        raise ValueError(f"there is no stone on {x},{y}")
    return replace(position, black=position.black - {cell}, white=position.white - {cell})


def point_of(position: Position, cell: Cell) -> tuple[int, int]:
    """The x,y of a (row, col)."""
    return cell[1], position.rules.rows - 1 - cell[0]
