"""Computer players. A player is any object with `choose(board) -> (row, col)`."""

from gomoku_fast.players._names import STRENGTHS, make_player
from gomoku_fast.players._perfect import PerfectPlayer
from gomoku_fast.players._player import Player
from gomoku_fast.players._random import RandomPlayer
from gomoku_fast.players._search import Advice, SearchPlayer
from gomoku_fast.players._tactical import TacticalPlayer

__all__ = [
    "STRENGTHS",
    "Advice",
    "PerfectPlayer",
    "Player",
    "RandomPlayer",
    "SearchPlayer",
    "TacticalPlayer",
    "make_player",
]
