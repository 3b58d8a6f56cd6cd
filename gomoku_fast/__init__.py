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
from gomoku_fast._records.loading import load
from gomoku_fast._records.record import RecordError
from gomoku_fast._records.saving import save
from gomoku_fast._solving.solve import Solution, solve

__version__ = "1.0.0"

__all__ = [
    "Board",
    "BudgetExceeded",
    "IllegalMove",
    "MoveError",
    "MoveStack",
    "OutsideFailure",
    "RecordError",
    "Solution",
    "Stone",
    "UnreadableMove",
    "load",
    "save",
    "solve",
]
