"""Solving and counting NIM under all three rules. A named `memory` makes a table start cold."""

from itertools import product

import pytest

from nim import Game, Position, Rules, advise, solve
from nim._solving.solve import _table
from tests.models.nim import State
from tests.nim.support import ALL_RULES, model_of

STANDARD = (15, 15, 15, 15)


def test_solve_the_standard_start(benchmark, compare):
    assert benchmark(solve, Game(STANDARD, ALL_RULES), memory="2G").winner == 1
    winner = compare(
        "NIM: solve 4x15",
        "memoised Python",
        lambda: model_of(ALL_RULES).winner(State(STANDARD)),
        target=200,
    )
    assert winner == 1


@pytest.mark.parametrize("job", [solve, advise])
@pytest.mark.parametrize(
    "rules",
    [Rules(), Rules(max_take=None, misere=True), Rules(no_repeat=True), ALL_RULES],
    ids=["base", "misere", "no-repeat", "all"],
)
def test_a_table_of_3000_small_positions_in_a_second(benchmark, job, rules):
    def table():
        _table.cache_clear()
        sizes = product(range(1, 16), range(1, 21), range(1, 11))
        return [job(Position(piles, rules=rules)).winner for piles in sizes]

    assert len(benchmark.pedantic(table, rounds=2)) == 3000
    assert benchmark.stats.stats.min < 1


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
