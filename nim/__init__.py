"""NIM with all its extensions: play it, solve it and count its games."""

from gomoku_fast import _moved
from gomoku_fast._runtime.errors import BudgetExceeded, IllegalMove, MoveError, UnreadableMove
from nim._doctor.advice import Advice, DrNim, advise
from nim._game.moves import Add, Take
from nim._game.position import Position, Rules
from nim._public_game import Game
from nim._solving.solve import Solution, solve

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

_moved.keep_nim_loadable({name: globals()[name] for name in __all__})
