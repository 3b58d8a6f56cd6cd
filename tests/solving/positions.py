"""Random positions that are not decided at a glance."""

from tests.models.gomoku import random_position


def wins_at_once(board):
    """Whether the side to move has a winning move."""
    for move in board.legal_moves():
        board.play(*move)
        won = board.winner is not None
        board.undo()
        if won:
            return True
    return False


def calm_position(rng, rows, cols, in_a_row, gravity, empty):
    """An unfinished board, filled until `empty` cells are left or every move offers a win."""
    return random_position(rng, rows, cols, in_a_row, gravity, empty, avoid=wins_at_once)
