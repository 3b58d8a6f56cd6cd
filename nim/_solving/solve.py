"""The winner under perfect play: proved, or refused."""

import threading
from dataclasses import dataclass
from functools import lru_cache

from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT, new_control
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter
from nim._common.jobs import run_job
from nim._game.moves import Move
from nim._game.position import Position, Rules
from nim._game.state import GameState
from nim._public_game import Game, private_copy
from nim._solving.formula import by_formula
from nim._solving.solver import Solver

_MOST_EFFORT = 500_000  # a few milliseconds, which need no thread, budget or progress
_MOST_PILES, _LARGEST_PILE = 16, 1 << 15
_TABLES_KEPT = 64

_lock = threading.RLock()  # a solver serves one thread at a time


@dataclass(frozen=True)
class Solution(Tabular):
    """`winner` is 0 or 1. `best_move` wins, or resists best; it is None once the game is over."""

    winner: int
    first_player_wins: bool
    best_move: Move | None


def solve(
    game: Game | Position,
    *,
    memory: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
) -> Solution:
    """Who wins under perfect play. It never guesses: over budget it raises BudgetExceeded."""
    game, report = private_copy(game), reporter(progress)
    new_control(time_limit, memory, instant=True)  # refuses a bad budget, even where none is needed
    if not game._extensions_matter():
        winner, move = by_formula(game)
    elif memory is None and (found := by_small_table(game)):
        winner, move = found
    else:
        winner, move = _by_own_table(game, new_control(time_limit, memory), report)
    report(1.0)
    return Solution(winner, winner == 0, move)


def _by_own_table(game: Game, control: Control, report: Progress) -> tuple[int, Move]:
    """The winner and the best move, from a table that is charged to `control`."""
    solver = Solver(game)

    def job() -> tuple[int, Move]:
        solver.fill(control)
        return by_table(game, solver)

    return run_job(control, job, solver.sets, report)


def by_small_table(game: GameState) -> tuple[int, Move] | None:
    """The winner and best move of a small unfinished game, from a table that thousands share."""
    piles = game.piles
    if len(piles) > _MOST_PILES or max(piles) > _LARGEST_PILE:
        return None
    bounds = sorted((1 << max(size, 7).bit_length()) - 1 for size in piles)  # 7, 15, 31, ...
    with _lock:
        solver = _table(tuple(bounds), game.rules)
        return None if solver is None else by_table(game, solver)


def by_table(game: GameState, solver: Solver) -> tuple[int, Move]:
    """The winner and the best move of an unfinished game that `solver` covers."""
    return solver.winner(game), solver.best_move(game)


def _new_table(bounds: tuple[int, ...], rules: Rules) -> Solver | None:
    """The filled table for all piles within `bounds`, or None if that is too much work."""
    solver = Solver(Game(bounds, rules))
    if solver.effort > _MOST_EFFORT:
        return None
    solver.fill(Control())
    return solver


_table = lru_cache(_TABLES_KEPT)(_new_table)
