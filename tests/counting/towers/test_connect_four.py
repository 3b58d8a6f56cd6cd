"""The file with the slices of Connect Four, and the script that keeps it."""

import json
from collections import Counter

import click
import pytest
from click.testing import CliRunner

from benchmarks import connect_four
from benchmarks.ledger import Ledger
from gomoku_fast import Board, count
from gomoku_fast._counting.job import add_up
from tests.counting.test_results import OUTCOMES, POSITIONS, RESULTS

AFTER = {row["moves"]: row for row in RESULTS if "-m 6 -n 7 -k 4 --gravity" in row["command"]}


def test_a_count_is_resumed_recomputed_and_checked(tmp_path, monkeypatch):
    def script(*words):
        return CliRunner().invoke(connect_four.main, ["--file", str(path), *words])

    monkeypatch.setattr(Ledger, "check", lambda _: None)
    path = tmp_path / "slices.jsonl"
    path.write_text('{"version": 1, "rows": 4, "cols": 4, "in_a_row": 3, "largest": 20000}')
    assert script("resume").output.count("took") == 5
    *lines, last = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines))
    assert script("check").output == "Finished slices: 4 of 5\nRecomputed slices: 0\n"
    assert script("resume").output.count("took") == 1
    assert script("recompute", "2").exit_code == 0
    assert str(count(Board(4, 4, 3, True)).by_length) in script("check").output
    path.write_text("".join(lines) + last.replace(" 0 ", " 1 "))
    assert "differs" in script("recompute", "4").output
    path.write_text("".join(lines) + json.dumps({**json.loads(last), "bases": "x"}))
    assert "cuts other slices" in script("check").output


def test_the_slices_in_the_repository_give_the_published_counts_and_our_result():
    ledger = connect_four.TowersLedger(connect_four.SLICES)
    total = add_up(ledger.results().values())
    connect_four.check_published(total)
    assert str(ledger.games().games) == AFTER[""]["games"]
    for place in (5, len(total) - 3):
        with pytest.raises(click.ClickException, match="differ"):
            connect_four.check_published([n + (index == place) for index, n in enumerate(total)])


def test_the_games_after_the_first_moves_add_up_for_every_length_and_outcome():
    def games(*moves):
        found = Counter()
        for row in (row for move in moves for row in AFTER[move]["by_length"]):
            found.update({(row["length"], outcome): int(row[outcome]) for outcome in OUTCOMES})
        return found

    assert games("a1", "b1", "c1", "d1", "c1", "b1", "a1") == games("")


def test_the_recorded_positions_are_the_published_ones_at_every_ply():
    [row] = (row for row in POSITIONS if "connect-four" in row["command"])
    assert row["by_ply"] == connect_four.POSITIONS.split()
    assert sum(map(int, row["by_ply"])) == int(row["positions"]) == 4_531_985_219_092


def test_small_slices_in_the_repository_are_what_the_counter_gives():
    """Each finds the memory as the one before left it."""
    ledger = connect_four.TowersLedger(connect_four.SLICES)
    for name in (ledger.names[number] for number in (69, 7, 70, 73)):
        assert ledger.compute(name) == ledger.results()[name]
