"""The console game, with scripted answers."""

import io
import random
from contextlib import suppress
from pathlib import Path

import pytest

from gomoku_fast._terminal.dialogue import Dialogue, Leave
from nim import Rules
from nim._cli.console import session
from nim._cli.console.set_up import SetUp, ask_set_up
from nim._cli.console.wording import number_ranges
from tests.nim.support import ALL_RULES

ANN_STARTS, OTHER_STARTS = 1, 0  # seeds


def transcript(answers, piles=None, *, seed=ANN_STARTS, level=None, **rules):
    """What the console prints. `answers` are separated by |, and `piles` skips the set-up."""
    output = io.StringIO()
    dialogue = Dialogue(io.StringIO(answers.replace("|", "\n") + "\n"), output)
    fixed = piles and SetUp(level, ("Ann", "Bo"), piles, rules=Rules(**rules))
    with suppress(Leave):
        session.run_session(dialogue, random.Random(seed), fixed)
    return output.getvalue()


def set_up(answers, last=None):
    output = io.StringIO()
    dialogue = Dialogue(io.StringIO(answers.replace("|", "\n") + "\n"), output)
    return ask_set_up(dialogue, last or SetUp()), output.getvalue()


def test_the_extensions_are_listed_at_the_top():
    assert Path(session.__file__).read_text().startswith("# Uitbreidingen:\n# - Flexibel NIM\n")


def test_enter_gives_the_base_game():
    text = transcript("||||||" + "|3" * 6 + "|2|nee")
    assert text.startswith("Welcome to NIM!")
    assert "stones  20" in text
    assert "Player 2 takes 3 stones." in text
    assert "Player 1 took the last stone and wins!" in text
    assert text.endswith("Thanks for playing!\n")


def test_the_set_up_explains_what_was_chosen_and_remembers_it():
    chosen, text = set_up("2|easy|Ann|2|ja|1|101|3|5|6|j|yes|y")
    assert chosen == SetUp("easy", ("Ann", "Player 2"), (6, 6, 6), True, ALL_RULES)
    assert text.count("out of range") == 3
    assert "skipped, even if you have not added" in text
    assert set_up("|" * 9, chosen)[0] == chosen
    assert "No repeat: you may not" not in set_up("|" * 6)[1]


@pytest.mark.parametrize(
    "answers", ["1|Éva|  éVA |Bo||||", "1|Bo|B\u200bo|Ann||||", "2||dr. nim|Ann||||"]
)
def test_equal_names_are_asked_again(answers):
    assert set_up(answers)[1].count("already called") == 1


def test_names_are_text():
    text = transcript("1|[b]李{0}%s|\x1b[2J|||||1")
    assert "[b]李{0}%s takes 1 stone." in text
    assert "\\x1b[2J, how many" in text


def test_each_new_game_draws_its_starter():
    text = transcript("1|yes|" * 10, (1,))
    assert "Ann starts" in text
    assert "Bo starts" in text


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ("x", "'x' is not a pile"),
        ("", "I need a pile"),
        ("0", "no pile 0"),
        ("-1", "'-1' is not a pile"),
        ("9" * 30, "no pile 999"),
        ("9" * 9000, "is not a pile"),
        ("2", "pile 2 is empty"),
        ("1|0", "not 0"),
        ("1|-1", "not an amount"),
        ("1|²", "not an amount"),
        ("1|" + "9" * 30, "1, 2 or 3"),
        ("3|2", "holds only 1 stone."),
        ("1|+1", "not part of this game"),
        ("undo", "no move to undo"),
    ],
    ids=range(14),
)
def test_a_wrong_answer_is_explained_and_keeps_the_turn(answers, reason):
    text = transcript(f"{answers}|back|1|2", (5, 0, 1))
    assert reason in text
    assert text.count("Sorry") == 1
    assert "Ann takes 2 stones from pile 1." in text


def test_prompts_offer_only_what_is_allowed():
    text = transcript("1 1|1-2|2|1|+1", (9, 1), no_repeat=True, add_stones=True)
    assert "Ann, how many stones from pile 2 (add with +1)?" in text
    assert "may not repeat" in text
    assert "Ann adds 1 stone to pile 2." in text
    assert "Ann, which pile (1)?" in transcript("1 1|1 2", (9, 1), no_repeat=True)


def test_skips_and_extra_turns_are_announced():
    assert "Ann cannot take and is skipped" in transcript("1|2", (4,), no_repeat=True)
    assert "Ann emptied a pile and gets an extra" in transcript("1|1", (1, 4), extra_turn=True)


def test_an_extra_turn_is_announced_before_it_is_skipped():
    text = transcript("1 1", (1, 1), no_repeat=True, extra_turn=True)
    assert "gets an extra turn.\nAnn cannot take and is skipped" in text
    assert "extra turn.\n" not in transcript("1|2", (4,), no_repeat=True, extra_turn=True)


def test_undo_goes_back_to_before_the_askers_last_move():
    assert transcript("1|2|3|undo", (9,)).endswith(
        "stones  8\n\nBo, how many stones (take 1, 2 or 3)? \n"
    )
    text = transcript("undo|1|undo", (9,), level="perfect", seed=OTHER_STARTS)
    assert "no move to undo" in text
    assert text.endswith("stones  8\n\nAnn, how many stones (take 1, 2 or 3)? \n")


def test_hint_count_help_and_quit():
    text = transcript("HINT|count|help|1|hint|quit|3", (20,))
    assert "you lose, but this move is the hardest" in text
    assert "121,415" in text
    assert "undo    go back" in text
    assert "Hint: take 3 stones.\nWith perfect play you win." in text
    assert "Bo takes" not in text


def test_beyond_the_exact_range_everyone_says_so():
    text = transcript("hint|count|1 1", (99,) * 40, level="perfect", no_repeat=True)
    assert "there may be a better move" in text
    assert "too many positions" in text
    assert "his move may not be the best" in text


def test_only_the_easy_doctor_loses_won_games():
    def losses(level):
        games = (transcript("1|" * 5, (5,), level=level, seed=seed) for seed in range(60))
        return sum("Dr. NIM starts" in text and "Ann took the last" in text for text in games)

    assert losses("perfect") == 0 < losses("easy")


def test_long_runs_of_piles_are_shortened():
    assert number_ranges([*range(1, 8), 9, 10]) == "1 to 7, 9 or 10"
