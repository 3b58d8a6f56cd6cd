"""Seeded properties: the methods agree with each other and with the naive model."""

import random
from collections import Counter

import pytest

from gomoku_fast import Board, count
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


def position(seed, sides, empty, gravity=False):
    rng = random.Random(seed)
    rules = (rng.randint(*sides), rng.randint(*sides), rng.randint(2, 5), gravity)
    return random_position(rng, *rules, empty=rng.randint(*empty))


@pytest.mark.parametrize("gravity", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_each_method_agrees_with_the_model(seed, gravity):
    board = position(seed, (1, 5), (0, 7), gravity)
    if board.rows * board.cols - board.move_count > 8:  # it got stuck early: too slow for the model
        board = position(seed, (1, 3), (0, 7), gravity)
    expected = Model.of(board).count()
    for method in ("recursive", "gravity" if gravity else "sweep"):
        result = count(board, method=method)
        assert (by_outcome(result), result.method) == (expected, method)


@pytest.mark.parametrize("gravity", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_the_merging_methods_agree_with_the_recursion(seed, gravity):
    rng = random.Random(seed)
    rules = (rng.randint(3, 8), rng.randint(3, 5), rng.randint(4, 5), gravity)
    board = random_position(rng, *rules, empty=13 if gravity else 10)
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
    rng = random.Random(seed)
    board = random_position(rng, rng.randint(8, 12), rng.randint(8, 12), 5, empty=38)
    turned = Board(board.cols, board.rows, board.in_a_row)
    for row, col in board.moves:
        turned.play(col, row)
    assert count(board) == count(turned)


@pytest.mark.parametrize("rules", [(5, 5, 4), (2, 40, 3), (4, 5, 4, True), (2, 6, 2, True)])
def test_threads_and_routes_change_nothing(rules):
    first = count(Board(*rules), threads=1)
    for threads, route in ((2, 0), (5, 1), (1, 15)):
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
    assert count(Board(1, 13, 3, True)).by_length == count(Board(1, 13, 3)).by_length


@pytest.mark.parametrize(("moves", "outcome"), [("a1 a2 b1", "black"), ("a1 a2 c1 b2", "white")])
@pytest.mark.parametrize("method", ["auto", "recursive", "sweep"])
def test_a_finished_game_counts_once(method, moves, outcome):
    board = Board(2, 3, 2)
    board.play_text(moves)
    assert by_outcome(count(board, method=method)) == {(board.move_count, outcome): 1}
