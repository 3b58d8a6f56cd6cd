"""The board against the naive model, and the faults that similar programs shipped."""

import random
from collections import Counter

import pytest

from gomoku_fast import Board, IllegalMove, Stone
from tests.models.gomoku import Model


def board_after(text, *rules, **named):
    board = Board(*rules, **named)
    board.play_text(text)
    return board


def assert_same(board, model):
    assert board.moves == model.moves
    assert board.last_move == (model.moves[-1] if model.moves else None)
    assert board.turn.value == model.turn
    assert (board.winner and board.winner.value) == model.winner
    assert board.legal_moves() == model.legal_moves()
    assert board.is_over == (not model.legal_moves())
    for row in range(model.rows):
        for col in range(model.cols):
            assert (board[row, col] and board[row, col].value) == model.stones.get((row, col))


@pytest.mark.parametrize("seed", range(60))
def test_random_play_and_undo_follow_the_model(seed):
    rng = random.Random(seed)
    rules = (rng.randint(1, 6), rng.randint(1, 6), rng.randint(1, 5), seed % 3 == 0)
    board, model = Board(*rules), Model(*rules)
    for _ in range(60):
        if board.is_over or (board.moves and rng.random() < 0.25):
            assert board.undo() == model.undo()
        else:
            model.play(*board.play_random(rng))
        assert_same(board, model)


def test_the_rules_read_back():
    board = Board(2, 7, 10**30, gravity=True)
    assert (board.rows, board.cols, board.in_a_row, board.gravity) == (2, 7, 10**30, True)
    assert (Board().rows, Board().cols, Board().in_a_row, Board().gravity) == (15, 15, 5, False)


def test_rows_and_columns_are_not_swapped():
    board = Board(2, 5, 3)
    board.play(1, 4)
    with pytest.raises(IllegalMove):
        board.play(4, 1)
    assert str(board).splitlines()[1] == "2  .  .  .  . [X] 2"


def test_neighbours_run_clockwise_from_up():
    board = Board(3, 4, 3)
    assert board.neighbours(1, 1) == (
        (2, 1),
        (2, 2),
        (1, 2),
        (0, 2),
        (0, 1),
        (0, 0),
        (1, 0),
        (2, 0),
    )
    assert board.neighbours(2, 3) == (None, None, None, None, (1, 3), (1, 2), (2, 2), None)


def test_a_win_on_the_last_cell_is_a_win():
    board = board_after("a1 b1 c1 a2 b2 c2 b3 a3 c3", 3, 3, 3)
    assert board.winner is Stone.BLACK


def test_a_full_board_ends_the_game():
    board = board_after("a1 b1 c1 b2 a2 c2 b3 a3 c3", 3, 3, 3)
    assert (board.is_over, board.winner, board.legal_moves()) == (True, None, [])
    assert board.turn is Stone.WHITE


def test_joining_a_three_and_a_two_wins():
    board = board_after("a1 a3 b1 b3 c1 c3 e1 e3 f1 f3")
    assert not board.is_over  # stones with a gap are no line
    board.play_text("d1")
    assert board.winning_cells == tuple((0, col) for col in range(6))


@pytest.mark.parametrize("moves", ["c1 a1 d2 a2 e3", "c3 a1 d2 a2 e1"])
def test_diagonals_reach_the_last_column(moves):
    assert board_after(moves, 3, 5, 3).winner is Stone.BLACK


def test_a_line_does_not_wrap_around_the_edge():
    assert not board_after("c1 a3 d1 c3 a2", 3, 4, 3).is_over


def test_undo_takes_back_the_win_and_then_more():
    board = board_after("a1 a2 b1 b2 c1", 3, 3, 3)
    assert (board.undo(), board.undo()) == ((0, 2), (1, 1))
    assert (board.winner, board.move_count, board.turn) == (None, 3, Stone.WHITE)


@pytest.mark.parametrize(("rows", "cols"), [(8, 8), (5, 13), (1, 64), (1, 65), (2, 27), (65, 65)])
def test_no_trouble_at_64_and_65_cells_or_27_columns(rows, cols):
    board = Board(rows, cols, 2)
    for move in ((rows - 1, cols - 1), (0, 0), (rows - 1, cols - 2)):
        board.play(*move)
    assert board.winner is Stone.BLACK


def test_seed_zero_repeats():
    def game(seed):
        board, rng = Board(), random.Random(seed)
        return [board.play_random(rng) for _ in range(8)]

    assert game(0) == game(0) != game(1)


@pytest.mark.parametrize("gravity", [False, True])
def test_the_random_move_is_uniform(gravity):
    board, rng = board_after("a1 a2 b1", 2, 4, 4, gravity=gravity), random.Random(5)
    drawn = Counter((board.play_random(rng), board.undo())[0] for _ in range(6000))
    assert sorted(drawn) == board.legal_moves()
    assert max(drawn.values()) < 1.15 * min(drawn.values())


def test_the_largest_board_works():
    board = Board(1000, 1000, 2)
    board.play_text("all1000 a1 alk999")
    assert board.winning_cells == ((998, 998), (999, 999))


def test_the_drawing_marks_the_last_move_and_the_line():
    assert str(board_after("a1 b1 a2 b2 a3", 3, 3, 3)).splitlines() == [
        "   a  b  c",
        "3 [X] .  .  3",
        "2 (X) O  .  2",
        "1 (X) O  .  1",
        "   a  b  c",
    ]
