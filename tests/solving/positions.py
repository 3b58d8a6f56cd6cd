"""Random positions that are not decided at a glance."""

from gomoku_fast import Board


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
    board = Board(rows, cols, in_a_row, gravity)
    while rows * cols - board.move_count > empty:
        moves = board.legal_moves()
        rng.shuffle(moves)
        for move in moves:
            board.play(*move)
            if not (board.is_over or wins_at_once(board)):
                break
            board.undo()
        else:
            break
    return board
