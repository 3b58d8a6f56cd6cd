"""Gomoku in Dutch, and both catalogues."""

import json
import re

import pytest

from gomoku_fast import Board, IllegalMove, Position
from tests.cli.scripts import menu, play, position
from tests.commands import run
from tests.locale.messages import PROGRAMS, catalogue, fields, untranslated
from tests.terminal.support import terminal

ENGLISH = re.compile(r"\b(the|and|with|for|move|moves|game|games|wins|row|not|Black|White|Usage)\b")


def dutch(*arguments, typed=""):
    return run("gomoku", "--lang", "nl", *arguments, typed=typed)


def english_words(text):
    """Outside flags and example commands."""
    return ENGLISH.findall(re.sub(r"--[\w-]+|^  gomoku .*|\[[\w|]+\]", "", text, flags=re.M))


@pytest.mark.parametrize("package", PROGRAMS)
def test_every_message_has_a_translation(package):
    assert untranslated(package) == []


def test_a_translation_has_no_other_fields_than_its_message():
    for message, entry in catalogue().items():
        translations = list(entry.msgstr_plural.values()) or [entry.msgstr]
        assert len(translations) == len(message)
        for english, translated in zip(message, translations, strict=True):
            assert fields(translated) <= fields(english), english


def test_a_whole_game_from_the_menu():
    answers = "mens;m;boter-kaas-en-eieren;b2;b2;z9;hulp;tel;tel recursief;a1;terug;vooruit;tip"
    said = dutch(typed=f"{answers};b1;a2;b3;wissel;opgeven;stop;a1".replace(";", "\n")).stdout
    for sentence in ("b2 is al bezet", "precies: 25.872", "1 zet gedaan", "2 zetten gedaan", "[Z]"):
        assert sentence in said
    assert "Zwart wint na 5 zetten" in said
    assert said.count("Nog eens?") == 2
    assert english_words(said) == []
    assert max(len(line) for line in said.splitlines() if "Nog eens" not in line) <= 80


@pytest.mark.parametrize(
    "command",
    [
        "--help",
        "count --help",
        "count --board vier-op-een-rij --moves 4444444",
        "count --bogus",
        "count",
        "solve --board 3x3 -k 3",
        "show --load missing.sgf",
        "simulate --board 3x3 -k 3",
        "chances --board 3x3 -k 3",
        "estimate --board 3x3 -k 3 --runs 4",
    ],
)
def test_help_errors_and_reports(command):
    done = dutch(*command.split())
    assert done.stdout + done.stderr
    assert english_words(done.stdout + done.stderr) == []


def test_json_does_not_change():
    words = ["show", "--board", "connect-four", "--moves", "4", "--json"]
    assert json.loads(dutch(*words).stdout) == json.loads(run("gomoku", *words).stdout)


def test_the_dutch_drawing_can_be_pasted():
    drawn = dutch("show", "--board", "connect-four", "--turn", "white", "--moves", "44").stdout
    board = Board.from_position(
        Position.parse("......./" * 6, in_a_row=4, gravity=True, turn="white")
    )
    board.play_text("44")
    assert Position.parse(drawn) == board.position


def test_dutch_answers_work_in_english():
    assert "6x7, 4 in a row, gravity" in menu("mens", "mens", "vier-op-een-rij")
    board = position("a1 b1")
    assert "Took back a1 and b1" in play(board, "terug", "stop", "a1")
    assert board.moves == ()


@pytest.mark.parametrize(("flags", "says"), [((), "Gebruik:"), (("--lang", "en"), "Usage:")])
def test_a_dutch_terminal_gets_dutch_and_a_pipe_does_not(flags, says):
    locale = {"LANGUAGE": "", "LC_ALL": "", "LC_MESSAGES": "", "LANG": "nl_NL.UTF-8"}
    with terminal("gomoku", *flags, "--help", **locale) as child:
        assert child.read().startswith(says)
    assert run("gomoku", "--help", **locale).stdout.startswith("Usage:")


@pytest.mark.parametrize(
    "command", ["gomoku solve --board tic-tac-toe", "drnim solve --piles 1,2,3"]
)
def test_the_language_may_also_follow_the_command(command):
    program, *arguments = command.split()
    after = run(program, *arguments, "--lang", "nl")
    assert after.returncode == 0
    assert after.stdout == run(program, "--lang=nl", *arguments).stdout
    assert after.stdout != run(program, *arguments).stdout
    assert "'fr' is not one of" in run(program, *arguments, "--lang", "fr").stderr


def test_an_error_carries_its_fields():
    with pytest.raises(IllegalMove) as caught:
        position("b2").play(1, 1)
    assert caught.value.reason.fields["place"] == "b2"
