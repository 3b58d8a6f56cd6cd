"""The steps a second of our PettingZoo environments, beside PettingZoo's own Connect Four."""

import random

import pytest

from gomoku_fast import Board
from gomoku_fast.rl import GomokuEnv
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
