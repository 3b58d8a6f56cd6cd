"""The exact distribution of random play."""

import random
from fractions import Fraction

import pytest

from gomoku_fast import Board, BudgetExceeded, chances, simulate
from tests.models.gomoku import Model, random_position
from tests.statistics.support import assert_fits, endings, model_chances, position


def test_tic_tac_toe_has_its_known_chances():
    result = chances(Board(3, 3, 3))
    known = (Fraction(737, 1260), Fraction(121, 420), Fraction(8, 63))
    assert (result.black_wins, result.white_wins, result.draws) == known
    assert [row.length for row in result.by_length] == list(range(10))


@pytest.mark.parametrize(
    "rules",
    [
        (2, 4, 3),
        (3, 3, 3, False, "b2"),
        (2, 2, 3),
        (1, 1, 1),
        (2, 2, 2, False, "a1 a2 b1"),
        (3, 3, 3, True),
        (3, 4, 3, True, "a a b c"),
        (2, 2, 2, True, "a a b"),
        (1, 7, 2, True),
        (6, 2, 3, True),
        (1, 1, 1, True),
    ],
)
def test_chances_are_those_of_the_model(rules):
    board = position(*rules)
    result, expected = chances(board), model_chances(Model.of(board))
    assert endings(result) == expected
    assert result.mean_length == sum(length * chance for (length, _), chance in expected.items())


@pytest.mark.parametrize(
    ("rules", "empty"), [((4, 4, 3), 16), ((5, 5, 4), 25), ((15, 15, 5), 50), ((3, 66, 4), 30)]
)
def test_the_simulated_histogram_fits_the_exact_one(rules, empty):
    board = random_position(random.Random(1), *rules, empty=empty)
    assert_fits(simulate(board, 300_000, seed=2), endings(chances(board)))


@pytest.mark.parametrize(("gravity", "rule"), [(True, "standard"), (True, "caro"), (False, "caro")])
def test_chances_follow_the_rule(gravity, rule):
    board = Board(2, 5, 3, gravity, rule=rule)
    board.play_text("a1 a2")
    assert endings(chances(board)) == model_chances(Model.of(board))


@pytest.mark.parametrize("rules", [(4, 4, 3), (40, 3, 2), (6, 3, 4)])
def test_long_fractions_under_gravity_add_up_and_fit(rules):
    board = Board(*rules, gravity=True)
    exact = endings(chances(board))
    assert sum(exact.values()) == 1
    assert_fits(simulate(board, 100_000, seed=2), exact)


@pytest.mark.parametrize("gravity", [False, True])
def test_large_boards_are_refused(gravity):
    with pytest.raises(BudgetExceeded):
        chances(Board(gravity=gravity), time_limit=0.2)
