"""Positions, games and a plain minimax for the players' tests."""

from gomoku_fast import Board


def board_after(text, *rules):
    board = Board(*rules)
    board.play_text(text)
    return board


def play_out(board, black, white):
    """Finish the game, and give "black", "white" or "draw"."""
    while not board.is_over:
        board.play(*(black, white)[board.move_count % 2].choose(board))
    return result_of(board)


def result_of(board):
    return board.winner.value if board.winner else "draw"


def perfect_result(board, known):
    """The result under perfect play, by trying everything."""
    if board.is_over:
        return result_of(board)
    key = (frozenset(board.moves[::2]), frozenset(board.moves[1::2]))
    if key not in known:
        mover, results = board.turn.value, set()
        for move in winning_moves(board) or board.legal_moves():
            board.play(*move)
            results.add(perfect_result(board, known))
            board.undo()
            if mover in results:
                break
        known[key] = next(r for r in (mover, "draw", board.turn.opponent.value) if r in results)
    return known[key]


def winning_moves(board):
    """The moves that win at once."""
    found = []
    for move in board.legal_moves():
        board.play(*move)
        if board.winner is board.turn.opponent:
            found.append(move)
        board.undo()
    return found
