"""Translates between the product and the naive model."""

from dataclasses import asdict
from itertools import product

import pytest

from nim import Add, Game, Position, Rules, Take
from nim._game.notation import rule_names
from nim._game.position import rule_labels
from tests.models.nim import Model, State

RULE_SETS = [Rules(*flags) for flags in product([False, True], repeat=3)]
ALL_RULES = Rules(no_repeat=True, add_stones=True, extra_turn=True)
ALL_FLAGS = ["--no-repeat", "--add-stones", "--extra-turn"]

VARIANTS = [
    Rules(max_take=most, misere=misere)
    for most, misere in product([1, 2, 3, 4, 6, None], [False, True])
    if misere or most != 3
]

every_rule_set = pytest.mark.parametrize(
    "rules", RULE_SETS, ids=lambda rules: "+".join(rule_names(rules)) or "base"
)


every_variant = pytest.mark.parametrize(
    "rules", VARIANTS, ids=lambda rules: "+".join(rule_labels(rules))
)


def model_of(rules):
    return Model(**asdict(rules))


def state_of(game):
    now = game.position
    return State(now.piles, now.turn, now.bans, now.may_add, now.has_added, now.extra_turn)


def game_at(state, rules):
    return Game(
        Position(
            state.piles,
            turn=state.turn,
            bans=state.bans,
            may_add=state.taken,
            has_added=state.added,
            extra_turn=state.extra,
            rules=rules,
        )
    )


def as_move(pair):
    pile, change = pair
    return Add(pile, change) if change > 0 else Take(pile, -change)


def as_pair(move):
    return move.pile, move.stones if isinstance(move, Add) else -move.stones


def played(piles, moves, **rules):
    game = Game(piles, Rules(**rules))
    game.play_text(moves)
    return game
