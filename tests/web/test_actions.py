"""What each action does to the address, and what the page is then told."""

import random
import re

import pytest

from gomoku_fast import Board
from gomoku_fast._game.notation import cell_names
from gomoku_fast._records.record import Record
from gomoku_fast._web.actions import ACTIONS
from gomoku_fast._web.address import Address
from gomoku_fast._web.view import view_of
from tests.web.support import CONNECT_FOUR, TIC_TAC_TOE

FRIENDS = "first=human&second=human"
RENJU = "rule=renju&black=h8+h9+g7+f7&white=a1+b1+c1+k9"


def after(text, *steps):
    """The address after steps such as "play h8". It goes through its text each time."""
    address = Address.parse(text)
    for step in steps:
        action, _, value = step.partition(" ")
        address = Address.parse(str(ACTIONS[action](address, value)))
    return address


def shown(*steps):
    return view_of(after(*steps))


def test_an_address_leaves_out_what_is_usual():
    assert str(after("", "play h8")) == "v=1&moves=h8"
    assert cell_names(after(f"{CONNECT_FOUR}&moves=445").moves) == "d1 d2 e1"


@pytest.mark.parametrize(
    ("address", "says"),
    [
        ("moves=h8+h8", "move 2: h8 is already occupied"),
        ("rows=0", "rows must be at least 1"),
        ("rows=1001", "rows must be at most 1000"),
        ("k=five", "k must be a whole number, not 'five'"),
        ("gravity=yes", "gravity must be one of 0, 1"),
        ("rule=renju&k=4", "renju is played with five"),
        ("first=me", "first must be one of human"),
        ("ply=-1", "ply must be a whole number"),
        ("v=2", "a later release"),
        (f"{TIC_TAC_TOE}&swap2=3", "swap2 needs four or more"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(address, says):
    with pytest.raises(ValueError, match=says):
        shown(address)


def test_only_the_side_of_a_person_can_be_played():
    assert shown("", "play h8")["isThinking"]
    with pytest.raises(ValueError, match="not possible now"):
        after("", "play h8", "play h9")


def test_undo_and_redo_take_a_move_and_its_reply():
    game = "moves=h8+i9+h9+i8"
    assert [after(game, *steps).ply for steps in (["undo"], ["undo", "undo", "redo"])] == [2, 2]
    assert cell_names(after(game, "undo", "play a1").moves) == "h8 i9 a1"
    assert shown(game, "undo", "swap")["isThinking"]
    assert not shown(game, "step back")["isThinking"]  # which would end the rest of the game
    assert not shown(game, "undo", "undo")["mayUndo"]


def test_a_resignation_is_saved_and_can_be_undone():
    assert shown("moves=h8+i9", "resign")["headline"] == "White wins"
    assert after("moves=h8+i9", "resign").record().details["RE"] == "W+R"
    assert after("moves=h8+i9", "resign", "undo") == after("moves=h8+i9")


@pytest.mark.parametrize(
    ("steps", "players"),
    [
        (["choose black"], ("human", "club")),
        (["choose white"], ("club", "human")),
    ],
)
def test_swap2_seats_the_players_by_the_choice(steps, players):
    address = after("swap2=3&first=club&second=human&moves=h8+i9+h9", *steps)
    assert (address.players, address.chosen) == (players, True)


def test_swap2_with_two_more_stones_which_undo_leaves():
    steps = [f"swap2=3&{FRIENDS}", "play h8", "play i9", "play h9"]
    assert shown(*steps)["isChoosing"] & shown(*steps)["mayAdd"]
    steps += ["choose", "play a1", "play a2"]
    assert shown(*steps)["isChoosing"] > shown(*steps)["mayAdd"]
    steps += ["choose white", "play a3"]
    assert shown(*steps)["headline"] == "Black is to move"
    assert not shown(*steps, "go 5")["mayUndo"]
    assert not shown(*steps, "go 2")["board"]["isOpen"]


def test_the_game_is_still_there_after_other_moves():
    steps = ["moves=h8+i9+h9+i8&view=review&PB=Ann", "go 1", "play a1", "play a2"]
    assert (cell_names(after(*steps).moves), cell_names(after(*steps).line)) == (
        "h8 i9 h9 i8",
        "h8 a1 a2",
    )
    assert after(*steps, "step back", "step back", "go 9") == after(steps[0])
    assert after(*steps, "show play", "show review") == after(steps[0])
    assert after(*steps[:2], "play i9") == after(steps[0], "go 2")
    assert (cell_names(after(*steps, "keep").moves), after(*steps, "keep").about) == (
        "h8 a1 a2",
        {},
    )


def test_the_engine_answers_a_retry_even_of_the_same_move():
    steps = ["moves=h8+i9+h9&view=review", "try 1"]
    assert not shown(*steps)["isThinking"]
    assert shown(*steps, "play i9")["isThinking"]
    assert after(steps[0], "try 0").line == ()


def test_an_analysis_of_an_empty_board_becomes_the_game():
    assert cell_names(after("view=analyse", "play h8", "play i9", "show review").moves) == "h8 i9"


def test_setting_up_keeps_the_turn_sensible_and_refuses_what_cannot_stand():
    steps = [f"{CONNECT_FOUR}&moves=44", "show setup", "place a1 black"]
    assert str(after(*steps).start).endswith(
        "...o.../x..x... 6x7, 4 in a row, gravity, white to move"
    )
    assert after(*steps, "place a1 black") == after(*steps, "place a1 empty") == after(*steps[:2])
    assert shown(*steps, "turn black")["headline"] == "Red is to move"
    with pytest.raises(ValueError, match="d2"):
        after(*steps, "place d1 empty")


def test_renju_names_its_forbidden_points():
    forbidden = shown(RENJU)["board"]["forbidden"]
    assert forbidden == {"h7": "h7 makes two open threes at once, which renju forbids Black."}
    assert shown(RENJU, "play h7")["headline"] == "White wins"


def test_comments_that_no_address_can_hold_are_left_out_with_a_note():
    record = Record(Board(), comments={0: ["x" * 600_000]}, players=("Ann", None))
    assert Address.of_record(record, is_file=True).about == {"PB": "Ann"}
    assert "too long" in record.notes[0]


@pytest.mark.parametrize(
    "start", [TIC_TAC_TOE, CONNECT_FOUR, f"rows=4&cols=4&k=4&swap2=3&{FRIENDS}"]
)
def test_any_actions_give_a_view_that_a_reload_repeats_or_else_a_refusal(start):
    rng, address, done = random.Random(1), Address.parse(start), set()
    values = {
        "play": [f"{col}{row}" for col in "abc" for row in "123"],
        "choose": ["black", "white", ""],
        "seat": ["human human", "human human", "club human"],
        "show": ["play", "play", "analyse", "review", "setup"],
        "place": ["a1 black", "b1 white", "a1 empty"],
        "turn": ["black", "white"],
        "step": ["on", "back"],
        "open": [start],
    }
    for action in rng.choices([*ACTIONS, *["play"] * 12], k=1000):
        try:
            following = ACTIONS[action](address, rng.choice(values.get(action, "0129")))
            view = view_of(following)
        except ValueError as error:
            assert not re.search("Position|index|literal", str(error))  # noqa: PT017
            continue
        address, _ = Address.parse(view["address"]), done.add(action)
        assert address == following
    assert len(done) >= len(ACTIONS) - 1
