"""The solver against OpenSpiel's alpha-beta, and on the boards with known values."""

import pytest

from gomoku_fast import Board, solve


def test_against_open_spiel(benchmark, compare):
    game = pytest.importorskip("pyspiel").load_game("mnk", {"m": 4, "n": 4, "k": 3})
    minimax = pytest.importorskip("open_spiel.python.algorithms.minimax")
    ours = benchmark(lambda: solve(Board(4, 4, 3)))
    value, _ = compare(
        "solve, 4x4, 3 in a row",
        "OpenSpiel alpha-beta",
        lambda: minimax.alpha_beta_search(game),
        target=1000,
    )
    assert (ours.result, value) == ("black", 1)


@pytest.mark.parametrize(
    ("rules", "result", "seconds"),
    [
        ((5, 5, 4), "draw", 30),
        ((5, 6, 4), "black", 60),
        ((6, 6, 5), "draw", 60),
        ((7, 7, 5), "draw", 2.5),
        ((4, 6, 4, True), "white", 60),
        ((5, 6, 4, True), "draw", 60),
        ((6, 7, 4, True), "black", 60),
    ],
    ids=str,
)
def test_known_value(benchmark, rules, result, seconds):
    solution = benchmark.pedantic(lambda: solve(Board(*rules), memory="2G"), rounds=1)
    assert solution.result == result
    assert benchmark.stats.stats.min < seconds
