"""The exercise's questions."""

import re

import pytest

from gomoku_fast.players import STRENGTHS
from tests.cli.scripts import menu


def test_the_questions_come_in_the_exercises_order():
    said = menu("computer", "computer", 2, 3, 4, "nee", 1)
    steps = ["gomoku-fast", "First player", "Second player", "(m)", "(n)", "(h)", "How many games"]
    places = [said.index(step) for step in steps]
    assert places == sorted(places)
    assert re.findall(r"(\d+) moves? made", said) == list("0123456")
    assert "It is a draw" in said


def test_enter_gives_gomoku_against_the_random_player():
    said = menu(*[""] * 6)
    assert "15x15, 5 in a row. Black (X): human. White (O): random." in said
    assert "How many games" not in said


@pytest.mark.parametrize(
    ("answers", "rules"),
    [
        (["Gomoku"], "15x15, 5 in a row."),
        (["tic-tac-toe"], "3x3, 3 in a row."),
        (["Connect Four"], "6x7, 4 in a row, gravity."),
        (["connect 4"], "6x7, 4 in a row, gravity."),
        ([3, "", "", ""], "3x3, 3 in a row."),
        ([4, 9, 12, "ja"], "4x9, 12 in a row, gravity."),
    ],
)
def test_sizes(answers, rules):
    assert f"\n{rules} Black" in menu("h", "c", *answers)


@pytest.mark.parametrize("name", ["random", "tactical", "search", *STRENGTHS])
def test_players_by_name(name):
    assert f"White (O): {name}." in menu("human", name.upper(), "tic")


@pytest.mark.parametrize("wrong", ["x", "0", "-3", "2.5", "9" * 5000], ids=lambda text: text[:5])
def test_every_question_is_asked_again(wrong):
    answers = [text for right in ("c", "c", 2, 2, 2, "no", 1) for text in (wrong, right)]
    said = menu(*answers)
    assert said.count("Sorry") == 7
    assert "Black wins after 3 moves" in said


def test_self_play_prints_statistics_and_no_board():
    said = menu("c", "c", 2, 2, 2, "no", 1234)
    assert "1,234" in said
    assert "moves made" not in said
    assert re.findall(r"(?m)^ *(\d) +([\d,]+)", said)[:5] == [
        (str(length), "1,234" if length == 3 else "0") for length in range(5)
    ]
