"""The native game, solver and counter against known values and against the naive model."""

import json
import random
from pathlib import Path

import pytest

from gomoku_fast._runtime.control import Control
from nim import Game, Rules, solve
from nim._common.jobs import count_sets, reachable_shapes
from nim._counting.count import _statuses_per_set
from nim._counting.counter import GameCounter
from nim._solving.formula import by_formula
from nim._solving.solver import Solver
from tests.models.nim import State
from tests.nim.support import (
    ALL_RULES,
    as_move,
    as_pair,
    every_rule_set,
    game_at,
    model_of,
    state_of,
)

# These winners and counts are ours, computed apart from this package. They are not published.
REFERENCE = Path(__file__).with_name("data") / "reference.jsonl"
SMALL_STARTS = [(13,), (4, 5), (1, 2, 3), (1, 1, 0, 2)]


@every_rule_set
def test_known_winners_and_counts(rules):
    facts = [json.loads(line) for line in REFERENCE.read_text().splitlines()]
    facts = [f for f in facts if Rules(f["no_repeat"], f["add_stones"], f["extra_turn"]) == rules]
    assert len(facts) == 9
    for fact in facts:
        game = Game(fact["piles"], rules)
        assert solve(game).first_player_wins == fact["first_player_wins"], fact
        assert game.count_games() == int(fact["games"]), fact


def check_every_state(piles, rules):
    model, solver = model_of(rules), Solver(Game(piles, rules))
    solver.fill(Control())
    for state in model.reachable(State(piles)):
        if not any(state.piles):
            continue
        game = game_at(state, rules)
        assert solver.winner(game) == model.winner(state), state
        assert game._extensions_matter() or by_formula(game)[0] == model.winner(state), state
        assert sorted(map(as_pair, game.legal_moves())) == sorted(model.moves(state)), state
        for move in model.moves(state):
            game.play(as_move(move))
            after = model.after(state, move)
            assert (game.piles, game.turn) == (after.piles, after.turn), (state, move)
            game.undo()
        assert state_of(game) == state


@every_rule_set
@pytest.mark.parametrize("piles", SMALL_STARTS)
def test_every_reachable_state(piles, rules):
    check_every_state(piles, rules)


@pytest.mark.slow
@every_rule_set
@pytest.mark.parametrize("piles", [(60,), (11, 12), (4, 5, 7), (1, 1, 3, 2), (1, 1, 1, 1, 2)])
def test_every_reachable_state_of_larger_games(piles, rules):
    check_every_state(piles, rules)


def random_state(rng, rules):
    """Any valid state, also one that no game reaches."""
    piles = (*(rng.randrange(5) for _ in range(rng.randrange(4))), rng.randrange(1, 7))
    added = tuple(rules.add_stones and rng.random() < 0.3 for _ in range(2))
    return State(
        piles,
        turn=rng.randrange(2),
        bans=tuple(rng.randrange(4) * rules.no_repeat for _ in range(2)),
        taken=tuple(rng.randrange(4) * (rules.add_stones and not spent) for spent in added),
        added=added,
        extra=rules.extra_turn and rng.random() < 0.3,
    )


@every_rule_set
def test_any_position_from_a_cold_start(rules):
    rng, model = random.Random(1), model_of(rules)
    for _ in range(15):
        start = random_state(rng, rules)
        game, state = game_at(start, rules), model.settled(start)
        assert state_of(game) == state
        assert solve(game).winner == model.winner(state), state
        assert game.count_games() == model.count(state), state


def test_counts_of_thousands_of_digits():
    ways = [0, 0, 1]
    for _ in range(20_000):
        ways = [*ways[1:], sum(ways)]
    assert Game([20_000]).count_games() == ways[-1]


@every_rule_set
@pytest.mark.parametrize("piles", [[200], [20, 20], [6] * 4, [2] * 15, [1, 1, 1, 9]], ids=str)
def test_the_forecast_assumes_no_more_positions_than_there_are(piles, rules):
    game = Game(piles, rules)
    counter = GameCounter(game, Control())
    counter.run()
    assert counter.sets * _statuses_per_set(game) <= 1.1 * counter.positions


def test_many_equal_piles():
    assert Game([1] * 25).count_games() == 15_511_210_043_330_985_984_000_000  # 25!


@pytest.mark.parametrize("piles", [(3,), (2, 9), (1, 1, 2), (0, 0, 0, 4)])
def test_shapes_hold_every_reachable_set(piles):
    shapes = reachable_shapes(piles, 2)
    sets = [set() for _ in shapes]
    for state in model_of(ALL_RULES).reachable(State(piles, taken=(3, 3))):
        sets[sum(state.added)].add(tuple(sorted(state.piles)[-len(shapes[0]) :]))
    for shape, reached in zip(shapes, sets, strict=True):
        assert all(size <= bound for s in reached for size, bound in zip(s, shape, strict=True))
        assert len(reached) <= count_sets(shape)


def test_sets_of_equal_piles_are_a_binomial():
    assert count_sets([30] * 6) == 1_947_792  # 36 choose 6


@pytest.mark.slow
@every_rule_set
@pytest.mark.parametrize("piles", [[30] * 6, [15] * 8, [100] * 4, [2] * 60, [1, 7, 900]], ids=len)
def test_large_tables_agree_with_their_own_successors(piles, rules):
    """Beyond the model's reach: along random games, the mover wins just if some move does."""
    rng, solver = random.Random(0), Solver(Game(piles, rules))
    solver.fill(Control())
    for _ in range(5):
        game = Game(piles, rules)
        while not game.is_over:
            winners = set()
            for move in game.legal_moves():
                game.play(move)
                winners.add(solver.winner(game))
                game.undo()
            assert (solver.winner(game) == game.turn) == (game.turn in winners)
            game.play(rng.choice(game.legal_moves()))
