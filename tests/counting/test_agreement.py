"""Seeded properties: the methods agree with each other and with the naive model."""

import random
from collections import Counter

import pytest

from gomoku_fast import Board, count
from gomoku_fast._common.lines import any_line_possible
from gomoku_fast._counting.count import SettledJob, plan_job
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.recursive import count_as_the_exercise
from gomoku_fast._runtime.control import Control
from tests.models.gomoku import Model, random_position


def by_outcome(result):
    games = Counter()
    for row in result.by_length:
        assert row.games > 0
        games[row.length, "black"] = row.black_wins
        games[row.length, "white"] = row.white_wins
        games[row.length, "draw"] = row.draws
    assert games.total() == result.games == result.black_wins + result.white_wins + result.draws
    return +games


def open_position(make):
    """The first board from `make` that is unfinished and allows a line, so that a method runs.

    On any other board, the count is a formula that all methods share.
    """
    return next(board for board in iter(make, None) if any_line_possible(board))


def position(seed, sides, empty, gravity=False, lengths=(2, 5)):
    rng = random.Random(seed)

    def make():
        rules = (rng.randint(*sides), rng.randint(*sides), rng.randint(*lengths), gravity)
        board = random_position(rng, *rules, empty=rng.randint(*empty))
        return board if empty[0] <= board.empty_count <= empty[1] else Board(1, 1, 2)

    return open_position(make)


@pytest.mark.parametrize("gravity", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_each_method_agrees_with_the_model(seed, gravity):
    board = position(seed, (1, 5), (1, 6), gravity)
    expected = Model.of(board).count()
    for method in ("recursive", "positions", "gravity" if gravity else "sweep"):
        result = count(board, method=method)
        assert (by_outcome(result), result.method) == (expected, method)
        assert not isinstance(plan_job(board, method, Setting(Control())), SettledJob)
    assert count_as_the_exercise(board, None) == expected.total()


@pytest.mark.parametrize("gravity", [False, True])
def test_a_board_without_a_possible_line_agrees_with_the_model(gravity):
    board = Board(3, 3, 4, gravity)
    board.play_text("a1 b1 a2")
    assert isinstance(plan_job(board, "positions", Setting(Control())), SettledJob)
    assert by_outcome(count(board, method="positions")) == Model.of(board).count()


def test_the_plain_recursion_is_handed_every_position_of_a_larger_board():
    board = Board(2, 6, 2)
    assert count_as_the_exercise(board, None) == board.count_games()


@pytest.mark.parametrize("gravity", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_the_merging_methods_agree_with_the_recursion(seed, gravity):
    board = position(seed, (3, 6), (12, 12) if gravity else (9, 9), gravity, lengths=(3, 5))
    assert count(board).by_length == count(board, method="recursive", threads=3).by_length


@pytest.mark.parametrize("gravity", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_a_count_is_the_sum_over_its_moves(seed, gravity):
    board = position(
        seed, (4, 5) if gravity else (5, 9), (14, 18) if gravity else (17, 25), gravity
    )
    whole, parts = by_outcome(count(board)), Counter()
    for move in board.legal_moves():
        board.play(*move)
        parts += by_outcome(count(board))
        board.undo()
    assert whole == parts


@pytest.mark.parametrize("seed", range(8))
def test_transposing_changes_nothing(seed):
    board = position(seed, (8, 12), (38, 38), lengths=(5, 5))
    turned = Board(board.cols, board.rows, board.in_a_row)
    for row, col in board.moves:
        turned.play(col, row)
    assert count(board) == count(turned)


@pytest.mark.parametrize("rules", [(5, 5, 4), (2, 40, 3), (4, 5, 4, True), (2, 6, 2, True)])
def test_threads_and_routes_change_nothing(rules):
    first = count(Board(*rules), threads=1)
    for threads, route in ((2, 0), (5, 1), (1, 4)):
        assert count(Board(*rules), threads=threads, route=route) == first


def test_counts_under_gravity_pass_64_bits():
    tall = Board(45, 2, 20, gravity=True)
    whole, parts = count(tall), 0
    for move in tall.legal_moves():
        tall.play(*move)
        parts += tall.count_games()
        tall.undo()
    assert parts == whole.games > 2**80


def test_a_single_row_counts_the_same_with_and_without_gravity():
    under_gravity = count(Board(1, 13, 3, True), method="gravity")
    assert under_gravity.by_length == count(Board(1, 13, 3)).by_length
    assert count(Board(1, 60, 3, True)) == count(Board(1, 60, 3))


def test_gravity_does_not_matter_once_every_empty_cell_is_open():
    board = Board(2, 9, 3, True)
    board.play_text("a b c d e f g h i")
    assert count(board).method == "sweep"
    assert count(board).by_length == count(board, method="recursive").by_length


@pytest.mark.parametrize(("moves", "outcome"), [("a1 a2 b1", "black"), ("a1 a2 c1 b2", "white")])
@pytest.mark.parametrize("method", ["auto", "recursive", "sweep"])
def test_a_finished_game_counts_once(method, moves, outcome):
    board = Board(2, 3, 2)
    board.play_text(moves)
    assert by_outcome(count(board, method=method)) == {(board.move_count, outcome): 1}
