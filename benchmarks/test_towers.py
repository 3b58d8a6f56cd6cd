"""The count over towers: a slice of Connect Four on each vector path, and counts from positions."""

import pytest

from benchmarks.connect_four import SLICES, TowersLedger
from gomoku_fast import Board, count, forecast
from gomoku_fast._counting.sweep.plans import VECTOR_PATHS


@pytest.mark.parametrize("path", VECTOR_PATHS)
def test_a_slice_of_connect_four(benchmark, monkeypatch, path):
    monkeypatch.setenv("GOMOKU_FAST_VECTORS", path)
    ledger = TowersLedger(SLICES)
    name = ledger.names[45]
    assert benchmark.pedantic(ledger.compute, (name,), rounds=1) == ledger.results()[name]


@pytest.mark.parametrize("moves", ["d d c e e c b b f a", "d d d c e b b f f g g a"])
def test_a_forecast_from_a_position_is_within_a_factor_of_two(benchmark, moves):
    board = Board(6, 7, 4, gravity=True)
    board.play_text(moves)
    predicted = forecast(board).seconds
    assert benchmark.pedantic(count, (board,), rounds=1).method == "towers"
    assert predicted / 2 < benchmark.stats.stats.min < predicted * 2
