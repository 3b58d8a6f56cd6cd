"""The manual's table of results against its data file, and the file against the product."""

import math
import re
from decimal import Decimal
from pathlib import Path

import pytest

from gomoku_fast import count, count_positions
from tests.counting.test_known import board_of, read_rows

DOCS = Path(__file__).parents[2] / "docs"
RESULTS = read_rows(DOCS / "results.jsonl")
POSITIONS = read_rows(DOCS / "positions.jsonl")
OUTCOMES = ("black_wins", "white_wins", "draws")
QUICK = [
    pytest.param(row, marks=[pytest.mark.slow] * (row["cpu_seconds"] > 1))
    for row in RESULTS
    if row["cpu_seconds"] < 10
]


def name(row):
    return row["command"][13:50]


@pytest.mark.parametrize("row", RESULTS, ids=name)
def test_a_result_adds_up(row):
    totals = [sum(int(length[outcome]) for length in row["by_length"]) for outcome in OUTCOMES]
    assert totals == [int(row[outcome]) for outcome in OUTCOMES]
    assert sum(totals) == int(row["games"])
    assert row["estimate"]["log10_low"] < math.log10(sum(totals)) < row["estimate"]["log10_high"]


def test_the_manual_has_the_figures_of_the_file():
    table = (DOCS / "results.md").read_text("utf-8").partition("## Positions")[0]
    shown = re.findall(r"\| (\d\.\d{3}e\d+) \| [^|]+ \| ([\d.,]+) \|", table)
    known = [(f"{Decimal(row['games']):.3e}", f"{row['cpu_seconds']:,}") for row in RESULTS]
    rows = table.partition("| --- |\n")[2].partition("\n\n")[0].split("\n")
    assert len(shown) == len(rows)
    assert {(about.replace("e", "e+"), seconds) for about, seconds in shown} <= set(known)


@pytest.mark.parametrize("page", ["../README.md", "results.md"])
def test_every_long_number_in_the_text_is_a_result(page):
    text = (DOCS / page).read_text("utf-8").replace(",", "")
    assert set() < set(re.findall(r"\d{25,}", text)) <= {row["games"] for row in RESULTS}


def test_the_rounded_counts_of_the_readme_are_results():
    shown = re.findall(
        r"About (\S+e\d+);.* (\d+) digits", (DOCS / "../README.md").read_text("utf-8")
    )
    known = {(f"{Decimal(row['games']):.3e}", str(len(row["games"]))) for row in RESULTS}
    assert set() < {(about.replace("e", "e+"), digits) for about, digits in shown} <= known


@pytest.mark.filterwarnings("error")  # a route that checks nothing warns
@pytest.mark.parametrize("row", QUICK, ids=name)
def test_a_quick_result_by_a_third_route(row):
    result = count(board_of(row), route=2)
    assert str(result.games) == row["games"]
    recorded = [{name: int(value) for name, value in each.items()} for each in row["by_length"]]
    assert [vars(each) for each in result.by_length] == recorded


@pytest.mark.parametrize(
    "row",
    [
        pytest.param(row, marks=[pytest.mark.slow] * (row["cpu_seconds"] > 1))
        for row in POSITIONS
        if row["cpu_seconds"] < 20
    ],
    ids=name,
)
def test_quick_positions_by_a_third_route(row):
    result = count_positions(board_of(row), route=2)
    assert list(map(str, result.by_ply)) == row["by_ply"]
    assert f" {result.positions:,} " in (DOCS / "results.md").read_text("utf-8")
