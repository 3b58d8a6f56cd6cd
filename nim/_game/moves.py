"""The two kinds of move."""

from dataclasses import dataclass
from typing import TypeAlias

from gomoku_fast._runtime.checks import brief, whole_number
from gomoku_fast._runtime.errors import WrongType

MOST = 3
"""The most stones in one move of the exercise's game."""


@dataclass(frozen=True)
class Take:
    """Take `stones` from a pile. Piles count from 0."""

    pile: int
    stones: int


@dataclass(frozen=True)
class Add:
    """Add `stones` to a pile, in place of taking. Piles count from 0."""

    pile: int
    stones: int


Move: TypeAlias = Take | Add


def as_move(pile: int, change: int) -> Move:
    """The move that changes the size of a pile by so much."""
    return Add(pile, change) if change > 0 else Take(pile, -change)


def move_fields(move: object) -> tuple[int, int, bool]:
    """A caller's move as plain values: the pile, the stones, and whether they are added."""
    if not isinstance(move, Take | Add):
        raise WrongType(f"a move must be a Take or an Add, not {brief(move)}")
    pile, stones = whole_number("pile", move.pile), whole_number("stones", move.stones)
    return pile, stones, isinstance(move, Add)
