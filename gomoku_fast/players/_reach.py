"""How much time a position deserves from the solver."""

from gomoku_fast._engines.needs import LASTING_LINES, PACKED, suits
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._solving.lines import cells_that_matter

_ENDGAME = 30  # empty cells, under another rule than freestyle
_PROMISING = 64  # cells that matter
_SMALL_WITH_GRAVITY = 42
_SMALL_WITHOUT = 49


def is_small(board: LinkedBoard) -> bool:
    """Whether a proof is likely to take seconds, however quiet the position."""
    if not suits(board.rules, [PACKED]):
        return False
    if not suits(board.rules, [LASTING_LINES]):
        return board.empty_count <= _ENDGAME
    return cells_that_matter(board) <= (_SMALL_WITH_GRAVITY if board.gravity else _SMALL_WITHOUT)


def solver_share(board: LinkedBoard, prove: bool) -> float:
    """The solver's share of a move's time. `prove` says that the result is wanted too."""
    if not suits(board.rules, [PACKED]) or (not prove and _is_forced(board)):
        return 0.0
    if not suits(board.rules, [LASTING_LINES]):  # the search itself proves nothing there
        return 0.5 if prove or board.empty_count <= _ENDGAME else 0.0
    if cells_that_matter(board) <= _PROMISING:
        return 0.75 if board.gravity else 0.5
    # A shorter line is soon won, and a longer line or a narrow board may be blocked by a pairing.
    is_hopeless = not board.gravity and 5 <= board.in_a_row <= 7 < min(board.rows, board.cols)
    return 0.0 if is_hopeless else 0.1


def _is_forced(board: LinkedBoard) -> bool:
    """Whether a line can be completed or must be blocked. On a large board it does not look."""
    if not board.gravity and board.empty_count > _PROMISING:
        return False
    sides = board.turn, board.turn.opponent
    moves = board.legal_moves()
    return any(board._winner_after(*move, side) is side for move in moves for side in sides)
