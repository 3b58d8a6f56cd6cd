"""`drnim --lang nl`, and Dutch answers in either language."""

import json
import re

import pytest

from tests.commands import run
from tests.nim.test_console import set_up, transcript
from tests.terminal.support import call, terminal

FAULTY = """input(); print('ready')
while True:
    if input().startswith('moves'): {}
"""


def in_dutch(*arguments, answers=""):
    """A process of its own, since the language is chosen for a whole process."""
    return run("drnim", "--lang", "nl", *arguments, typed=answers.replace("|", "\n") + "\n")


def assert_in_order(text, *parts):
    for part in parts:
        assert part in text
        text = text.split(part, 1)[1]


def test_a_whole_game_with_wrong_answers():
    set_up_answers = "mens|Ans|ans||2|ja|2|6|ja|ja|ja"
    moves = "x|3|1|4|+1|pak 3|terug|2-3|1|3|stapel|1|toevoegen 1|2-2|1-3|2-3|tel|tip|hulp|2-1|1-1"
    done = in_dutch("--seed", "1", answers=f"{set_up_answers}|{moves}|nee")
    assert done.returncode == 0
    assert_in_order(
        done.stdout,
        "Welkom bij NIM!",
        "de andere speler heet al Ans",
        "Hoeveel stenen op elke stapel (6 t/m 1.000.000)?",
        "Leegmaker speelt door: maak je een stapel leeg",
        "stenen  6  6\nstapel  1  2",
        "'x' is geen stapel",
        "er is geen stapel 3; de stapels zijn 1 t/m 2",
        "een zet is 1, 2 of 3 stenen, niet 4",
        "je mag pas stenen toevoegen als je er zelf hebt gepakt",
        "Ans pakt 3 stenen van stapel 1.",
        "je hebt nog geen zet om terug te nemen",
        "Speler 2 pakt 3 stenen van stapel 2.",
        "je pakte de vorige keer 3",
        "Ans voegt 1 steen toe aan stapel 1.",
        "op stapel 2 ligt maar 1 steen",
        "Vervolgpartijen vanaf hier: ",
        "Tip: voeg 3 stenen toe aan stapel 1.\nMet perfect spel win je.",
        "  tel     tel de vervolgpartijen",
        "Speler 2 heeft een stapel leeggemaakt en speelt door.",
        "Speler 2 kan niets pakken",
        "Ans heeft de laatste steen gepakt en wint!",
        "Bedankt voor het spelen!",
    )
    assert not re.search(r"\b(the|you|stones?|piles?|takes?|player)\b", done.stdout, re.IGNORECASE)


def test_dutch_answers_work_in_english():
    english = "1|back|1|take 2|2-1|undo|2-1|1|add 2|count|help|2|1|add 1|quit|1-1"
    dutch = "1|stapel|1|neem 2|2-1|TERUG|2-1|1|voeg 2 toe|tel|hulp|2|1|toevoegen 1|stop|1-1"
    text = transcript(dutch, (5, 5), add_stones=True)
    assert text == transcript(english, (5, 5), add_stones=True)
    assert_in_order(
        text, "Ann takes 2 stones", "back to just before", "this text", "Ann adds 1 stone"
    )
    assert " is not a" not in text
    assert set_up("computer|makkelijk||||||")[0].level == "easy"
    assert "Dr. NIM" in call("drnim", "--opponent", "makkelijk", typed="1\n").stdout
    assert "Player 2" in call("drnim", "--opponent", "mens", typed="1\n").stdout
    assert set_up("mens|Ans|Bo|||||")[0].names == ("Ans", "Bo")


@pytest.mark.parametrize(
    ("arguments", "status", "expected"),
    [
        ("count", 0, "Vervolgpartijen: 121.415\n"),
        ("solve --piles 5", 0, "Een winnende zet voor de eerste speler: pak 1 steen (1-1)."),
        ("solve --piles 2,2 --moves 1-3", 2, "op stapel 1 liggen maar 2 stenen"),
        ("count --piles 20000000", 3, "hoogstens 10.000.000 stenen in totaal"),
        ("solve --piles 99x99 --no-repeat", 3, "te veel standen"),
        ("--help", 0, "Speel als bot in een competitie."),
    ],
)
def test_reports_errors_and_help(arguments, status, expected):
    done = in_dutch(*arguments.split())
    assert done.returncode == status
    assert expected in done.stdout + done.stderr


def test_the_json_of_a_solution_is_unchanged():
    arguments = ("solve", "--piles", "1001,2", "--json")
    assert json.loads(in_dutch(*arguments).stdout) == json.loads(run("drnim", *arguments).stdout)


def test_a_tournament_is_told_in_dutch_and_saved_in_english(tmp_path):
    actions = {"three": "print('1-3')", "two": "print('1-2')", "quits": "raise SystemExit('oops')"}
    bots = [tmp_path / f"{name}.py" for name in actions]
    for bot in bots:
        bot.write_text(FAULTY.format(actions[bot.stem]))
    arguments = ("tournament", *bots, "--rules", "base", "--piles", "6", "--seed", "1", "--output")
    told = in_dutch(*arguments, tmp_path / "nl.json").stdout
    run("drnim", *arguments, tmp_path / "en.json")
    assert "plaats  partijen  winst  verlies  reglementair  bot" in told
    assert "antwoordde '1-3', en dat is geen geldige zet: op de stapel ligt maar 1 steen" in told
    assert "stopte met status 1: oops" in told
    saved = (tmp_path / "nl.json").read_text()
    assert saved == (tmp_path / "en.json").read_text()
    assert "the pile holds only 1 stone" in saved
    assert "exited with status 1: oops" in saved
    assert "three pakt 3 stenen." in in_dutch("replay", tmp_path / "nl.json", "1").stdout
    assert "De bot stopte met status 1: oops." in in_dutch("check", bots[2]).stdout


def test_the_first_screen_fits_80_by_24():
    rules = ("--no-repeat", "--add-stones", "--extra-turn")
    with terminal("drnim", "--lang", "nl", "--piles", "4x15", *rules, LINES="24") as child:
        child.expect(r"welke stapel \(.*\)\? ")
        lines = re.sub(r"\x1b\[[?0-9;]*[a-z]", "", child.before + child.after).splitlines()
    assert lines[0] == "Welkom bij NIM!"
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
