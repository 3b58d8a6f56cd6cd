"""Labelling many positions, and keeping many games."""

import json
import random
import subprocess
import sys

import pytest

from gomoku_fast import Board, simulate, solve

POSITIONS = 100_000


def some_position(rng):
    """A random unfinished game of Connect Four, of 16 to 36 stones."""
    stones = rng.randint(16, 36)
    while True:
        board = Board(6, 7, 4, gravity=True)
        while board.move_count < stones and not board.is_over:
            board.play_random(rng)
        if not board.is_over:
            return board


def test_labelling_connect_four(benchmark, tmp_path):
    rng, file = random.Random(1), tmp_path / "positions.txt"
    boards = [some_position(rng) for _ in range(POSITIONS)]
    file.write_text("\n".join("".join(str(col + 1) for _, col in each.moves) for each in boards))
    command = [sys.executable, "-m", "gomoku_fast", "solve", "--board", "connect-four"]
    command += ["--threads", "1", "--each", file]
    lines = benchmark.pedantic(subprocess.check_output, (command,), rounds=1).splitlines()
    results = [json.loads(line)["result"] for line in lines]
    assert results[::100] == [solve(board).result for board in boards[::100]]
    assert benchmark.stats.stats.min < 14


@pytest.mark.parametrize("way", ["keep", "save"])
def test_keeping_games_against_only_tallying_them(benchmark, compare, tmp_path, way):
    options = {"keep": True} if way == "keep" else {"save": tmp_path / "a.txt", "overwrite": True}

    def play(**more):
        return simulate(Board(), 300_000, seed=1, threads=1, **more)

    ours = benchmark.pedantic(play, kwargs=options, rounds=3)
    assert ours == compare(
        f"{way} 300,000 random games on 15x15", "no games kept", play, target=0.334
    )
