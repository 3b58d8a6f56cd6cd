"""Checkpoints resume, and never add in what does not belong."""

import json
import os
import time
from pathlib import Path

import pytest

from gomoku_fast import Board, CheckpointWarning, count, forecast
from gomoku_fast._counting.checkpoint import prepare_folder
from gomoku_fast._counting.sweep.job import SweepJob
from tests.commands import run, start
from tests.counting.test_known import read_rows

GAMES_4X4 = 1281016086768


@pytest.fixture
def parts_run(monkeypatch):
    """The parts that the sweep really computes."""
    parts, original = [], SweepJob.run
    monkeypatch.setattr(
        SweepJob, "run", lambda job, part: parts.append(part) or original(job, part)
    )
    return parts


@pytest.fixture
def files(tmp_path):
    """The part files of a finished count."""
    assert count(Board(4, 4, 3), checkpoint=tmp_path).games == GAMES_4X4
    return sorted(tmp_path.iterdir())


def test_only_missing_parts_are_computed(tmp_path, files, parts_run):
    files[1].unlink()
    assert count(Board(4, 4, 3), checkpoint=tmp_path, threads=1, memory="1G").games == GAMES_4X4
    assert len(parts_run) == 1
    assert sorted(tmp_path.iterdir()) == files


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: data.replace(b'"0x', b'"0x1', 1),
        lambda data: b"[]",
        lambda data: b"\xff\xfe\xfd",
        lambda data: b"[" * 100_000,
    ],
)
def test_a_damaged_part_is_reported_and_recomputed(tmp_path, files, parts_run, damage):
    good = files[0].read_bytes()
    files[0].write_bytes(damage(good))
    with pytest.warns(CheckpointWarning, match="1 file.* damaged"):
        assert count(Board(4, 4, 3), checkpoint=tmp_path).games == GAMES_4X4
    assert (len(parts_run), files[0].read_bytes()) == (1, good)


def test_another_version_is_recomputed(tmp_path, files, parts_run):
    files[0].write_text(json.dumps({**json.loads(files[0].read_text()), "version": 0}))
    with pytest.warns(CheckpointWarning, match="another format version"):
        assert count(Board(4, 4, 3), checkpoint=tmp_path).games == GAMES_4X4
    assert len(parts_run) == 1


def test_another_position_is_reported_and_kept(tmp_path, files):
    with pytest.warns(CheckpointWarning, match="another position"):
        assert count(Board(4, 4, 4), checkpoint=tmp_path).games == 15038733958272
    assert set(files) < set(tmp_path.iterdir())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_part_saved_by_an_editor_still_reads(tmp_path, files, parts_run, encoding):
    text = json.dumps(json.loads(files[0].read_text()), indent=2).replace("\n", "\r\n")
    files[0].write_bytes(text.encode(encoding))
    assert count(Board(4, 4, 3), checkpoint=tmp_path).games == GAMES_4X4
    assert parts_run == []


@pytest.mark.parametrize(
    ("rules", "method"),
    [((4, 4, 4, True), "gravity"), ((2, 5, 3), "recursive"), ((3, 3, 4), "sweep")],
)
def test_every_method_resumes(tmp_path, rules, method):
    expected = count(Board(*rules), method=method)
    for _ in range(2):
        assert count(Board(*rules), method=method, checkpoint=tmp_path / "new") == expected


def test_resuming_clears_the_drafts_of_a_killed_count(tmp_path, files):
    draft, notes = tmp_path / ".gomoku-0123456789abcdef.tmp", tmp_path / "notes.tmp"
    for path in (draft, notes):
        path.write_text("{")
    forecast(Board(4, 4, 3), checkpoint=tmp_path)
    assert draft.exists()
    count(Board(4, 4, 3), checkpoint=tmp_path)
    assert set(tmp_path.iterdir()) == {*files, notes}


def test_a_count_survives_another_that_clears_its_draft(tmp_path, monkeypatch):
    def another_count_begins(_):
        monkeypatch.undo()
        prepare_folder(tmp_path)

    monkeypatch.setattr(os, "fsync", another_count_begins)
    assert count(Board(4, 4, 3), checkpoint=tmp_path).games == GAMES_4X4


@pytest.mark.parametrize("case", read_rows(Path(__file__).with_name("checkpoints-1.1.0.jsonl")))
def test_a_checkpoint_of_an_earlier_release_is_used(tmp_path, case):
    for name, text in case["files"].items():
        (tmp_path / name).write_text(text)
    board, options = Board(*case["rules"]), {"checkpoint": tmp_path, **case["options"]}
    plan = forecast(board, **options)
    assert plan.parts > plan.parts_done == len(case["files"]) > 0
    assert count(board, **options).games == case["games"]


def test_a_file_is_no_checkpoint_folder(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(ValueError, match="must be a folder"):
        count(Board(3, 3, 3), checkpoint=tmp_path / "notes")


def test_the_same_command_resumes_after_kill_9(tmp_path):
    command = ("count", "--board", "3x4", "-k", 3, "--method", "recursive", "--json")
    command += ("--checkpoint", tmp_path)
    with start("gomoku", *command, "--threads", 1) as child:
        while child.poll() is None and len(list(tmp_path.glob("*.json"))) < 3:
            time.sleep(0.005)
        child.kill()
    saved = sorted(tmp_path.glob("*.json"))
    saved[0].write_text("{")
    done = run("gomoku", *command)
    assert json.loads(done.stdout)["games"] == "151188768"
    assert done.stderr.startswith("Warning: checkpoint")
    assert len(saved) < len(list(tmp_path.glob("*.json")))
