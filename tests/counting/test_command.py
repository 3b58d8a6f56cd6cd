"""`gomoku count`."""

import json
import math

import pytest

from gomoku_fast._cli.commands import count as count_command
from gomoku_fast._counting import count as counting
from gomoku_fast._terminal.text import digits
from tests.commands import interrupt, run, start
from tests.terminal.support import call

TIC_TAC_TOE = ("-m", 3, "-n", 3, "-k", 3)


def test_the_table():
    done = run("gomoku", "count", *TIC_TAC_TOE)
    assert (done.returncode, done.stderr) == (0, "")
    assert "     9      81,792           0  46,080\n" in done.stdout
    assert done.stdout.endswith("Games       255,168\n")


def test_json_has_decimal_strings_and_lengths_that_include_the_moves_made():
    fields = json.loads(call("gomoku", "count", *TIC_TAC_TOE, "--moves", "b2", "--json").stdout)
    assert fields.pop("by_length")[0] == {
        "length": 5,
        "black_wins": "240",
        "white_wins": "0",
        "draws": "0",
    }
    assert fields == {
        "games": "25872",
        "black_wins": "15648",
        "white_wins": "5616",
        "draws": "4608",
        "method": "sweep",
    }


def test_more_than_4300_digits_print():
    size = ("-m", 50, "-n", 50, "-k", 51)
    expected = digits(math.factorial(2500))
    assert len(expected) == 7412
    assert json.loads(call("gomoku", "count", *size, "--json").stdout)["games"] == expected
    assert f"{expected} (about 1.629e7411)" in call("gomoku", "count", *size).stdout.replace(
        ",", ""
    )


def test_a_dry_run():
    size = ("-m", 5, "-n", 5, "-k", 4, "--dry-run")
    assert "Memory  about" in call("gomoku", "count", *size).stdout
    fields = json.loads(call("gomoku", "count", *size, "--json").stdout)
    assert list(fields) == ["method", "seconds", "memory", "parts", "parts_done"]


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ((), 3, "Try `gomoku estimate`"),
        (("-m", 10, "-n", 10, "--memory", "100M", "--time-limit", "inf"), 3, "A larger --memory"),
        (("-m", 7, "-n", 7, "--time-limit", 0.1), 3, "A larger --time-limit"),
        (("-m", 0), 2, "rows must be at least 1"),
        (("--moves", "h8 h8"), 2, "move 2: h8 is already occupied"),
        (("--memory", "much"), 2, "such as 500M"),
        (("--method", "guess"), 2, "--method"),
    ],
)
def test_failures_have_their_status(flags, status, message):
    done = call("gomoku", "count", *flags)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    "flags",
    [
        ("-m", 7, "-n", 8),
        ("-m", 4, "-n", 40, "-k", 4),
        ("-m", 4, "-n", 4, "-k", 3, "--method", "recursive"),
        ("-m", 5, "-n", 6, "-k", 4, "--gravity", "--method", "gravity"),
        ("-m", 6, "-n", 6, "-k", 4, "--gravity", "--method", "towers"),
        ("-m", 1000, "-n", 1000, "-k", 1001),
    ],
)
def test_ctrl_c_exits_with_130(flags):
    assert interrupt("gomoku", "count", *flags, "--time-limit", "inf")[0] == 130


def test_a_closed_pipe_is_silent():
    with start("gomoku", "count", *TIC_TAC_TOE) as child:
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == ("", 0)


def test_a_dry_run_reads_the_checkpoint_and_leaves_it_alone(tmp_path):
    flags = ["count", "-m", 5, "-n", 5, "-k", 4, "--checkpoint", tmp_path / "parts", "--json"]
    before = json.loads(call("gomoku", *flags, "--dry-run").stdout)
    assert (before["parts_done"], list(tmp_path.iterdir())) == (0, [])
    call("gomoku", *flags)
    after = json.loads(call("gomoku", *flags, "--dry-run").stdout)
    assert after["parts_done"] == after["parts"] == before["parts"]
    assert after["parts"] == len(list((tmp_path / "parts").iterdir()))


def test_a_dry_run_by_move_lets_the_first_moves_stand_for_the_others(monkeypatch):
    flags = ("count", "-m", 4, "-n", 4, "-k", 3, "--by-move", "--dry-run", "--json")
    assert json.loads(call("gomoku", *flags).stdout)["parts"] == 3
    planned, forecast = [], counting.forecast
    monkeypatch.setattr(count_command, "_PLANNING_SECONDS", 0)
    monkeypatch.setattr(counting, "forecast", lambda b, **o: planned.append(b) or forecast(b, **o))
    assert (json.loads(call("gomoku", *flags).stdout)["parts"], len(planned)) == (3, 1)


def test_a_dry_run_asks_the_scheduler():
    done = run("gomoku", "count", "-m", 3, "-n", 3, "--dry-run", "--scheduler", "no address")
    assert (done.returncode, "not an address" in done.stderr) == (2, True)
