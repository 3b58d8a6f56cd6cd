"""Known counts. Each row names its entry at oeis.org, or says that the count is ours.

Ours come from programs that were written apart from this package. Nobody else has confirmed them.
"""

import json
import math
from pathlib import Path

import pytest

from gomoku_fast import Board, count


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def board_of(row):
    board = Board(row["rows"], row["cols"], row["in_a_row"], row.get("gravity", False))
    board.play_text(row.get("moves", ""))
    return board


def as_case(row):
    size = (row["rows"], row["cols"], row["in_a_row"], row.get("gravity", False))
    is_slow = size == (7, 7, 3, False)
    name = "{}x{}-{}-{}-{}".format(*size, len(row.get("moves", "").split()))
    return pytest.param(row, id=name, marks=[pytest.mark.slow] if is_slow else [])


KNOWN = read_rows(Path(__file__).with_name("known_counts.jsonl"))


@pytest.mark.parametrize("row", [as_case(row) for row in KNOWN])
def test_a_known_count(row):
    result = count(board_of(row))
    fields = {"games", "black_wins", "white_wins", "draws"} & row.keys()
    assert {name: str(getattr(result, name)) for name in fields} == {n: row[n] for n in fields}


@pytest.mark.parametrize("method", ["auto", "recursive", "sweep"])
def test_the_two_numbers_of_the_exercise(method):
    assert Board(3, 3, 3).count_games(method) == 255168
    assert Board(3, 3, 5).count_games(method=method) == 362880


def test_tic_tac_toe_by_length():
    rows = count(Board(3, 3, 3)).by_length
    assert [(row.length, row.black_wins, row.white_wins, row.draws) for row in rows] == [
        (5, 1440, 0, 0),
        (6, 0, 5328, 0),
        (7, 47952, 0, 0),
        (8, 0, 72576, 0),
        (9, 81792, 0, 46080),
    ]


def test_boards_without_a_line_have_a_closed_form():
    assert Board(70, 70, 71).count_games() == math.factorial(4900)
    assert Board(9, 8, 10, True).count_games() == math.factorial(72) // math.factorial(9) ** 8


def test_one_in_a_row_on_the_largest_board():
    assert count(Board(1000, 1000, 1)).black_wins == 1_000_000
