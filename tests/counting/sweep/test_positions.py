"""The different positions after each move, against known totals and the naive model."""

import random

import pytest

from gomoku_fast import Board, BudgetExceeded
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.positions.census import positions_by_ply
from gomoku_fast._runtime.control import Control
from tests.counting.sweep.test_plans import small_position
from tests.models.gomoku import Model


def by_ply(board, progress=lambda share: None):
    return positions_by_ply(board, Setting(Control(3600), threads=2), progress)


@pytest.mark.parametrize(
    ("rules", "total"), [((3, 3, 3), 5478), ((4, 4, 3), 6036001), ((4, 4, 4), 9722011)], ids=str
)
def test_a_known_total(rules, total):
    """We have no source to cite for these totals, so take them as ours."""
    shares = []
    assert sum(by_ply(Board(*rules), shares.append)) == total
    assert sum(shares) == pytest.approx(1)


@pytest.mark.parametrize(
    "board",
    [
        *(small_position(random.Random(seed), 7) for seed in range(25)),
        *(Board(1, 7, 2), Board(2, 2, 1), Board(2, 3, 4)),
    ],
)
def test_the_positions_are_those_that_the_model_meets(board):
    met = {}
    Model.of(board).count(met)
    plies = [len(stones) - board.stone_count for stones, _ in met]
    assert by_ply(board) == [plies.count(ply) for ply in range(max(plies) + 1)]


def test_a_hopeless_census_is_refused():
    with pytest.raises(BudgetExceeded, match="beyond any machine"):
        by_ply(Board())
