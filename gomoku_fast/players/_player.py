"""What all players have in common."""

from typing import Protocol, runtime_checkable

from gomoku_fast._board import Board
from gomoku_fast._engine.evaluation import Evaluation
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position, private_board
from gomoku_fast._runtime.errors import IllegalMove
from gomoku_fast._runtime.language import tr


@runtime_checkable
class Player(Protocol):
    """Anything that can choose a move."""

    def choose(self, board: Board, /) -> tuple[int, int]:
        """A legal (row, col) for the side to move. The board is left as it was."""
        ...


def playable(board: Board | Position) -> LinkedBoard:
    """The board to choose a move on; refuses a game that is over."""
    board_to_read = board if type(board) is Board else private_board(board)
    if board_to_read.is_over:
        raise IllegalMove(tr("the game is over"))
    return board_to_read


def best_move(found: Evaluation) -> tuple[int, int]:
    """The engine's first choice; refuses a game that is over."""
    if not found.candidates:
        raise IllegalMove(tr("the game is over"))
    return found.candidates[0].move
