"""The packed position against the linked board, on every edge and at every word width."""

import random

import pytest

from gomoku_fast import Board, simulate
from tests.statistics.support import endings

SHAPES = [(15, 15), (15, 16), (16, 15), (31, 31), (32, 5), (5, 32), (64, 64), (64, 1), (1, 64)]
BEYOND_PACKED = [(65, 6), (6, 65)]
DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]


def linked_endings(board):
    """Every way in which the linked board lets the game end."""
    if board.is_over:
        return {(board.move_count, board.winner.name.lower() if board.winner else "draw")}
    found = set()
    for move in board.legal_moves():
        board.play(*move)
        found |= linked_endings(board)
        board.undo()
    return found


def winning_share(board):
    """The share of the legal moves that win at once on the linked board."""
    moves, wins = board.legal_moves(), 0
    for move in moves:
        board.play(*move)
        wins += board.winner is not None
        board.undo()
    return wins / len(moves)


def crowded(rng, rows, cols, in_a_row, gravity):
    """A random game, kept going until two cells are left or 100 moves in a row would win."""
    board, refused = Board(rows, cols, in_a_row, gravity), 0
    while board.move_count < rows * cols - 2 and refused < 100:
        board.play_random(rng)
        refused = refused + 1 if board.is_over else 0
        if board.is_over:
            board.undo()
    return board


def almost_a_line(rng, rows, cols, line):
    """Black holds all of `line` but one cell, and White as many other cells."""
    board = Board(rows, cols, len(line))
    others = sorted(set(board.legal_moves()) - set(line))
    black = rng.sample(line, len(line) - 1)
    for own, other in zip(black, rng.sample(others, len(black)), strict=True):
        board.play(*own)
        board.play(*other)
    return board


def lines_at_the_corners(rows, cols, length):
    """The lines that start in a corner."""
    for row, col in {(0, 0), (0, cols - 1), (rows - 1, 0), (rows - 1, cols - 1)}:
        for up, right in DIRECTIONS + [(-up, -right) for up, right in DIRECTIONS]:
            line = [(row + i * up, col + i * right) for i in range(length)]
            if all(0 <= r < rows and 0 <= c < cols for r, c in line):
                yield line


@pytest.mark.parametrize(("rows", "cols"), SHAPES + BEYOND_PACKED)
@pytest.mark.parametrize("gravity", [False, True])
@pytest.mark.parametrize("in_a_row", [3, 5, 9, 12])
def test_the_same_moves_win_on_a_crowded_board(rows, cols, in_a_row, gravity):
    board = crowded(random.Random(in_a_row), rows, cols, in_a_row, gravity)
    result = simulate(board, 2000, seed=1, threads=1)
    if rows * cols - board.move_count == 2:
        assert set(endings(result)) == linked_endings(board)
    row = result.by_length[board.move_count + 1]
    assert row.games / 2000 == pytest.approx(winning_share(board), abs=0.05)


@pytest.mark.parametrize(
    ("rows", "cols", "in_a_row"),
    [(15, 15, 5), (15, 15, 15), (16, 16, 16), (3, 31, 31), (32, 3, 32), (3, 64, 64), (64, 3, 64)],
)
def test_a_line_from_a_corner_is_seen(rows, cols, in_a_row):
    rng, games = random.Random(1), 12 * rows * cols
    for line in lines_at_the_corners(rows, cols, in_a_row):
        board = almost_a_line(rng, rows, cols, line)
        assert simulate(board, games, seed=1, threads=1).by_length[2 * in_a_row - 1].black_wins
