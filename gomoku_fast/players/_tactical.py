"""The players that go by the shapes on the board, without search."""

from gomoku_fast._board import Board
from gomoku_fast._game.position import Position
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast.players._player import playable
from gomoku_fast.players._thinker import glance


class TacticalPlayer:
    """Wins when it can, blocks, makes threats and plays near the stones.

    A `seed` makes it repeatable.
    """

    _blur = 2  # how much chance may add to a move's appeal, in eighths of a log probability
    _wary = True

    def __init__(self, seed: int | None = None) -> None:
        self._seed = native_seed(seed)

    def choose(self, board: Board | Position) -> tuple[int, int]:
        """The (row, col) that does most for its own lines and against the opponent's."""
        return glance(playable(board), self._seed, self._blur, self._wary)


class Beginner(TacticalPlayer):
    """Completes a line and blocks one, but often overlooks anything less obvious."""

    _blur = 120
    _wary = False
