"""Gomoku for reinforcement learning: one game for PettingZoo, or many. It needs the extra `rl`."""

import numpy
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from gomoku_fast._board import Board, own_board
from gomoku_fast._game.position import Position
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import new_control
from gomoku_fast._runtime.checks import whole_number
from gomoku_fast._runtime.environment import TwoPlayerEnv
from gomoku_fast._runtime.errors import IllegalMove, WrongType
from gomoku_fast._runtime.pickles import unpack_state
from gomoku_fast._statistics.monte_carlo import GameBlocks

__all__ = ["Batch", "GomokuEnv"]

_Bytes = NDArray[numpy.int8]
_Step = tuple[_Bytes, _Bytes, NDArray[numpy.float32], NDArray[numpy.bool_]]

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


class Batch:
    """`size` games from `board`, which all make a move in one call.

    Actions, observations and masks are as GomokuEnv's for the mover, with a first axis.
    """

    def __init__(self, board: Board | Position, size: int) -> None:
        start, self._size = own_board(board), whole_number("size", size, 1, 2**31)
        self._start, self._games = start.position, GameBlocks(start, self._size, new_control())
        self._games.reset()

    def __len__(self) -> int:
        return self._size

    def reset(self) -> tuple[_Bytes, _Bytes]:
        """Start all games again: (seen, mask)."""
        self._games.reset()
        return self._step(None)[:2]

    def step(self, actions: ArrayLike) -> _Step:
        """Make a move in each game: (seen, mask, the mover's reward, done).

        A finished game starts again. One illegal action raises IllegalMove, and no game changes.
        """
        given = numpy.asarray(actions)
        if given.shape != (self._size,) or given.dtype.kind not in "iu":
            wanted, found = f"{self._size} whole numbers", f"{given.dtype} of shape {given.shape}"
            raise WrongType(f"actions must be {wanted}, not {found}")
        return self._step(numpy.ascontiguousarray(given, numpy.int64))

    def positions(self) -> list[Position]:
        """The position of each game."""
        found = []
        for seen, turn in zip(self._step(None)[0], self._games.turns(), strict=True):
            black, white = (zip(*seen[..., n].nonzero(), strict=True) for n in (turn, 1 - turn))
            found.append(Position(self._start.rules, black, white, list(Stone)[turn]))
        return found

    def _step(self, actions: NDArray[numpy.int64] | None) -> _Step:
        """Make any actions. The arrays are new, so the caller may keep them."""
        size, rows, cols = self._size, self._start.rules.rows, self._start.rules.cols
        seen = numpy.empty((size, rows, cols, 2), numpy.int8)
        mask = numpy.empty((size, cols if self._start.rules.gravity else rows * cols), numpy.int8)
        reward, done = numpy.empty(size, numpy.float32), numpy.empty(size, bool)
        game = self._games.step(actions, seen.ravel(), mask.ravel(), reward, done)
        if actions is not None and game is not None:
            raise IllegalMove(f"action {actions[game]} is not legal in game {game}")
        return seen, mask, reward, done

    def __getstate__(self) -> tuple[object, ...]:
        return 1, self._start, self.positions()

    def __setstate__(self, state: object) -> None:
        start, positions = unpack_state(state, "Batch", 1, 2)
        Batch.__init__(self, start, len(positions))
        for number, position in enumerate(positions):
            self._games.resume(number, own_board(position))
