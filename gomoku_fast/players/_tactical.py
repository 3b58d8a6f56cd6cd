"""The players that go by the shapes on the board, without search."""

from gomoku_fast._board import Board
from gomoku_fast._engine.evaluation import Candidate, Evaluation
from gomoku_fast._engine.oversize import evaluate_in_part, is_oversize
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position
from gomoku_fast._patterns.tables import pattern_position
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.control import Control
from gomoku_fast.players._player import best_move, playable


class TacticalPlayer:
    """Wins when it can, blocks, makes threats and plays near the stones.

    A `seed` makes it repeatable.
    """

    _noise = 2  # how much chance may add to a move's policy, in eighths of a log probability
    _wary = True

    def __init__(self, seed: int | None = None) -> None:
        self._seed = None if seed is None else native_seed(seed)

    def choose(self, board: Board | Position) -> tuple[int, int]:
        """The (row, col) that does most for its own lines and against the opponent's."""
        own = playable(board)
        return best_move(evaluate_in_part(own, self._pick) if is_oversize(own) else self._pick(own))

    def _pick(self, board: LinkedBoard) -> Evaluation:
        """The move on a board that can be packed."""
        seed = native_seed(None) if self._seed is None else self._seed
        position = pattern_position(Control(), board, seed, shapes_only=True)
        move = position.policy_move(seed, self._noise, self._wary)
        return Evaluation((Candidate(move, 0, None, None, (move,)),), 0, 0, None)


class Beginner(TacticalPlayer):
    """Completes a line and blocks one, but often overlooks anything less obvious."""

    _noise = 120
    _wary = False
