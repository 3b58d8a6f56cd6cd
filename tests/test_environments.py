"""The PettingZoo environments of both games, and batches."""

import pickle

import numpy
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import nim
from gomoku_fast import Board, IllegalMove, Position
from gomoku_fast.rl import Batch, GomokuEnv
from nim.rl import NimEnv

EXTENDED = nim.Rules(no_repeat=True, add_stones=True, extra_turn=True)
MAKERS = {
    "gomoku": GomokuEnv,
    "connect four": lambda: GomokuEnv(Board(6, 7, 4, True), "ansi"),
    "white starts": lambda: GomokuEnv(Position.parse("x../.../...", in_a_row=3)),
    "nim": NimEnv,
    "extended nim": lambda: NimEnv(nim.Game([3, 1, 5], EXTENDED), "ansi"),
    "misere nim": lambda: NimEnv(nim.Game([7, 0, 2], nim.Rules(max_take=None, misere=True))),
}


def final_rewards(env, actions):
    for action in actions:
        env.step(action)
    rewards = {}
    for agent in env.agent_iter():
        rewards[agent] = env.last()[1]
        env.step(None)
    return rewards["player_0"], rewards["player_1"]


# PettingZoo exempts its own board games from this advice by their names.
@pytest.mark.filterwarnings("ignore:Observation (space for each|is not a NumPy|numpy array is all)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.parametrize("name", MAKERS)
def test_pettingzoos_own_checks(name):
    api_test(MAKERS[name](), num_cycles=100)
    seed_test(MAKERS[name], num_cycles=100)


@pytest.mark.parametrize(
    ("env", "actions", "rewards"),
    [
        (GomokuEnv(Board(2, 3, 2)), [0, 5, 3], (1, -1)),
        (GomokuEnv(Board(2, 4, 2, True)), [0, 2, 3, 2], (-1, 1)),
        (GomokuEnv(Board(1, 2, 2)), [0, 1], (0, 0)),
        (NimEnv(nim.Game([2, 1])), [1, 3], (-1, 1)),
        (NimEnv(nim.Game([2, 1], nim.Rules(misere=True))), [1, 3], (1, -1)),
        (NimEnv(nim.Game([2, 1], nim.Rules(extra_turn=True))), [1, 3], (1, -1)),
    ],
)
def test_the_winner_is_rewarded(env, actions, rewards):
    assert final_rewards(env, actions) == rewards


def test_each_gomoku_player_sees_its_own_stones_first():
    env = GomokuEnv(Board(2, 3, 3))
    env.step(5)
    with pytest.raises(IllegalMove):
        env.step(5)
    black, white = env.observe("player_0"), env.observe("player_1")
    assert numpy.argwhere(black["observation"]).tolist() == [[1, 2, 0]]
    assert numpy.argwhere(white["observation"]).tolist() == [[1, 2, 1]]
    assert (black["action_mask"].any(), list(white["action_mask"])) == (False, [1, 1, 1, 1, 1, 0])


def test_nim_shows_bans_and_adds():
    env = NimEnv(nim.Game([9], EXTENDED))
    env.step(1)
    env.step(0)
    seen = env.observe("player_0")
    assert list(seen["observation"]) == [6, 2, 1, 2, 1, 0, 0, 0]
    assert list(seen["action_mask"]) == [1, 0, 1, 1, 1, 0]
    env.step(4)
    assert env.game.moves[-1] == nim.Add(0, 2)


@pytest.mark.parametrize("kind", [GomokuEnv, NimEnv])
def test_rendering(kind, capsys):
    render_test(kind)
    assert kind(render_mode="ansi").render()[:9] in capsys.readouterr().out


@pytest.mark.parametrize(
    "start",
    [
        Board(6, 7, 4, True),
        Board(9, 9, 4),
        Board(17, 3, 3),
        Board(2, 32, 3),
        Board(33, 2, 3, True),
        Board(2, 2, 3),
        Board(1, 1, 1),
        Board(7, 7, rule="renju"),
        Board(5, 5, 3, rule="caro"),
        Position.parse("x.../..../.o.x", in_a_row=3),
    ],
    ids=repr,
)
def test_a_batch_plays_as_so_many_environments(start):
    batch, envs = Batch(start, 8), [GomokuEnv(start) for _ in range(8)]
    rng, (seen, mask), finished = numpy.random.default_rng(1), batch.reset(), 0
    for step in range(120):
        for env, view, legal in zip(envs, seen, mask, strict=True):
            assert numpy.array_equal(view, env.last()[0]["observation"])
            assert numpy.array_equal(legal, env.last()[0]["action_mask"])
        if step == 33:
            batch = pickle.loads(pickle.dumps(batch))
            assert batch.positions() == [env.board.position for env in envs]
        actions = (mask * (1 + rng.random(mask.shape))).argmax(axis=1)
        seen, mask, rewards, ends = batch.step(actions)
        for env, action, reward, done in zip(envs, actions, rewards, ends, strict=True):
            mover = env.agent_selection
            env.step(action)
            assert (reward, done) == (env.rewards[mover], env.board.is_over)
            if done:
                finished += 1
                env.reset()
    assert finished >= 8


def test_a_foul_costs_the_mover():
    (board := Board(rule="renju")).play_text("g8 a1 i8 a3 h7 a5 h9 a7")
    _, _, reward, done = Batch(board, 2).step([7 * 15 + 7, 1])
    assert (list(reward), list(done)) == ([-1, 0], [True, False])


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([2, 1], "action 1 is not legal in game 1"),
        ([2, -1], "action -1"),
        ([2, 9], "action 9"),
        ([2], "2 whole numbers"),
        ([2.0, 3.0], "float64"),
    ],
)
def test_a_bad_action_changes_no_game_and_no_array(actions, cause):
    batch = Batch(Board(3, 3, 3), 2)
    first, before = batch.step([0, 1])[0], batch.positions()
    with pytest.raises(ValueError, match=cause):
        batch.step(actions)
    assert batch.positions() == before
    assert (batch.reset()[0].sum(), first.sum()) == (0, 2)
