"""What all players have in common."""

from typing import Protocol, runtime_checkable

from gomoku_fast._board import Board
from gomoku_fast._runtime.checks import instance
from gomoku_fast._runtime.errors import IllegalMove


@runtime_checkable
class Player(Protocol):
    """Anything that can choose a move."""

    def choose(self, board: Board, /) -> tuple[int, int]:
        """A legal (row, col) for the side to move. The board is left as it was."""
        ...


def check_playable(board: Board) -> None:
    """Refuse anything but a board on which there is a move to choose."""
    instance("board", board, Board)
    if board.is_over:
        raise IllegalMove("the game is over")
