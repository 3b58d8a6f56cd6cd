"""The player that never gives away a result."""

from typing import Any

from gomoku_fast._board import Board
from gomoku_fast._engine.book import look_up
from gomoku_fast._engine.deliberation import is_small
from gomoku_fast._engine.engine import Engine
from gomoku_fast._engine.evaluation import Limit
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position, private_board
from gomoku_fast._game.rules import READY_BOARDS, Rules, rules_in_words
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast.players._player import best_move

_PATIENT_SECONDS = 60.0  # for a proof on a small board, or where the book of Gomoku ends
_HASTY_SECONDS = 1.0  # on any other
_CHOOSING = Limit(nodes=2_000_000)  # among the moves that keep the result
_GLANCING = Limit(nodes=100_000)  # the same on a larger board, where only a quicker win can show
_GOMOKU, _FIRST_MOVE = Rules(**READY_BOARDS["gomoku"]), (7, 7)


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
        if not look_up(own):
            _prove(own, engine)
        limit = _CHOOSING if is_small(own) else _GLANCING
        return best_move(engine.analyse(own, limit, top=1, prove=False))


def check_solvable(board: LinkedBoard, is_black_only: bool) -> None:
    """Refuse a private board as the perfect player would, who may be playing White too."""
    if board.rules == _GOMOKU and is_black_only and board.turn is Stone.WHITE and board.moves:
        board.undo()  # one move of Black's is easier to prove than all of White's
    if not ((is_black_only or board.rules != _GOMOKU) and look_up(board)):
        _prove(board, Engine(), is_black_only)


def _prove(board: LinkedBoard, engine: Engine, is_black: bool = True) -> None:
    """Let an engine prove a private board, or say why the perfect player cannot play."""
    is_black = is_black and board.turn is Stone.BLACK
    is_likely = is_black and board.rules == _GOMOKU and board[_FIRST_MOVE] is Stone.BLACK
    try:
        if not board.is_over:
            is_patient = is_likely or is_small(board)
            engine.solve(board, time_limit=_PATIENT_SECONDS if is_patient else _HASTY_SECONDS)
    except BudgetExceeded:
        raise BudgetExceeded(
            tr(
                "the perfect player cannot solve this game ({rules}); choose connect-four, let it "
                "play Black in gomoku, or play against expert",
                rules=rules_in_words(board.rules),
            )
        ) from None
