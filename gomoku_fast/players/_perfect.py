"""The player that never gives away a result."""

from typing import Any

from gomoku_fast._board import Board
from gomoku_fast._engine.book import look_up
from gomoku_fast._engine.deliberation import is_small
from gomoku_fast._engine.engine import Engine
from gomoku_fast._engine.evaluation import Limit
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position, private_board
from gomoku_fast._game.rules import rules_in_words
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast.players._player import best_move

_PATIENT_SECONDS = 60.0  # for a proof on a small board
_HASTY_SECONDS = 1.0  # on any other
_CHOOSING = Limit(nodes=2_000_000)  # among the moves that keep the result


class PerfectPlayer:
    """Plays only moves that are proved to keep the best result, or raises BudgetExceeded.

    The same board and `seed` always give the same move.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._seed = native_seed(seed)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_thinker" in state:  # in the pickles of 1.1.0
            self._seed = vars(self).pop("_thinker").__getstate__()[3]

    def choose(self, board: Board | Position) -> tuple[int, int]:
        """A (row, col) that wins if any does, and otherwise draws if any does."""
        engine, own = Engine(seed=self._seed), private_board(board)
        check_solvable(own, engine)
        return best_move(engine.analyse(own, _CHOOSING, top=1, prove=False))


def check_solvable(board: LinkedBoard, engine: Engine) -> None:
    """Let an engine prove a private board, or refuse it as the perfect player does."""
    try:
        if not (board.is_over or look_up(board)):
            engine.solve(board, time_limit=_PATIENT_SECONDS if is_small(board) else _HASTY_SECONDS)
    except BudgetExceeded:
        raise BudgetExceeded(
            tr(
                "the perfect player cannot solve this game ({rules}); choose a smaller board such "
                "as connect-four, or play against expert",
                rules=rules_in_words(board.rules),
            )
        ) from None
