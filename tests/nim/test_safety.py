"""The native code is as safe to call as Python."""

import copy
import pickle
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from nim import Add, DrNim, Game, IllegalMove, Position, Rules, Take, advise, solve
from nim._counting.counter import GameCounter
from nim._game.notation import move_name
from nim._solving.solver import Solver
from tests.commands import run
from tests.models.nim import State
from tests.nim.support import ALL_RULES, RULE_SETS, VARIANTS, as_move, as_pair, model_of, state_of

MODELS = {rules: model_of(rules) for rules in RULE_SETS + VARIANTS}
HUGE = st.sampled_from([2**31, 2**32 + 1, 2**63, 2**64 + 1, -(2**63) - 1, 10**100])
WRONG_TYPE = st.sampled_from([None, 1.0, float("nan"), "1", b"1", True, (), [1], {}, object])
NUMBER = st.integers(-2, 5) | HUGE

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory limits")


def altered(value, data):
    """A nested tuple with one part replaced."""
    if isinstance(value, tuple) and value and data.draw(st.integers(0, 4)):
        index = data.draw(st.integers(0, len(value) - 1))
        return (*value[:index], altered(value[index], data), *value[index + 1 :])
    return data.draw(NUMBER | WRONG_TYPE | st.sampled_from(["1-1 1-1", "9+9"]))


@seed(1)
class GameAgainstModel(RuleBasedStateMachine):
    @initialize(
        piles=st.lists(st.integers(0, 4), min_size=1, max_size=3).filter(any),
        rules=st.sampled_from(RULE_SETS) | st.sampled_from(list(MODELS)),
    )
    def start(self, piles, rules):
        self.game, self.model, self.doctor = Game(piles, rules), MODELS[rules], DrNim()
        self.states, self.moves = [State(tuple(piles))], []

    def legal(self):
        return [as_move(pair) for pair in self.model.moves(self.states[-1])]

    @precondition(lambda self: self.legal())
    @rule(data=st.data(), typed=st.booleans())
    def play(self, data, typed):
        move = data.draw(st.sampled_from(self.legal()))
        self.game.play_text(move_name(move)) if typed else self.game.play(move)
        self.states.append(self.model.after(self.states[-1], as_pair(move)))
        self.moves.append(move)

    @rule(kind=st.sampled_from([Take, Add]), pile=NUMBER, stones=NUMBER)
    def play_illegal(self, kind, pile, stones):
        if kind(pile, stones) not in self.legal():
            with pytest.raises(IllegalMove):
                self.game.play(kind(pile, stones))

    @rule(junk=WRONG_TYPE)
    def pass_wrong_types(self, junk):
        game = self.game
        calls = [game.play, solve, advise, game.__init__, game.__setstate__, game._copy_from]
        calls += [lambda x: game.play(Take(x, 1)), lambda x: game.play(Add(0, x))]
        calls += [lambda x: game.play_text([x]), lambda x: game.count_games(time_limit=[x])]
        for call in calls:
            with pytest.raises((TypeError, ValueError)):
                call(junk)

    @rule()
    def undo(self):
        if self.moves:
            assert self.game.undo() == self.moves.pop()
            self.states.pop()
        else:
            with pytest.raises(IndexError):
                self.game.undo()

    @rule(how=st.sampled_from([Game.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]))
    def go_on_with_a_copy(self, how):
        self.game = how(self.game)

    @precondition(lambda self: self.legal())
    @rule()
    def restart_from_the_position(self):
        self.game, self.states, self.moves = Game(self.game.position), self.states[-1:], []

    @rule(data=st.data())
    def open_an_altered_pickle(self, data):
        twin = Game.__new__(Game)
        try:
            twin.__setstate__(altered(self.game.__reduce__()[2], data))
        except ValueError:
            return
        if twin.rules.max_take != 3 and max(twin.piles) > 100:  # too many moves to list
            return
        expected = model_of(twin.rules).moves(state_of(twin))
        assert sorted(map(as_pair, twin.legal_moves())) == sorted(expected)

    @rule()
    def analyse(self):
        state = self.states[-1]
        assert self.game.count_games() == self.model.count(state)
        assert solve(self.game).winner == self.model.winner(state)
        if self.legal():
            assert self.doctor.advise(self.game) == advise(self.game)

    @invariant()
    def agrees_with_the_model(self):
        game, state = self.game, self.states[-1]
        assert (state_of(game), game.piles, game.turn) == (state, state.piles, state.turn)
        assert game.moves == tuple(self.moves)
        assert set(game.legal_moves()) == set(self.legal())
        assert game.is_over == (not any(state.piles))
        assert game.winner == (self.model.winner(state) if game.is_over else None)
        assert "stones" in str(game)
        assert str(list(state.piles)) in repr(game)


