"""The competition as a class uses it: files, names, the check, replays and a person's game."""

import csv
import json
import shutil
import signal
from pathlib import Path

import pytest

from nim._competition.entries import read_entries
from tests.terminal.support import call

EXAMPLE = Path(__file__).parents[2] / "examples/student_bot.py"
ANSWERING = """input(); print('ready')
while True:
    if input().startswith('moves'): print({})
"""


@pytest.fixture(autouse=True)
def own_signal_handlers(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)


@pytest.fixture
def entries(tmp_path):
    """A folder in which Ann plays well, Bo takes 1 whatever the rules, and Cy cannot start."""
    for name, code in (
        ("ann b", EXAMPLE.read_text()),
        ("bo", ANSWERING.format("'1-1'")),
        ("cy", "("),
    ):
        (tmp_path / name).mkdir()
        (tmp_path / name / "bot.py").write_text(code)
    return tmp_path


def test_names(entries, monkeypatch):
    monkeypatch.chdir(entries)
    shutil.copy(EXAMPLE, "dee.py")
    texts = ["bo/bot.py", "ann b/bot.py", "dee.py", "Zoë=dee.py", "dee.py x=1", "bo=dee.py"]
    names = ["bo", "ann b", "dee", "Zoë", "dee.py x=1", "bo (2)"]
    assert [entry.name for entry in read_entries(texts)] == names
    assert read_entries(["cy/bot.py"])[0].name == "cy"


def test_a_tournament_of_files_is_tabled_saved_and_replayed(entries):
    command = ["tournament", "*/bot.py", "--rules", "base", "--piles", 9, "--output", "all.json"]
    lines = call("drnim", *command, cwd=entries).stdout.splitlines()
    assert lines[6:9] == ["   1  2  bot", "1  -  2  ann b", "2  0  -  bo"]
    assert lines[10] == "cy failed the check and did not play:"
    assert "already exists" in call("drnim", *command, cwd=entries).stderr
    listed = call("drnim", "replay", "all.json", "--bot", "bo", cwd=entries).stdout
    assert listed.endswith("2  bo against ann b, with piles 9 and rules base. ann b wins.\n")
    told = call("drnim", "replay", "all.json", 1, cwd=entries).stdout
    assert "ann b takes 1 stone." in told
    assert [line[8:] for line in told.splitlines() if line[:6] == "stones"] == [*"987430"]


@pytest.mark.parametrize(
    ("change", "number", "message"),
    [
        ({}, 1, "a forfeits: was late\nb wins by forfeit."),
        ({}, 2, "no game 2"),
        ({"moves": ["1-1", "1-9"]}, 1, "move 2"),
        ({"moves": [1]}, 1, "does not hold the JSON"),
        ({"piles": None}, 1, "does not hold the JSON"),
    ],
)
def test_a_replay_of_the_first_releases_json(change, number, message, tmp_path):
    game = {"first": "a", "second": "b", "piles": [5], "rules": [], "moves": []}
    game |= {"winner": "b", "loser": "a", "forfeit": "was late", **change}
    (tmp_path / "old.json").write_text(json.dumps({"games": [game]}), "utf-16")
    done = call("drnim", "replay", tmp_path / "old.json", number)
    assert message in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("answer", "parts"),
    [
        ("'1-1'", ["rules no-repeat\n  piles", "answered '1-1'", "you took 1 last time"]),
        ("3", ["piles 20", "answered '3'", "one word of the moves"]),
        ("1 / 0", ["piles 20", 'bot.py", line 3', "ZeroDivisionError"]),
    ],
)
def test_the_check_explains_a_mistake(answer, parts, tmp_path):
    (tmp_path / "bot.py").write_text(ANSWERING.format(answer))
    done = call("drnim", "check", "bot.py", "--rules", "no-repeat", cwd=tmp_path)
    text = " ".join(done.stdout.split())
    assert (done.returncode, [p for p in parts if " ".join(p.split()) not in text]) == (1, [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("input();", "input('Version? ');"),
        ("input().", "input('> ')."),
        ("input().", "input('Go\\n')."),
    ],
)
def test_a_prompt_is_named_as_the_mistake(old, new, tmp_path):
    (tmp_path / "bot.py").write_text(ANSWERING.format("'1-1'").replace(old, new))
    done = call("drnim", "check", "bot.py", cwd=tmp_path)
    assert (done.returncode, "The bot calls input() with a prompt" in done.stdout) == (1, True)


def test_a_whole_class_is_checked_and_ranked_in_csv(entries):
    (entries / "bo").rename(entries / "=bo")
    flags = ("*/bot.py", "--piles", 9, "--csv")
    done = call("drnim", "check", *flags, "--rules", "no-repeat", cwd=entries)
    rows = [(row["bot"], row["passed"]) for row in csv.DictReader(done.stdout.splitlines())]
    assert (done.returncode, rows) == (1, [("'=bo", "False"), ("ann b", "True"), ("cy", "False")])
    table = call("drnim", "tournament", *flags, "--rules", "base", cwd=entries).stdout.splitlines()
    assert table[0] == "place,bot,games,wins,losses,forfeits,command,failed_check"
    assert table[2] == f"2,'=bo,2,0,2,0,'{Path('=bo/bot.py')},"


def test_the_example_passes_the_check():
    done = call("drnim", "check", EXAMPLE)
    assert (done.returncode, "of 80 games" in done.stdout) == (0, True)


def test_a_person_plays_a_bot(entries):
    def game(bot, *flags):
        flags = ["--bot", f"{bot}/bot.py", "--name", "Eve", "--piles", 8, "--seed", 1, *flags]
        done = call("drnim", *flags, typed="1\n2\n1\n", cwd=entries)
        return done.stdout + done.stderr

    assert "ann b took the last stone and wins!" in game("ann b")
    assert "may not repeat that amount\n\nEve wins by forfeit." in game("bo", "--no-repeat")
    assert "SyntaxError" in game("cy")
    assert "a bot cannot play with" in game("bo", "--misere")
