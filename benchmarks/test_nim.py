"""Solving and counting NIM under all three rules. Every round starts from a cold table."""

import pytest

from nim import Game, advise, solve
from tests.models.nim import State
from tests.nim.support import ALL_RULES, model_of

STANDARD = (15, 15, 15, 15)


def test_solve_the_standard_start(benchmark, compare):
    assert benchmark(solve, Game(STANDARD, ALL_RULES)).winner == 1
    winner = compare(
        "NIM: solve 4x15",
        "memoised Python",
        lambda: model_of(ALL_RULES).winner(State(STANDARD)),
        target=200,
    )
    assert winner == 1


def test_count_the_standard_start(benchmark):
    games = benchmark(Game(STANDARD, ALL_RULES).count_games)
    assert games == 3471518334339457831467954103103424


@pytest.mark.parametrize(
    ("piles", "stones", "winner"), [(6, 30, 1), (8, 15, 0), (4, 100, 1), (1, 100_000, 1)]
)
def test_solve_large_games_in_ten_seconds_and_2_gb(benchmark, piles, stones, winner):
    game = Game([stones] * piles, ALL_RULES)
    budget = {"memory": "2G", "time_limit": 10}
    assert benchmark.pedantic(solve, (game,), budget, rounds=2).winner == winner


@pytest.mark.parametrize(("piles", "stones"), [(40, 15), (4, 1000), (100, 1_000_000)])
def test_advise_beyond_the_exact_range_in_two_seconds(benchmark, piles, stones):
    game = Game([stones] * piles, ALL_RULES)
    advice = benchmark.pedantic(advise, (game,), rounds=2)
    assert not advice.proved
    assert advice.move in game.legal_moves()
    assert benchmark.stats.stats.min < 2
