"""`gomoku solve`, run as a user runs it."""

import json
import subprocess
import sys

import pytest

from gomoku_fast import check_proof
from tests.commands import interrupt
from tests.terminal.support import call

TIC_TAC_TOE = ("solve", "-m", 3, "-n", 3, "-k", 3)


@pytest.mark.parametrize(
    ("moves", "fields"),
    [
        ("a1", {"result": "draw", "best_move": "b2"}),
        ("a1 b1 a2 b2", {"result": "black", "best_move": "a3"}),
        ("a1 b1 a2 b2 a3", {"result": "black", "best_move": None}),
    ],
)
def test_json(moves, fields):
    done = call("gomoku", *TIC_TAC_TOE, "--moves", moves, "--json")
    assert (done.returncode, json.loads(done.stdout), done.stderr) == (0, fields, "")


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ("a1", "With perfect play it is a draw.\nA best move for White is b2.\n"),
        ("a1 a2 b2", "With perfect play Black wins.\nEvery move loses for White, who may try c3."),
        ("a1 b1 a2 b2 c3 b3", "The game is over: White has won.\n"),
    ],
)
def test_words(moves, words):
    assert words in call("gomoku", *TIC_TAC_TOE, "--moves", moves).stdout


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        (("--time-limit", 0.1), 3, "--time-limit"),
        (("--memory", "1M"), 3, "--memory"),
        (("-m", 65), 3, "at most 64"),
        (("--moves", "h8 h8"), 2, "move 2"),
    ],
)
def test_a_failure_prints_no_result(flags, status, cause):
    done = call("gomoku", "solve", "--json", *flags)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr


@pytest.mark.parametrize(
    "flags",
    [
        (),
        ("-m", 8, "-n", 8),
        ("-m", 7, "-n", 8, "-k", 4, "--gravity"),
        ("--board", "connect-four", "--all", "--line"),
    ],
)
def test_ctrl_c(flags):
    status, errors = interrupt("gomoku", "solve", *flags)
    assert (status, errors.strip()) == (130, "Interrupted.")


def test_all_moves_and_a_line_under_gravity():
    flags = (
        "solve",
        "--board",
        "connect-four",
        "--moves",
        "447265517664152445647",
        "--all",
        "--line",
    )
    fields = json.loads(call("gomoku", *flags, "--json").stdout)
    assert (fields["result"], fields["best_move"], fields["line"][0]) == ("white", "g4", "g4")
    assert {"move": "g4", "result": "white", "length": 32} in fields["moves"]
    assert (len(fields["moves"]), len(fields["line"])) == (6, 32 - 21)
    assert "  g4  White wins on move 32\n" in call("gomoku", *flags).stdout


def test_all_moves_without_gravity_have_no_length():
    fields = json.loads(call("gomoku", *TIC_TAC_TOE, "--moves", "a1", "--all", "--json").stdout)
    assert [each for each in fields["moves"] if each["result"] != "black"] == [
        {"move": "b2", "result": "draw"}
    ]


def test_all_moves_at_the_time_limit_gives_what_is_proved():
    flags = ("solve", "-m", 7, "-n", 8, "-k", 4, "--gravity", "--moves", "a h a h a", "--all")
    done = call("gomoku", *flags, "--time-limit", 0.5, "--json")
    fields = json.loads(done.stdout)
    assert (done.returncode, fields["result"], fields["best_move"]) == (3, None, None)
    assert {"move": "a4", "result": None, "length": None} in fields["moves"]
    assert [each["result"] for each in fields["moves"]].count("black") == 7
    assert "--time-limit" in done.stderr
    said = call("gomoku", *flags, "--time-limit", 0.2).stdout
    assert ("  a4  Not proved\n" in said, "  d1  Black wins" in said) == (True, True)


def test_a_written_proof_passes_the_checker_as_a_script(tmp_path):
    path, flags = tmp_path / "win.proof", ("--moves", "h8 a1 i8 a15 h9 o1", "--threads", 2)
    done = call("gomoku", "solve", *flags, "--output", path, "--checkpoint", tmp_path / "kept")
    assert (done.returncode, f"Wrote {path}" in done.stdout) == (0, True)
    command = [sys.executable, "-I", check_proof.__file__, path]
    assert "black wins 15x15" in subprocess.check_output(command, text=True)
    path.write_text(path.read_text().replace('"winner": "black"', '"winner": "white"'))
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr[:11]) == (1, "", "Not proved:")


def test_a_draw_is_printed_though_it_has_no_file(tmp_path):
    done = call("gomoku", *TIC_TAC_TOE, "--output", tmp_path / "draw.proof")
    assert (done.returncode, list(tmp_path.iterdir())) == (3, [])
    assert ("it is a draw" in done.stdout, "only the proof of a win" in done.stderr) == (True, True)
