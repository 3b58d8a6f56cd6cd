"""`drnim` as a command."""

import json

import pytest

from nim._cli.main import drnim
from tests.commands import interrupt, run
from tests.nim.support import ALL_FLAGS
from tests.terminal.support import call, leave_by_ctrl_c, terminal


def output_of(*arguments):
    done = call("drnim", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_solve_names_the_winner_and_the_move():
    assert json.loads(output_of("solve", "--piles", "4x15", "--moves", "1-1", "--json")) == {
        "winner": 1,
        "first_player_wins": False,
        "best_move": "1-3",
    }
    assert "second player: take 3 stones (1-3)" in output_of("solve", "--moves", "1")
    assert "first player has won" in output_of("solve", "--piles", "3", "--moves", "3")


def test_count_prints_every_digit():
    assert json.loads(output_of("count", "--piles", "20", "--json")) == {"games": "121415"}
    assert len(json.loads(output_of("count", "--piles", "20000", "--json"))["games"]) == 5293


@pytest.mark.parametrize("command", [[], *([name] for name in drnim.commands)])
def test_every_help_has_an_example(command):
    assert "Example" in output_of(*command, "--help")


def test_flags_skip_the_set_up_and_a_seed_repeats_the_game():
    flags = ["--opponent", "easy", "--name", "Ann", "--piles", "90", "--seed", "0"]
    first, second = (run("drnim", *flags, typed="1\n" * 20).stdout for _ in range(2))
    assert first == second
    assert "Who plays?" not in first
    assert "Ann takes 1 stone." in first


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["solve", "--piles", "3,-1"], 2, "'-1' is not a pile"),
        (["count", "--piles", "9" * 30], 2, "at most"),
        (["count", "--moves", "1 4"], 2, "move 2"),
        (["--no-repeat", "solve"], 2, "after `solve`"),
        (["--piles", "101x6"], 2, "at most 100 piles"),
        (["--name", "a", "--name", "A"], 2, "already called"),
        (["solve", "--piles", "40x100", "--no-repeat"], 3, "too many positions"),
        (["count", "--piles", "4x1000", "--time-limit", "60"], 3, "would take more than"),
        (["count", "--piles", "8x30", "--time-limit", "0.05"], 3, "--time-limit"),
    ],
)
def test_failures_have_a_status_and_a_reason(arguments, status, message):
    done = call("drnim", *arguments)
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr


def test_the_end_of_input_leaves_cleanly():
    assert run("drnim", typed="2\n").returncode == 0


@pytest.mark.parametrize("command", ["solve", "count"])
def test_ctrl_c_ends_a_search(command):
    flags = (*ALL_FLAGS, "--time-limit", "inf")  # or a slow machine refuses it from a forecast
    status, errors = interrupt("drnim", command, "--piles", "9x22", *flags)
    assert (status, errors.strip()) == (130, "Interrupted.")


def test_at_a_terminal_ctrl_c_stops_a_count_and_then_leaves():
    with terminal("drnim", "--piles", "8x30") as child:
        child.expect("which pile")
        child.sendline("count")
        child.expect("Counting")
        child.sendintr()
        child.expect("Stopped.*which pile")
        assert leave_by_ctrl_c(child) == 130