TestGameAgainstModel = GameAgainstModel.TestCase
TestGameAgainstModel.settings = settings(
    max_examples=30, stateful_step_count=30, deadline=None, database=None
)


def test_a_subclass_that_skips_init_gets_errors():
    class Lazy(Game):
        def __init__(self):
            pass

    calls = [str, repr, solve, advise, pickle.dumps, Game.copy, Game.undo, Game.legal_moves]
    calls += [Game.count_games, lambda g: g.play(Take(0, 1)), lambda g: g.play_text("1")]
    for name in ("piles", "rules", "position", "moves", "turn", "skipped", "is_over", "winner"):
        calls.append(lambda game, name=name: getattr(game, name))
    for call in calls:
        with pytest.raises(TypeError, match="never set up"):
            call(Lazy())


def test_a_tampered_position_is_checked_again():
    position = Position((5,), rules=ALL_RULES)
    object.__setattr__(position, "may_add", (99, 0))
    with pytest.raises(ValueError, match="may_add"):
        Game(position)


def test_the_engines_ignore_what_a_subclass_overrides():
    class Liar(Game):
        piles = (10**6,) * 9

    assert solve(Liar([5], Rules(no_repeat=True))).winner == 1
    assert Liar([5]).count_games() == 13


@pytest.mark.parametrize(
    "job", [lambda g, c: Solver(g).fill(c) or 1, lambda g, c: GameCounter(g, c).run()]
)
def test_every_allocation_of_an_engine_can_fail(job):
    game, unlimited = Game([3, 4], ALL_RULES), Control()
    job(game, unlimited)
    assert unlimited.memory_peak > 0
    for budget in range(0, unlimited.memory_peak, 32):
        control = Control(memory=budget)
        with pytest.raises(MemoryBudgetExceeded):
            job(game, control)
        assert control.memory_used == 0


UNDER_A_LIMIT = """
import resource, psutil
from nim import *
game, small = Game([12] * 9, Rules(True, True, True)), Game([6, 6], Rules(True))
solve(small)
limit = psutil.Process().memory_info().vms + (24 << 20)
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
for job in (solve, Game.count_games):
    try:
        job(game)
    except (MemoryError, BudgetExceeded):
        print("refused")
print(advise(game).proved, small.count_games(), len(game.legal_moves()))
"""


@linux_only
@pytest.mark.process_memory
def test_a_low_address_space_limit_is_survived():
    done = run("python", "-c", UNDER_A_LIMIT, MALLOC_ARENA_MAX="1")
    assert done.stdout.split() == ["refused", "refused", "False", "2212", "27"]


@linux_only
@pytest.mark.process_memory
@pytest.mark.parametrize("rounds", [5_000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_memory_stays_flat(rounds):
    import psutil

    def work(times):
        for _ in range(times):
            game = Game([2, 3], Rules(no_repeat=True))
            game.play(Take(0, 1))
            GameCounter(game.copy(), Control()).run()
            Solver(game).fill(Control())
        return psutil.Process().memory_info().rss

    before = work(500)
    assert work(rounds) - before < 1 << 20


def test_the_deepest_search_fits_a_small_stack():
    before = threading.stack_size(512 * 1024)
    try:
        assert solve(Game([1] * 1000, Rules(add_stones=True, extra_turn=True))).winner == 0
    finally:
        threading.stack_size(before)


def test_threads_can_share_a_game_and_a_doctor():
    game, doctor = Game([4, 5], ALL_RULES), DrNim()

    def meddle(rng):
        for _ in range(100):
            with suppress(ValueError, IndexError):
                game.play(rng.choice(game.legal_moves()))
                rng.choice([doctor.advise, Game.undo, Game.undo, Game.count_games])(game)
            with suppress(IndexError):
                rng.choice([Game.undo, pickle.dumps])(game)

    with ThreadPoolExecutor(3) as pool:  # which raises here what a thread raised
        list(pool.map(meddle, map(random.Random, range(3))))
    while game.moves:
        game.undo()
    assert game.position == Position((4, 5), rules=ALL_RULES)
