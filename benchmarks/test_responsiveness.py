"""How fast the commands start and stop, and how jobs grow at ten times the usual size."""

import random
import signal
import socket
import time

import psutil
import pytest

import nim
from benchmarks.conftest import best_time
from gomoku_fast import Board, load, simulate
from gomoku_fast._game.notation import cell_name
from tests.commands import memory_growth, run, start

LONG_COMMANDS = [
    "gomoku count -m 8 -n 8",
    "gomoku count -m 8 -n 8 -k 3",
    "gomoku count -m 4 -n 4 -k 3 --method recursive --time-limit inf",
    "gomoku count -m 5 -n 6 -k 4 --gravity --method gravity",
    "gomoku count --board connect-four",
    "gomoku count -m 1000 -n 1000 -k 1001",
    "gomoku estimate --seconds 60",
    "gomoku simulate --games 1000000000",
    "gomoku plot --games 1000000000 --output interrupted.png",
    "gomoku positions -m 7 -n 7 -k 4",
    "gomoku perft --board connect-four --depth 17",
    "gomoku chances -m 7 -n 7 -k 4",
    "gomoku solve",
    "gomoku solve --board connect-four --all",
    "gomoku analyse --moves h8 --move-time 60",
    "gomoku play --black search --white search --move-time 60",
    "drnim count --piles 7x15 --no-repeat --add-stones --extra-turn --time-limit inf",
    "drnim solve --piles 4x250 --no-repeat --add-stones --extra-turn",
]


def test_start_up(benchmark, compare):
    done = benchmark.pedantic(run, ("gomoku", "--help"), rounds=10, warmup_rounds=1)
    bare = compare(
        "gomoku --help", "import click", lambda: run("python", "-c", "import click"), target=0.334
    )
    assert ("count" in done.stdout, bare.returncode) == (True, 0)


def assert_stops_at_once(benchmark, child):
    """Ctrl-C ends the child within half a second."""
    child.send_signal(signal.SIGINT)
    benchmark.pedantic(child.communicate, rounds=1)
    assert child.returncode == 130
    assert benchmark.stats.stats.max < 0.5


@pytest.mark.parametrize("command", LONG_COMMANDS)
def test_ctrl_c_takes_half_a_second_at_most(benchmark, command):
    with start(*command.split()) as child:
        time.sleep(2)
        assert_stops_at_once(benchmark, child)


def test_ctrl_c_while_the_solver_grows_its_table(benchmark):
    with start("gomoku", "solve", "--board", "connect-four", "--all") as child:
        while psutil.Process(child.pid).memory_info().rss < 750 << 20:  # early in the move to 2 GB
            assert child.poll() is None
            time.sleep(0.01)
        assert_stops_at_once(benchmark, child)


def test_ctrl_c_while_a_scheduler_keeps_silent(benchmark):
    pytest.importorskip("distributed")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        flags = ("-m", 4, "-n", 4, "--scheduler", address)
        with start("gomoku", "count", *flags) as child, silent.accept()[0]:
            assert_stops_at_once(benchmark, child)


def fill_a_board(size):
    board, rng = Board(100, 100 * size, 2000), random.Random(1)
    while not board.is_over:
        board.play_random(rng)
    return len(str(board.copy()).split()) - 2 * board.cols - 200


def play_games(size):
    return simulate(Board(), 10_000 * size, seed=1, threads=1).games


def play_many_piles(size):
    game = nim.Game([4] * 1000 * size)
    for _ in range(10):
        game.play(nim.advise(game).move)
    return 10 * len(game.piles)


def read_a_file(size, path):
    cells = (cell_name(row, col) for row in range(100) for col in range(100 * size))
    path.write_text("\n".join(cells))
    return load(path, rows=100, cols=100 * size, in_a_row=2000).move_count


def peak_memory(job, size, extra):
    set_up = f"from {__name__} import {job.__name__} as job; import pathlib"
    paths = [f"pathlib.Path({str(path)!r})" for path in extra]
    return memory_growth(set_up, f"job({', '.join([str(size), *paths])})")


@pytest.mark.parametrize("job", [fill_a_board, play_games, play_many_piles, read_a_file])
def test_ten_times_the_size(benchmark, job, tmp_path):
    extra = [tmp_path / "game.txt"] if job is read_a_file else []
    assert benchmark.pedantic(job, (10, *extra), rounds=3) == 100_000
    assert benchmark.stats.stats.min < 20 * best_time(lambda: job(1, *extra))[0]
    small, large = (peak_memory(job, size, extra) for size in (1, 10))
    assert large < (2 if job is play_games else 15) * small + (1 << 18)  # the heap's own slack
