"""Dr. NIM's play, and what solve and count_games do at their limits."""

import random

import pytest

from gomoku_fast._runtime import workers
from nim import BudgetExceeded, DrNim, Game, Rules, Take, advise, solve
from nim._doctor.advice import miniatures
from tests.models.nim import State
from tests.nim.support import (
    ALL_RULES,
    as_pair,
    every_rule_set,
    game_at,
    model_of,
    played,
    state_of,
)


def right_answers(model, state, loser):
    """How few winning moves the loser can leave, after any further moves of their own."""
    successors = [model.after(state, move) for move in model.moves(state)]
    if state.turn == loser:
        return min(right_answers(model, after, loser) for after in successors)
    return sum(model.winner(after) == state.turn for after in successors)


@every_rule_set
@pytest.mark.parametrize("piles", [(10,), (1, 2, 2), (14, 3)])
def test_he_wins_what_is_won_and_resists_what_is_lost(piles, rules):
    model, doctor = model_of(rules), DrNim(memory="1G")
    doctor.advise(Game(piles, rules))
    states = sorted(state for state in model.reachable(State(piles)) if any(state.piles))
    for state in random.Random(0).sample(states, min(len(states), 60)):
        advice = doctor.advise(game_at(state, rules))
        assert (advice.proved, advice.winner) == (True, model.winner(state))
        after = model.after(state, as_pair(advice.move))
        if advice.winner == state.turn:
            assert model.winner(after) == state.turn, state
        else:
            fewest = right_answers(model, state, state.turn)
            assert right_answers(model, after, state.turn) == fewest, state


@every_rule_set
def test_he_wins_both_standard_starts_as_second_player(rules):
    rng, doctor = random.Random(0), DrNim()
    for piles in ([20], [15] * 4):
        game = Game(piles, rules)
        while not game.is_over:
            game.play(doctor.advise(game).move if game.turn else rng.choice(game.legal_moves()))
        assert game.winner == 1


@every_rule_set
def test_a_shared_table_gives_the_advice_of_a_private_one(rules):
    rng, doctor = random.Random(0), DrNim(memory="1G")
    for piles in ([7, 8, 0], [16, 3], [1, 2, 2, 7]):
        game = Game(piles, rules)
        while not game.is_over:
            assert advise(game.position) == doctor.advise(game)
            assert solve(game.position).best_move == advise(game).move
            game.play(rng.choice(game.legal_moves()))
        assert solve(game.position).winner == game.winner


def test_one_doctor_serves_unrelated_games():
    rng, doctor = random.Random(0), DrNim(memory="1G")
    models = {rules: model_of(rules) for rules in (Rules(True), Rules(True, False, True))}
    for _ in range(100):
        rules = rng.choice(list(models))
        game = Game([rng.randrange(5), rng.randrange(5), rng.randrange(1, 7)], rules)
        assert doctor.advise(game).winner == models[rules].winner(state_of(game))


def test_the_base_game_is_proved_at_any_size():
    game = Game([10**18] * 9_999 + [10**18 - 1])
    assert advise(game).proved
    assert solve(game).best_move == Take(9_999, 3)


def test_winners_are_plain_numbers():
    assert [type(solve(Game([4], rules)).winner) for rules in (Rules(), ALL_RULES)] == [int, int]


@pytest.mark.parametrize("piles", [[15] * 40, [10**18], [*range(100)]], ids=len)
def test_beyond_his_range_he_moves_but_solve_refuses(piles):
    game = Game(piles, ALL_RULES)
    advice = advise(game)
    assert (advice.proved, advice.winner) == (False, None)
    assert advice.move in game.legal_moves()
    with pytest.raises(BudgetExceeded, match="too many positions"):
        solve(game)


@every_rule_set
def test_miniatures_have_only_legal_moves(rules):
    rng = random.Random(0)
    game = Game([1] * 9 + [2] * 4 + [40], rules)
    while not game.is_over:
        for miniature, real_pile in miniatures(game):
            assert miniature.turn == game.turn
            moves = {type(m)(real_pile[m.pile], m.stones) for m in miniature.legal_moves()}
            assert moves <= set(game.legal_moves())
        game.play(rng.choice(game.legal_moves()))


def test_a_finished_game_has_a_winner_but_no_move():
    game = played([2], "2", no_repeat=True)
    assert (solve(game).winner, solve(game).best_move) == (0, None)
    with pytest.raises(ValueError, match="over"):
        advise(game)


@pytest.mark.parametrize("job", [solve, Game.count_games])
def test_budgets(job):
    game = Game([9] * 18, ALL_RULES)
    with pytest.raises(BudgetExceeded, match="time limit"):
        job(game, time_limit=0.05)
    with pytest.raises(BudgetExceeded, match="memory"):
        job(game, memory="75M")
    assert (game.piles, game.moves) == ((9,) * 18, ())


@pytest.mark.parametrize("piles", [[10**18], [100] * 40])
def test_a_hopeless_count_is_refused_at_once(piles):
    with pytest.raises(BudgetExceeded, match="count"):
        Game(piles).count_games()


@pytest.mark.parametrize("job", [solve, advise, Game.count_games])
@pytest.mark.parametrize("rules", [Rules(), ALL_RULES], ids=["formula", "table"])
def test_progress_rises_to_one(job, rules):
    shares = []
    job(Game([12] * 3, rules), progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize(("job", "piles"), [(solve, [70] * 4), (Game.count_games, [14] * 4)])
def test_progress_passes_through_the_middle(job, piles, monkeypatch):
    monkeypatch.setattr(workers, "_TICK_SECONDS", 0.001)
    shares = []
    job(Game(piles, ALL_RULES), progress=shares.append)
    assert shares == sorted(shares)
    assert any(0 < share < 0.99 for share in shares)


def test_he_recovers_from_an_interrupted_search():
    def interrupt(_share):
        raise KeyboardInterrupt

    doctor, game = DrNim(memory="1G"), Game([15] * 4, ALL_RULES)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            doctor.advise(game, progress=interrupt)
        assert doctor.advise(game).winner == 1


@pytest.mark.slow
@every_rule_set
@pytest.mark.parametrize("piles", [[30] * 6, [15] * 8, [100] * 4, [100_000]], ids=len)
def test_his_exact_range(piles, rules):
    game = Game(piles, rules)
    assert advise(game, memory="2G").winner == solve(game, memory="2G").winner
