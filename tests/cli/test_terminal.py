"""The console as a real process: through pipes, and on a terminal."""

import pytest

from tests.commands import run
from tests.terminal.support import call, leave_by_ctrl_c, terminal

SELF_PLAY = ("play", "-m", 5, "-n", 6, "-k", 4, "--black", "random")


def test_a_seed_repeats_a_game_and_computers_ask_nothing():
    first, again, other = (run("gomoku", *SELF_PLAY, "--seed", seed) for seed in (0, 0, 1))
    assert first.stdout == again.stdout != other.stdout
    assert "?" not in first.stdout
    assert first.stdout.splitlines()[-1].startswith(("Black wins", "White wins", "It is a draw"))


def test_nodes_make_the_search_player_repeatable():
    flags = (*SELF_PLAY, "--white", "search", "--nodes", 500, "--seed", 1)
    first, again = run("gomoku", *flags), run("gomoku", *flags)
    assert (first.returncode, first.stdout) == (0, again.stdout)


@pytest.mark.parametrize("typed", ["", "\n\n", "quit\n", "\n\n\n\n\n\nh8\n"])
def test_the_end_of_input_leaves_cleanly(typed):
    done = run("gomoku", typed=typed, LC_ALL="C", PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.isascii()
    assert "\x1b" not in done.stdout


def test_a_bad_move_time_is_refused_before_the_game():
    done = call("gomoku", "play", "--move-time", "nan")
    assert (done.returncode, done.stdout) == (2, "")


def test_a_saved_game_resumes(tmp_path):
    rules = ("-m", 6, "-n", 7, "-k", 4, "--gravity")
    call("gomoku", "play", *rules, "--white", "human", typed="d\ne\nsave g.sgf\n", cwd=tmp_path)
    done = call("gomoku", "play", "--load", "g.sgf", typed="d\n", cwd=tmp_path)
    assert "3 moves made. Black (X) played d2." in done.stdout


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_colour_on_a_terminal(no_colour):
    with terminal("gomoku", "play", "--moves", "h8 i9", NO_COLOR=no_colour) as child:
        child.expect("Move 3")
        assert ("\x1b[" in child.before) == (not no_colour)


@pytest.mark.parametrize(("word", "started"), [("count", "Counting"), ("hint", "Thinking")])
def test_ctrl_c_returns_to_the_prompt_and_then_leaves(word, started):
    with terminal("gomoku", "play", "--moves", "h8 a1", "--move-time", 600) as child:
        child.expect("Move 3")
        child.sendline(word)
        child.expect(started)
        child.sendintr()
        child.expect("Stopped")
        child.expect("Move 3")
        assert leave_by_ctrl_c(child) == 130
