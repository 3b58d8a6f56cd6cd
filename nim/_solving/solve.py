"""The winner under perfect play: proved, or refused."""

from dataclasses import dataclass

from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT, new_control
from gomoku_fast._runtime.checks import instance
from gomoku_fast._runtime.workers import Progress, reporter
from nim._engines.jobs import run_job
from nim._game.moves import Move
from nim._public_game import Game, private_copy
from nim._solving.choice import FORMULA, Oracle, best_move
from nim._solving.solver import Solver


@dataclass(frozen=True)
class Solution:
    """`winner` is 0 or 1. `best_move` wins, or resists best; it is None once the game is over."""

    winner: int
    first_player_wins: bool
    best_move: Move | None


def solve(
    game: Game,
    *,
    memory: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
) -> Solution:
    """Who wins under perfect play. It never guesses: over budget it raises BudgetExceeded."""
    instance("game", game, Game)
    report = reporter(progress)
    control = new_control(time_limit, memory)
    game = private_copy(game)
    if game._winner_by_formula() is not None:
        report(1.0)
        return _solution_by(FORMULA, game)
    solver = Solver(game)

    def job() -> Solution:
        solver.fill(control)
        return _solution_by(Oracle(solver.winner), game)

    return run_job(control, job, solver.sets, report)


def _solution_by(oracle: Oracle, game: Game) -> Solution:
    """The oracle's verdict on a private copy of a game."""
    winner = oracle.winner(game)
    return Solution(winner, winner == 0, None if game.is_over else best_move(game, oracle))
