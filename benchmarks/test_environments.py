"""The steps a second of our environments, beside PettingZoo's Connect Four and pgx."""

import random

import numpy
import pytest

from gomoku_fast import Board
from gomoku_fast.rl import Batch, GomokuEnv
from nim.rl import NimEnv

STEPS = 3000
MAKERS = {
    "Connect Four": lambda: GomokuEnv(Board(6, 7, 4, gravity=True)),
    "15x15": GomokuEnv,
    "NIM": NimEnv,
}


def play(env):
    """Observe and make random legal moves; the number of games that they finish."""
    rng, games = random.Random(1), 0
    env.reset()
    for _ in range(STEPS):
        env.step(rng.choice(env.last()[0]["action_mask"].nonzero()[0]))
        if any(env.terminations.values()):
            games += 1
            env.reset()
    return games


@pytest.mark.parametrize("name", MAKERS)
def test_steps_beside_connect_four_v3(benchmark, compare, name):
    peer = pytest.importorskip("pettingzoo.classic.connect_four_v3")
    ours, job = benchmark(play, MAKERS[name]()), f"{STEPS:,} steps of {name}"
    benchmark.extra_info["steps a second"] = STEPS / benchmark.stats.stats.min
    wrapped, raw = peer.env(), peer.raw_env()
    theirs = compare(job, "connect_four_v3", lambda: play(wrapped))
    assert compare(job, "its raw_env", lambda: play(raw)) == theirs
    assert ours == theirs if name == "Connect Four" else ours > 0


def random_actions(batch):
    """Legal actions for 100 steps, drawn beforehand so that only the steps are timed."""
    rng, mask, actions = numpy.random.default_rng(1), batch.reset()[1], []
    for _ in range(100):
        actions.append((mask * (1 + rng.random(mask.shape))).argmax(axis=1))
        mask = batch.step(actions[-1])[1]
    return actions


def replay(benchmark, board, size):
    """Time a batch: (its actions, the games that they finish)."""
    batch = Batch(board, size)
    actions = random_actions(batch)

    def steps():
        batch.reset()
        return [batch.step(each)[3] for each in actions]

    games = numpy.sum(benchmark(steps))
    benchmark.extra_info["steps a second"] = size * len(actions) / benchmark.stats.stats.min
    return actions, games


@pytest.mark.parametrize("size", [1024, 4096])
def test_a_batch_on_15x15(benchmark, size):
    assert replay(benchmark, Board(), size)[1] / size == pytest.approx(0.35, abs=0.07)


@pytest.mark.parametrize("size", [1024, 4096, 16384])
def test_a_batch_beside_pgx(benchmark, compare, size):
    jax, pgx = pytest.importorskip("jax"), pytest.importorskip("pgx")
    actions, ours = replay(benchmark, Board(6, 7, 4, gravity=True), size)
    env, keys = pgx.make("connect_four"), jax.random.split(jax.random.key(1), size)
    step = jax.jit(jax.vmap(pytest.importorskip("pgx.experimental").auto_reset(env.step, env.init)))
    start, actions = jax.vmap(env.init)(keys), [jax.numpy.asarray(each) for each in actions]

    def steps():
        state, done = start, []
        for each in actions:
            state = step(state, each, keys)
            done.append(state.terminated)
        return jax.block_until_ready((done, state))[0]

    steps()  # compiles
    job = f"100 steps of {size:,} games of Connect Four"
    assert numpy.sum(compare(job, "pgx", steps, target=5)) == ours
