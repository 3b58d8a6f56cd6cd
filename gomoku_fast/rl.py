"""Gomoku as a PettingZoo environment, for reinforcement learning. It needs the extra `rl`."""

import numpy
from gymnasium.spaces import Box
from numpy.typing import NDArray

from gomoku_fast._board import Board, own_board
from gomoku_fast._game.position import Position
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.environment import TwoPlayerEnv

__all__ = ["GomokuEnv"]

_PLAYERS = {Stone.BLACK: 0, Stone.WHITE: 1}
_SIDES = numpy.array([[1, -1], [-1, 1]], numpy.int8)  # for each player: own stones, and the other's


class GomokuEnv(TwoPlayerEnv):
    """Games from `start`, by default the empty 15x15 board. `player_0` is Black.

    An action is row * cols + col, or under gravity a column. `board` is the game in progress.
    """

    def __init__(
        self, start: Board | Position | None = None, render_mode: str | None = None
    ) -> None:
        self._start = board = Board() if start is None else own_board(start)
        if board.is_over:
            raise ValueError("an environment cannot start from a game that is over")
        actions = board.cols if board.gravity else board.rows * board.cols
        view = Box(0, 1, (board.rows, board.cols, 2), numpy.int8)
        super().__init__("gomoku_v0", view, actions, render_mode)

    def _restart(self) -> None:
        """Go back to the start position."""
        self.board = self._start.copy()

    def _play(self, action: int) -> None:
        """Play a column, or a cell by its number."""
        self.board.play(action if self.board.gravity else divmod(action, self.board.cols))

    def _status(self) -> tuple[int, bool, int | None]:
        """The turn, the end and the winner, with Black as player 0."""
        board = self.board
        return _PLAYERS[board.turn], board.is_over, board.winner and _PLAYERS[board.winner]

    def _view(self, player: int) -> NDArray[numpy.int8]:
        """[row, col, 0] marks the player's own stones, and [row, col, 1] the opponent's."""
        stones = numpy.asarray(self.board)[:, :, None]
        return numpy.asarray(stones == _SIDES[player], numpy.int8)

    def _mask(self) -> NDArray[numpy.int8]:
        """The open columns, or the empty cells."""
        legal = self.board.legal_mask()
        return (legal.any(axis=0) if self.board.gravity else legal).ravel().view(numpy.int8)

    def _drawing(self) -> str:
        """The board as text."""
        return str(self.board)
