"""The search player's speed, and whether it and pbrain-gomoku-fast keep to their limits.

Its strength is measured by engine/match.py.
"""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from gomoku_fast import Board
from gomoku_fast.players import SearchPlayer

MEGABYTE = 1 << 20


def test_a_million_nodes(benchmark):
    board = Board()
    board.play_text("h8 h9 j10 i9 g9 i7")
    advice = benchmark.pedantic(SearchPlayer(nodes=10**6).advise, (board,), rounds=3)
    assert advice.proved is None  # so that all the nodes were searched
    assert advice.move in board.legal_moves()


@pytest.mark.parametrize(
    "rules", [(15, 15, 5), (6, 7, 4, True), (64, 64, 6), (64, 64, 40), (1000, 1000, 5)], ids=str
)
def test_a_move_takes_its_time_and_no_more(benchmark, rules):
    board = Board(*rules)
    board.play(0, 1)
    move = benchmark.pedantic(lambda: SearchPlayer(move_time=0.2).choose(board), rounds=3)
    assert move in board.legal_moves()
    assert benchmark.stats.stats.max < 0.21


@contextmanager
def engine(*settings):
    """A started engine on 20x20, as a function from a request to (its reply, the seconds)."""
    command = [sys.executable, "-m", "gomoku_fast._pbrain"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:

        def ask(*lines):
            began = time.perf_counter()
            print(*lines, sep="\n", file=child.stdin, flush=True)
            replies = (line for line in child.stdout if not line.startswith("MESSAGE"))
            return next(replies), time.perf_counter() - began

        ask.pid = child.pid
        assert ask(*(f"INFO {setting}" for setting in settings), "START 20")[0] == "OK\n"
        yield ask


def move_times(*settings, moves):
    """How long an engine takes over each move of games in which it plays both sides."""
    board, times = Board(20, 20), []
    with engine(*settings) as ask:
        while len(times) < moves:
            if board.is_over or board.move_count == 0:
                board = Board(20, 20)
                board.play_text("c3 d5")
            played = enumerate(board.moves, board.move_count)
            reply, seconds = ask("BOARD", *(f"{x},{y},{1 + n % 2}" for n, (y, x) in played), "DONE")
            board.play(*map(int, reversed(reply.split(","))))
            times.append(seconds)
    return times


@pytest.mark.parametrize(("limit", "moves"), [(30, 100), (100, 100), (1000, 5)])
def test_no_reply_is_later_than_timeout_turn(benchmark, limit, moves):
    times = benchmark.pedantic(move_times, (f"timeout_turn {limit}",), {"moves": moves})
    benchmark.extra_info["longest_ms"] = 1000 * max(times)
    assert max(times) < limit / 1000


def test_a_long_game_stays_within_timeout_match(benchmark):
    settings = ("timeout_turn 30000", "timeout_match 3000")
    times = benchmark.pedantic(move_times, settings, {"moves": 200})
    benchmark.extra_info["total_ms"] = 1000 * sum(times)
    assert sum(times) < 3


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_the_process_stays_within_max_memory(benchmark):
    with engine("timeout_turn 3000", f"max_memory {70 * MEGABYTE}") as ask:
        reply, _ = benchmark.pedantic(ask, ("TURN 1,1",))
        status = Path(f"/proc/{ask.pid}/status").read_text()
    benchmark.extra_info["megabytes"] = int(re.search(r"VmHWM:\s+(\d+) kB", status)[1]) / 1024
    assert reply[0].isdigit()
    assert benchmark.extra_info["megabytes"] < 70
