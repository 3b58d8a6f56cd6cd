"""Questions, with scripted answers and at a terminal."""

import io

import pytest

from gomoku_fast._terminal.dialogue import Dialogue, Leave
from tests.terminal.support import terminal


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


def test_a_complaint_is_wrapped_on_a_terminal_only(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    monkeypatch.setenv("NO_COLOR", "1")
    dialogue, output = scripted()
    dialogue.complain("type gomoku or tic-tac-toe")
    output.isatty = lambda: True
    dialogue.complain("type gomoku or tic-tac-toe")
    lines = ["Sorry, type gomoku or tic-tac-toe.", "Sorry, type gomoku", "or tic-tac-toe."]
    assert output.getvalue().splitlines() == lines


@pytest.mark.parametrize(
    ("error", "words"), [(KeyboardInterrupt, "Stopped"), (MemoryError, "no more memory")]
)
def test_a_job_that_is_cut_short_returns_to_the_prompt(error, words):
    dialogue, output = scripted()
    with dialogue.back_to_prompt():
        raise error
    assert words in output.getvalue()


def test_the_arrow_keys_edit_an_answer():
    pytest.importorskip("readline")
    with terminal("gomoku", "play", "--white", "human") as child:
        child.expect("Move 1")
        child.sendline("8\x1b[Dh")
        assert child.expect(["played h8", "Sorry"]) == 0


def test_a_long_job_shows_a_bar_with_an_eta_on_a_terminal():
    with terminal("gomoku", "simulate", "--games", 10**9, "--threads", 1) as child:
        assert child.expect([r"Playing.*ETA \S*\d:\d\d", "Black wins"]) == 0


def test_a_job_of_unknown_length_shows_no_eta():
    with terminal("gomoku", "solve") as child:
        child.expect("Solving.*?Solving.*?Solving")
        assert "ETA" not in child.after
