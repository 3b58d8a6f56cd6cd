"""Results in a notebook and in pandas."""

import math
from fractions import Fraction

import pytest

from gomoku_fast import Board, chances, count, count_positions, estimate, perft, simulate, solve

BOARD = Board(3, 3, 3)


@pytest.mark.parametrize("function", [count, chances, lambda board: simulate(board, 999, seed=1)])
def test_a_length_is_looked_up_alike_in_every_result(function):
    result = function(BOARD)
    rows = [result.at_length(length) for length in range(12)]
    assert [row.length for row in rows] == list(range(12))
    assert [row.length for row in rows if row.black_wins] == [5, 7, 9]
    assert result.to_pandas().loc[6, "white_wins"] == rows[6].white_wins > 0
    with pytest.raises(ValueError, match="length"):
        result.at_length(-1)


def test_frames_are_exact_unless_asked_otherwise():
    assert count(BOARD).to_pandas().games.sum() == 255168
    assert chances(BOARD).to_pandas().loc[5, "chance"] == Fraction(2, 21)
    assert chances(BOARD).to_pandas("float").loc[5, "chance"] == 2 / 21
    assert list(perft(BOARD, 2).to_pandas().sequences) == [1, 9, 72]
    assert count_positions(BOARD).to_pandas().positions.sum() == 5478


def test_huge_counts_go_into_pandas_and_a_table():
    result, games = count(Board(40, 50, 51)), math.factorial(2000)
    assert result.to_pandas().loc[2000, "games"] == games
    assert result.to_pandas("log10").loc[2000, "games"] == pytest.approx(math.log10(games))
    assert math.isnan(result.to_pandas("log10").loc[2000, "black_wins"])
    with pytest.raises(OverflowError, match="log10"):
        result.to_pandas("float")
    assert "331,627,509" in result._repr_html_()
    assert "331,627,509" in type(perft(BOARD, 0))((1, games))._repr_html_()


def test_results_show_as_tables():
    assert "<td>81,792</td>" in count(BOARD)._repr_html_()
    assert "737/1260" in chances(BOARD)._repr_html_()
    assert "<td>draw</td>" in solve(BOARD)._repr_html_()
    assert "log10_low" in estimate(BOARD, runs=2)._repr_html_()
