"""Tables that all small positions share, so that solving thousands of them takes no time."""

import threading
from functools import lru_cache

from gomoku_fast._runtime.control import Control
from nim._game.moves import Move
from nim._game.position import Rules
from nim._game.state import GameState
from nim._public_game import Game
from nim._solving.choice import best_move
from nim._solving.solver import Solver

_MOST_EFFORT = 500_000  # a few milliseconds, which need no thread, budget or progress
_MOST_PILES, _LARGEST_PILE = 16, 1 << 15
_TABLES_KEPT = 64

_lock = threading.RLock()  # a solver serves one thread at a time


def by_small_table(game: GameState) -> tuple[int, Move] | None:
    """The winner and the best move of an unfinished game, or None if it is not small."""
    piles = game.piles
    if len(piles) > _MOST_PILES or max(piles) > _LARGEST_PILE:
        return None
    bounds = sorted((1 << max(size, 7).bit_length()) - 1 for size in piles)  # 7, 15, 31, ...
    with _lock:
        solver = _table(tuple(bounds), game.rules)
        return None if solver is None else by_table(game, solver)


def by_table(game: GameState, solver: Solver) -> tuple[int, Move]:
    """The winner and the best move of an unfinished game that `solver` covers."""
    return solver.winner(game), best_move(game, solver.winner)


def _new_table(bounds: tuple[int, ...], rules: Rules) -> Solver | None:
    """The filled table for all piles within `bounds`, or None if that is too much work."""
    solver = Solver(Game(bounds, rules))
    if solver.effort > _MOST_EFFORT:
        return None
    solver.fill(Control())
    return solver


_table = lru_cache(_TABLES_KEPT)(_new_table)
