"""The script that carries the count of Connect Four over interruptions, on a small board."""

import json

from click.testing import CliRunner

from benchmarks import connect_four
from gomoku_fast import Board, count
from gomoku_fast._counting.gravity.slices import Slicer
from gomoku_fast._game.notation import cell_name


def test_a_count_is_resumed_recomputed_and_checked(tmp_path, monkeypatch):
    def script(*words):
        return CliRunner().invoke(connect_four.main, ["--file", str(path), *words])

    monkeypatch.setattr(connect_four, "check_estimate", lambda board, games: None)
    path = tmp_path / "slices.jsonl"
    path.write_text('{"rows": 4, "cols": 4, "in_a_row": 3, "cells": "b2 c2"}')
    script("resume", "1")
    unfinished = script("check").output
    assert "1 of 3" in unfinished
    assert "games" not in unfinished
    assert script("resume").output.count("took") == 2
    assert script("recompute", "2").exit_code == 0
    assert str(count(Board(4, 4, 3, True))) in script("check").output
    path.write_text(path.read_text().replace(" 0 0 0 0 ", " 0 0 0 1 "))
    assert "differs" in script("recompute", "0").output
    assert "move 4 are wrong" in script("check").output


def test_the_slices_in_the_repository_are_still_those_of_the_counter():
    head, *rows = map(json.loads, connect_four.SLICES.read_text().splitlines())
    slicer = Slicer(Board(6, 7, 4, True))
    parts = list(slicer.cut((), len(head["cells"].split())))
    assert [cell_name(*slicer.cells[fixed // 2]) for fixed in parts[0]] == head["cells"].split()
    for row in rows:
        assert row["colours"] == "".join("xo"[fixed % 2] for fixed in parts[row["slice"]])
