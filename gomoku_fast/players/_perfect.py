"""The player that never gives away a result."""

import math

from gomoku_fast._board import Board
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position
from gomoku_fast._game.rules import rules_in_words
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast._solving.solver import Proof
from gomoku_fast.players._adviser import Adviser, Allowance
from gomoku_fast.players._player import playable
from gomoku_fast.players._reach import is_small
from gomoku_fast.players._thinker import Thinker

_PATIENT_SECONDS = 60.0  # for a proof on a small board
_HASTY_SECONDS = 1.0  # on any other
_CHOOSING_NODES = 2_000_000  # among the moves that keep the result


class PerfectPlayer:
    """Plays only moves that are proved to keep the best result, or raises BudgetExceeded.

    The same board and `seed` always give the same move.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._thinker = Thinker(native_seed(seed))

    def choose(self, board: Board | Position) -> tuple[int, int]:
        """A (row, col) that wins if any does, and otherwise draws if any does."""
        own = playable(board)
        adviser = Adviser(own, self._thinker, book=True)
        return adviser.best_move(own, _proof(adviser, own), Allowance(math.inf, _CHOOSING_NODES))


def check_solvable(board: LinkedBoard) -> None:
    """Refuse a game before it starts, if the perfect player would refuse its first position."""
    if not board.is_over:
        _proof(Adviser(board, Thinker(0), book=True), board)


def _proof(adviser: Adviser, board: LinkedBoard) -> Proof:
    """The proof of a position, or a refusal."""
    proof = adviser.prove(board, Allowance(_PATIENT_SECONDS if is_small(board) else _HASTY_SECONDS))
    if proof is None:
        raise BudgetExceeded(
            tr(
                "the perfect player cannot solve this game ({rules}); choose a smaller board such "
                "as connect-four, or play against expert",
                rules=rules_in_words(board.rules),
            )
        )
    return proof
