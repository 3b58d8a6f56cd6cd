"""Questions, with scripted answers and at a terminal."""

import io
import tempfile

import pexpect
import pytest

from gomoku_fast._terminal.dialogue import Dialogue, Leave
from tests.commands import command_line, environment


def scripted(*answers):
    output = io.StringIO()
    return Dialogue(io.StringIO("".join(f"{answer}\n" for answer in answers)), output), output


def test_a_number_is_asked_until_it_is_right():
    dialogue, output = scripted("x", "", "-1", "1.5", "9" * 30, "7" * 50_000, " 3\r")
    assert dialogue.ask_number("How many?", 1, 3) == 3
    assert output.getvalue().count("Sorry") == 6


@pytest.mark.parametrize(
    ("answer", "meaning"), [("JA", True), ("j", True), ("nee", False), ("", True)]
)
def test_yes_and_no(answer, meaning):
    assert scripted(answer)[0].ask_yes_no("Again?", default=True) is meaning


def test_a_choice_may_be_shortened_while_that_is_clear():
    dialogue, output = scripted("c", "Cl")
    assert dialogue.ask_choice("Who?", {"casual": 1, "club": 2}) == 2
    assert "type casual or club" in output.getvalue()


@pytest.mark.parametrize("answers", [(), ("QUIT",)])
def test_quit_and_the_end_of_input_leave(answers):
    with pytest.raises(Leave):
        scripted(*answers)[0].ask_number("How many?", 1, 3)


def at_a_terminal(*arguments):
    program, *rest = command_line("gomoku", *arguments)
    env = environment(TERM="xterm")
    return pexpect.spawn(program, rest, cwd=tempfile.gettempdir(), env=env, timeout=30)


def test_the_arrow_keys_edit_an_answer():
    pytest.importorskip("readline")
    with at_a_terminal("play", "--white", "human") as terminal:
        terminal.expect("Move 1")
        terminal.sendline("8\x1b[Dh")
        assert terminal.expect(["played h8", "Sorry"]) == 0


def test_a_long_count_shows_a_bar_on_a_terminal():
    with at_a_terminal("count", "-m", 7, "-n", 7) as terminal:
        assert terminal.expect(["Counting.*ETA", pexpect.EOF]) == 0
