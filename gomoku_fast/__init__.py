"""Gomoku on any board: play it, and count its games exactly."""

from gomoku_fast._board import Board
from gomoku_fast._core.errors import (
    BudgetExceeded,
    IllegalMove,
    MoveError,
    OutsideFailure,
    UnreadableMove,
)
from gomoku_fast._core.stone import Stone
from gomoku_fast._move_stack import MoveStack

__version__ = "1.0.0"

__all__ = [
    "Board",
    "BudgetExceeded",
    "IllegalMove",
    "MoveError",
    "MoveStack",
    "OutsideFailure",
    "Stone",
    "UnreadableMove",
]
