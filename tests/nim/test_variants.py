"""Another largest take, and misère play."""

import json
import pickle
import random
from itertools import combinations_with_replacement

import pytest

from nim import BudgetExceeded, DrNim, Game, IllegalMove, Position, Rules, Take, advise, solve
from nim._doctor.levels import choose
from tests.models.nim import State
from tests.nim.support import as_pair, every_variant, model_of, played
from tests.nim.test_console import transcript
from tests.nim.test_doctor import right_answers
from tests.terminal.support import call

SMALL = [*combinations_with_replacement(range(7), 3), (1, 1, 1, 1), (1, 3, 5, 7), (23, 16), (30,)]


@every_variant
def test_every_small_position_against_the_model(rules):
    model = model_of(rules)
    for state in map(State, SMALL):
        winner, position = model.winner(state), Position(state.piles, rules=rules)
        assert solve(position).winner == winner, state
        if not any(state.piles):
            continue
        assert list(map(as_pair, Game(position).legal_moves())) == model.moves(state)
        after = model.after(state, as_pair(advise(position).move))
        assert model.winner(after) == winner, state
        if winner == 1 and any(after.piles):
            assert right_answers(model, after, 0) == right_answers(model, state, 0), state


@every_variant
def test_counts_against_the_model(rules):
    model = model_of(rules)
    for piles in [(1,), (90,), (2, 2, 9), (1, 3, 5, 7)]:
        assert Game(piles, rules).count_games() == model.count(State(piles))


def test_a_huge_take_is_played_undone_and_pickled():
    game = Game([10**18, 5], Rules(max_take=None, misere=True))
    game.play(advise(game).move)
    twin = pickle.loads(pickle.dumps(game))
    assert (twin.piles, twin.rules) == ((5, 5), game.rules)
    assert twin.undo() == Take(0, 10**18 - 5)
    twin.copy().play(choose("random", DrNim(), twin, random.Random(0))[0])
    for job in (Game.legal_moves, Game.count_games):
        with pytest.raises(BudgetExceeded):
            job(twin)


@pytest.mark.parametrize(
    ("most", "stones", "reason"),
    [(5, 6, "largest move in this game is 5"), (None, 0, "at least 1"), (None, 2**70, "only 9")],
)
def test_an_illegal_amount_is_explained(most, stones, reason):
    with pytest.raises(IllegalMove, match=reason):
        Game([9], Rules(max_take=most)).play(Take(0, stones))


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"max_take": 0}, "at least 1"),
        ({"max_take": "any"}, "whole number"),
        ({"misere": "no"}, "True or False"),
        ({"misere": True, "no_repeat": True}, "cannot be combined"),
        ({"max_take": 4, "extra_turn": True}, "cannot be combined"),
    ],
)
def test_bad_rules(fields, reason):
    with pytest.raises(ValueError, match=reason):
        Rules(**fields)


def test_a_repr_names_the_variant():
    game = played([4], "4", max_take=None, misere=True)
    assert repr(game) == "<Game [0], misere, max-take any: player 1 has won>"
    assert eval(repr(game.rules)) == game.rules


def test_the_flags():
    done = call("drnim", "solve", "--piles", "1,1,9", "--max-take", "any", "--misere", "--json")
    assert json.loads(done.stdout)["best_move"] == "3-8"
    assert "neither the word any" in call("drnim", "count", "--max-take", "0").stderr
    assert "1 to 5 stones" in call("drnim", "--max-take", "5").stdout


def test_the_console_explains_and_plays_a_variant():
    text = transcript("999999|1", (10**6,), max_take=None, misere=True)
    assert "last stone on the table loses" in text
    assert "(take 1 to 1000000)" in text
    assert "Bo took the last stone, so Ann wins!" in text
