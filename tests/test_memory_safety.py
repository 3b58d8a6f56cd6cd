"""Failing allocations and leaks, each in a process of its own."""

import json
import sys

import pytest

from tests.commands import run

pytestmark = [
    pytest.mark.process_memory,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's address-space limit"),
]

UNDER_A_LIMIT = """
import json, resource, sys, threading, psutil
from gomoku_fast import *
from gomoku_fast.players import *

def fill(stack):
    while True:
        stack.push(1, 2)

threading.stack_size(1 << 19)
board, stack, outcomes = eval(sys.argv[1]), MoveStack(), []
after_one_move = Board()
after_one_move.play(7, 7)
before, job = board.moves, compile(sys.argv[2], "job", "eval")
for spare in (0, 1, 2, 3, 5, 8, 13, 21):
    limit = psutil.Process().memory_info().vms + (spare << 20)
    resource.setrlimit(resource.RLIMIT_AS, (limit, resource.RLIM_INFINITY))
    try:
        eval(job)
        outcomes.append("done")
    except (MemoryError, BudgetExceeded):
        outcomes.append("refused")
    finally:
        resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
stack.push(3, 4)
usable = board.moves == before and board.play_random() == board.undo() and stack.pop() == (3, 4)
print(json.dumps([outcomes, usable, Board(4, 4, 4).count_games()]))
"""

# The C library keeps the stacks of ended threads, so the next ones start without new memory.
NO_ROOM_FOR_A_FRAME = """
import resource, time, psutil
from gomoku_fast import Board, simulate

process, board = psutil.Process(), Board(3, 3, 3)
idle_threads = process.num_threads()
first = simulate(board, 100, seed=1, threads=2)
while process.num_threads() > idle_threads:
    time.sleep(0.01)
resource.setrlimit(resource.RLIMIT_AS, (process.memory_info().vms, resource.RLIM_INFINITY))
try:
    simulate(board, 100, seed=1, threads=2)
except MemoryError:
    print("refused")
resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
print(simulate(board, 100, seed=1, threads=2) == first)
"""

MANY_ROUNDS = """
import psutil
from gomoku_fast import Board

def resident_after(rounds):
    for number in range(rounds):
        board = Board(3, 3, 3, gravity=number % 100 == 1)
        board.play_text("a1 b1 a2")
        board.count_games(("recursive", "gravity" if board.gravity else "sweep")[number % 2])
        board.copy().undo()
    return psutil.Process().memory_info().rss

warm = resident_after(2000)
print(resident_after(100_000) - warm)
"""


@pytest.mark.parametrize(
    ("board", "job"),
    [
        ("Board()", "Board(1000, 1000)"),
        ("Board()", "fill(stack)"),
        ("Board(700, 700)", "board.copy()"),
        ("Board(6, 6, 4)", "count(board)"),
        ("Board(5, 6, 4, True)", "count(board, method='gravity')"),
        ("Board(6, 5, 3, True)", "count(board, method='towers')"),
        ("Board(3, 3, 3)", "count(Board(700, 700, 1), method='recursive')"),
        ("Board(15, 15, 5)", "estimate(board, runs=2)"),
        ("Board(300, 300, 5)", "simulate(board, 4)"),
        ("Board(7, 7, 5)", "solve(board, time_limit=0.1)"),
        ("Board(4, 4, 4)", "count_positions(board, up_to_symmetry=True)"),
        ("Board(4, 4, 3, rule='standard')", "count(board)"),
        ("Board(6, 7, 4, True)", "perft(board, 11)"),
        ("Board(5, 5, 4)", "chances(board)"),
        ("Board(4, 6, 4, True)", "solve_moves(board)"),
        ("Board(4, 5, 4, True)", "PerfectPlayer().choose(board)"),
        ("Board(15, 15, 5)", "analyse(after_one_move, move_time=0.05)"),
        ("Board(15, 15, 5)", "SearchPlayer(move_time=0.05).choose(after_one_move)"),
    ],
)
def test_an_engine_survives_a_low_address_space_limit(board, job):
    done = run("python", "-c", UNDER_A_LIMIT, board, job, MALLOC_ARENA_MAX="1")
    assert done.returncode == 0, done.stderr
    outcomes, usable, games = json.loads(done.stdout)
    assert "refused" in outcomes
    assert (usable, games) == (True, 15038733958272)


def test_a_thread_that_starts_without_memory_is_refused_and_hangs_nothing():
    done = run("python", "-c", NO_ROOM_FOR_A_FRAME, MALLOC_ARENA_MAX="1")
    assert (done.stdout.split(), done.stderr) == (["refused", "True"], "")


def test_100_000_rounds_leave_memory_flat():
    assert int(run("python", "-c", MANY_ROUNDS).stdout) < 1 << 20
