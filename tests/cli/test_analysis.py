"""`count` and `hint` at the move prompt."""

import pytest

import gomoku_fast
from gomoku_fast import Board
from gomoku_fast._cli.console import analysis
from tests.cli.scripts import play, position


@pytest.fixture
def impatient(monkeypatch):
    """No count is quick enough to be given at once."""
    monkeypatch.setattr(analysis, "_EXACT_SECONDS", 1e-9)
    monkeypatch.setattr(analysis, "_ESTIMATE_SECONDS", 0.02)


@pytest.mark.parametrize(
    ("moves", "rules", "games"),
    [("", (3, 3, 3), "255,168"), ("", (3, 3, 5), "362,880"), ("a1 a2 b1 b2 c1", (3, 3, 3), "1")],
)
def test_a_quick_count_is_exact(moves, rules, games):
    said = play(position(moves, rules), "count")
    assert f"exactly: {games}\n" in said
    assert "estimate" not in said.lower()


@pytest.mark.usefixtures("impatient")
def test_a_count_out_of_reach_is_a_labelled_estimate():
    board = Board()
    said = play(board, "count", "h8")
    assert "estimate" in said.lower()
    assert "exactly" not in said
    assert "Wait for it?" not in said
    assert board.move_count == 1


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("answer", ["yes", ""])
def test_a_count_in_reach_is_offered(answer):
    said = play(Board(4, 4, 4), "count", answer)
    assert said.lower().index("estimate") < said.index("Wait for it?")
    games = gomoku_fast.count(Board(4, 4, 4)).games
    assert (f"exactly: {games:,}" in said) == (answer == "yes")


@pytest.mark.parametrize(
    ("moves", "hint"),
    [
        ("a1 a2 b1 b2", "Hint: c1. It is a proved win for you."),
        ("a1 a2 b1 c1 b2", "It is a proved loss for you"),
        ("a1 b2 b1", "Hint: c1. It is a proved draw"),
    ],
)
def test_hint_says_what_is_proved(moves, hint):
    board = position(moves)
    assert hint in play(board, "hint")
    assert board.moves == position(moves).moves


def test_hint_claims_no_proof_in_an_open_position():
    said = play(position("h7", (15, 15, 5)), "hint")
    assert "Hint: " in said
    assert "proved" not in said


def test_a_hint_that_cannot_be_given_keeps_the_game():
    board = position("a1 a2 b1 b2 c1")
    assert "Sorry, the game is over" in play(board, "hint", "undo")
    assert board.move_count == 3


@pytest.mark.usefixtures("impatient")
def test_slow_planning_is_cut_short_and_left_to_the_player(monkeypatch):
    def endless(board, progress):
        while True:
            progress(0.0)

    monkeypatch.setattr(analysis, "hurried_forecast", endless)
    monkeypatch.setattr(analysis, "_PLANNING_SECONDS", 0.01)
    assert "may prove out of reach. Wait for it?" in play(Board(4, 4, 4), "count")


def test_count_recursive_runs_the_recursion_and_shows_its_time(monkeypatch):
    monkeypatch.delattr(analysis, "count")  # which would take a faster way
    said = play(position(), "Count  recursive", "count quickly")
    assert "exactly: 255,168\n" in said
    assert "The recursion took 0." in said
    assert "type count or count recursive" in said


def test_a_hopeless_recursion_is_refused_and_the_game_goes_on():
    board = Board()
    assert "would take more than" in play(board, "count recursive", "h8")
    assert board.move_count == 1
