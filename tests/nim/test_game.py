"""The public Game, its moves and its positions."""

import copy
import dataclasses
import pickle
from pathlib import Path

import pytest

from nim import (
    Add,
    Advice,
    Game,
    IllegalMove,
    Position,
    Rules,
    Solution,
    Take,
    UnreadableMove,
)
from tests.nim.support import ALL_RULES, played


def test_the_last_stone_wins():
    game = played([4], "3")
    assert (game.turn, game.winner, game.is_over) == (1, None, False)
    game.play(Take(0, 1))
    assert (game.winner, game.is_over, game.legal_moves()) == (1, True, [])
    assert game.count_games() == 1
    assert game.undo() == Take(0, 1)
    assert (game.winner, game.piles, game.moves) == (None, (1,), (Take(0, 3),))


def test_moves_are_frozen_and_of_two_kinds():
    assert Take(0, 1) != Add(0, 1)
    assert len({Take(0, 1), Take(0, 1), Add(0, 1)}) == 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        Take(0, 1).stones = 2


def test_the_exercises_example_of_no_repeat():
    game = played([20], "2 1", no_repeat=True)
    for allowed, taken in [([1, 3], 1), ([2, 3], 3), ([2, 3], 2)]:
        assert [move.stones for move in game.legal_moves()] == allowed
        game.play(Take(0, taken))


def test_skips_happen_and_are_undone_by_themselves():
    game = played([4], "1 2", no_repeat=True, add_stones=True)
    assert (game.turn, game.skipped, game.position.bans) == (1, (0,), (0, 2))
    game.undo()
    assert (game.turn, game.skipped, game.position.bans) == (1, (), (1, 0))


def test_both_players_can_be_skipped():
    game = played([3], "1 1", no_repeat=True)
    assert (game.turn, game.skipped, game.position.bans) == (0, (0, 1), (0, 0))


def test_extra_turns_win_from_1_1_3_2():
    assert played([1, 1, 3, 2], "1-1 2-1 3-3 4-2", extra_turn=True).winner == 0


@pytest.mark.parametrize(
    ("moves", "move", "reason"),
    [
        ("", Take(3, 1), "no pile 3; the piles are 0 to 2"),
        ("", Take(-1, 1), "no pile -1"),
        ("", Take(10**5000, 1), "no pile a huge number"),
        ("", Take(0, 0), "1, 2 or 3 stones, not 0"),
        ("", Take(0, -1), "not -1"),
        ("", Add(0, 4), "not 4"),
        ("", Take(0, 2**64 + 1), "1, 2 or 3"),
        ("", Take(1, 1), "pile 1 is empty"),
        ("", Take(2, 3), "holds only 2 stones"),
        ("", Add(0, 1), "which is nothing"),
        ("1-1 1-1", Add(0, 2), "which is 1"),
        ("1-1 1-1", Take(0, 1), "may not repeat"),
        ("1-1 1-1 2+1 1-2", Add(0, 1), "already added"),
        ("3-2", Add(0, 1), "extra turn"),
        ("1-3 1-3 3-2 1-3", Take(0, 1), "game is over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_illegal_move_is_explained_and_changes_nothing(moves, move, reason):
    game = Game([9, 0, 2], ALL_RULES)
    game.play_text(moves)
    before = game.position, game.moves
    with pytest.raises(IllegalMove, match=reason):
        game.play(move)
    assert (game.position, game.moves) == before


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("1-1, 3-1", IllegalMove, "move 2: there is no pile 3; the piles are 1 to 2"),
        ("1-1 2+1", IllegalMove, "move 2: adding stones is not part"),
        ("1-1 x", UnreadableMove, "move 2: 'x' is not a move"),
        ("2", UnreadableMove, "'2' is not a move"),
        ("1-" + "9" * 5000, UnreadableMove, "not a move"),
    ],
    ids=range(5),
)
def test_typed_moves_are_all_or_none(text, error, message):
    game = Game([5, 5])
    with pytest.raises(error, match=message):
        game.play_text(text)
    assert game.moves == ()


@pytest.mark.parametrize(
    "piles", [[], [0, 0], [-1, 5], [2.0], [True], "12", {1, 2}, 7, None, [10**19], range(10**9)]
)
def test_bad_piles(piles):
    with pytest.raises(ValueError, match=r"pile|stone"):
        Game(piles)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"bans": (1, 0)}, "no-repeat rule"),
        ({"may_add": (1, 0)}, "add-stones rule"),
        ({"extra_turn": True}, "extra-turn rule"),
        ({"turn": 2}, "turn"),
        ({"bans": (4, 0), "rules": ALL_RULES}, "bans"),
        ({"bans": (1,), "rules": ALL_RULES}, "pair"),
        ({"may_add": (1, 0), "has_added": (True, False), "rules": ALL_RULES}, "add again"),
        ({"rules": "no-repeat"}, "Rules"),
    ],
)
def test_bad_positions(fields, reason):
    with pytest.raises(ValueError, match=reason):
        Position((5,), **fields)


def test_a_game_starts_from_a_position():
    game = Game([10**18, 3], ALL_RULES)
    game.play_text("2-1 2-1 1+1")
    for twin in (Game(game.position), Game(game.position, ALL_RULES)):
        assert (twin.position, twin.moves) == (game.position, ())
        assert twin.legal_moves() == game.legal_moves()
    assert game.position in {twin.position}


@pytest.mark.parametrize(
    "clone", [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_copies_are_independent_and_keep_the_history(clone):
    game = played([4, 1], "2-1 1-2 1-1 1-1", no_repeat=True, extra_turn=True)
    twin = clone(game)
    assert (twin.position, twin.moves, twin.winner) == (game.position, game.moves, game.winner)
    while twin.moves:
        twin.undo()
    assert (twin.piles, game.piles) == ((4, 1), (0, 0))
    with pytest.raises(IndexError):
        twin.undo()


def test_pickles_of_version_1_keep_opening():
    pinned = Path(__file__).with_name("data") / "version1.pickle"
    game, position, *values = pickle.loads(pinned.read_bytes())
    assert game.moves == (Take(1, 1), Take(2, 2), Add(0, 2))
    assert game.position == position
    assert position == Position(
        (5, 0, 5), turn=1, bans=(0, 2), may_add=(0, 3), has_added=(True, False), rules=ALL_RULES
    )
    assert values == [
        *(ALL_RULES, Take(0, 1), Add(1, 2)),
        *(Solution(0, True, Take(0, 1)), Advice(Take(0, 1), True, 0)),
    ]


def test_a_pickle_of_a_later_version_says_so():
    with pytest.raises(ValueError, match="upgrade"):
        Game.__new__(Game).__setstate__((2, None))


def test_rules_refuse_text():
    with pytest.raises(TypeError, match="no_repeat"):
        Rules(no_repeat="no")


def test_piles_are_columns_over_their_counts():
    assert str(Game([2, 0, 1])).splitlines() == [
        "        o",
        "        o     o",
        "stones  2  0  1",
        "pile    1  2  3",
    ]


@pytest.mark.parametrize("piles", [[1000], [15] * 40, [1000] * 40])
def test_large_games_fit_a_screen(piles):
    lines = str(Game(piles)).splitlines()
    assert len(lines) < 30
    assert max(map(len, lines)) < 80
    counts = [word for line in lines if line.startswith("stones") for word in line.split()[1:]]
    assert counts == list(map(str, piles))
