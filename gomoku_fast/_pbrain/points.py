"""Positions as the protocol changes them. A point is x,y from 0, with 0,0 top left.

The protocol knows owners, not colours, and may name the rule after the stones. So these positions
give the engine the black stones, under rules that no line can win; `board_for` makes the real one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from gomoku_fast._common.packed import LARGEST_SIDE
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import Position, private_board
from gomoku_fast._game.rules import Rules
from gomoku_fast._game.stone import Stone

OWN, OPPONENT = 1, 2
IN_A_ROW = 5


def empty_position(width: int, height: int) -> Position:
    """A board without stones, of a size that the engine can play on."""
    if min(width, height) < 1 or not IN_A_ROW <= max(width, height) <= LARGEST_SIDE:
        raise ValueError(
            f"size {width}x{height} is not supported: "
            f"the longer side must be {IN_A_ROW} to {LARGEST_SIDE}, the other at least 1"
        )
    return Position(Rules(height, width, LARGEST_SIDE + 1))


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


def sides_exchanged(position: Position) -> Position:
    """The position with each stone, and the turn, given to the other owner."""
    return Position(position.rules, position.white, position.black, position.turn.opponent)


def board_for(position: Position, rule: str) -> LinkedBoard:
    """The real board. The side to move is White if it has fewer stones, and otherwise Black."""
    mover = position if position.turn is Stone.BLACK else sides_exchanged(position)
    real = mover if len(mover.black) >= len(mover.white) else sides_exchanged(mover)
    return private_board(replace(real, rules=replace(real.rules, in_a_row=IN_A_ROW, rule=rule)))
