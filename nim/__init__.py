"""NIM with all its extensions: play it, solve it and count its games."""

from gomoku_fast._runtime.errors import BudgetExceeded, IllegalMove, MoveError, UnreadableMove
from nim._core.moves import Add, Take
from nim._core.position import Position, Rules
from nim._doctor import Advice, DrNim, advise
from nim._game import Game
from nim._solving import Solution, solve

__all__ = [
    "Add",
    "Advice",
    "BudgetExceeded",
    "DrNim",
    "Game",
    "IllegalMove",
    "MoveError",
    "Position",
    "Rules",
    "Solution",
    "Take",
    "UnreadableMove",
    "advise",
    "solve",
]
