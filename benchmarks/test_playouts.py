"""Random games on 15x15 against the peers, and the accuracy of the estimate."""

import random

import pytest

from gomoku_fast import Board, Stone, estimate, simulate
from gomoku_fast._runtime.machine import usable_cores

GAMES = 1_000_000
JOB = "a million random games on 15x15"
MEAN_LENGTH = pytest.approx(109.0, abs=0.4)  # as simulated by WoojtekP/RGcompiler


def play(benchmark, threads):
    """Time our games."""
    options = {"seed": 1, "threads": threads}
    result = benchmark.pedantic(simulate, (Board(), GAMES), options, rounds=5)
    assert result.mean_length == MEAN_LENGTH
    return result


def test_one_thread_against_the_pointer_board(benchmark, compare, pointer_baseline):
    play(benchmark, 1)
    games = GAMES // 10
    mean = compare(
        JOB, "pointer.cpp", lambda: pointer_baseline("play", 15, 15, 5, games), target=5, scale=10
    )
    assert float(mean) == MEAN_LENGTH


def test_one_thread_against_open_spiel(benchmark, compare):
    pyspiel = pytest.importorskip("pyspiel")
    play(benchmark, 1)
    # Two simulations, of the root and of one child, so that nearly all time goes to playouts.
    game, playouts = pyspiel.load_game("gomoku"), 5000
    evaluator = pyspiel.RandomRolloutEvaluator(playouts, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 2, 100, False, 1, False)
    start = game.new_initial_state()
    root = compare(JOB, "OpenSpiel", lambda: bot.mcts_search(start), scale=GAMES / (2 * playouts))
    assert root.explore_count == 2


@pytest.mark.skipif(usable_cores() < 2, reason="needs two cores")
def test_two_threads_against_one(benchmark, compare):
    ours = play(benchmark, 2)
    alone = compare(
        f"{JOB}, two threads",
        "one thread",
        lambda: simulate(Board(), GAMES, seed=1, threads=1),
        target=1.7,
    )
    assert ours == alone


@pytest.mark.parametrize(
    ("rules", "target", "known"),
    [((15, 15, 5), 0.005, 423.593), ((19, 19, 5), 0.015, 750.939), ((15, 15, 4), 0.02, 409.06)],
)
def test_the_interval_of_an_estimate_after_one_second(benchmark, rules, target, known):
    options = {"seconds": 1, "seed": 1, "threads": 1}
    result = benchmark.pedantic(estimate, (Board(*rules),), options, rounds=1)
    benchmark.extra_info["margin"] = margin = 10 ** (result.log10_high - result.log10_games) - 1
    assert margin <= target
    assert result.log10_games == pytest.approx(known, abs=target)  # as long runs found


def test_a_playout_against_a_loop_of_random_moves(benchmark, compare):
    board, rng, games = Board(), random.Random(1), 1000

    def loop():
        twin = board.copy()
        while not twin.is_over:
            twin.play_random(rng)
        return twin.winner

    ours = benchmark(lambda: [board.playout(rng) for _ in range(games)])
    job = "1,000 playouts on 15x15"
    theirs = compare(job, "play_random", lambda: [loop() for _ in range(games)], target=15)
    assert ours.count(Stone.BLACK) == pytest.approx(theirs.count(Stone.BLACK), abs=100)
