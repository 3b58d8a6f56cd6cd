"""The sweep and the gravity counter, and the sweep's hot loop against plain copying."""

import ctypes
import mmap
from concurrent.futures import ThreadPoolExecutor

import pytest

from gomoku_fast import Board, count, forecast
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.methods import plan_job
from gomoku_fast._runtime.control import Control
from tests.counting.test_known import KNOWN, board_of

BYTES_PER_STATE = 12 + 64 + 64  # at the least: its edges, its value written, and read once
COPIED = 1 << 29  # bytes a thread, far beyond any cache


def known(*rules):
    size = ("rows", "cols", "in_a_row")
    return next(row for row in KNOWN if (*map(row.get, size), "gravity" in row) == rules)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("rules", [(6, 6, 4, False), (7, 7, 3, False), (5, 6, 4, True)], ids=str)
def test_count(benchmark, rules, threads):
    row = known(*rules)
    rounds = 1 if row.get("gravity") else 3
    result = benchmark.pedantic(count, (board_of(row),), {"threads": threads}, rounds=rounds)
    assert str(result.games) == row["games"]


@pytest.mark.parametrize("threads", [1, 2])
def test_the_hot_loop_against_the_memory_bandwidth(benchmark, compare, threads):
    job = plan_job(Board(8, 8, 3), "sweep", Setting(Control(), threads))
    memory = [mmap.mmap(-1, 2 * COPIED, flags=mmap.MAP_PRIVATE) for _ in range(threads)]
    for block in memory:
        block.write(b"\1" * COPIED)

    def copy(block):
        start = ctypes.addressof(ctypes.c_char.from_buffer(block))
        ctypes.memmove(start + COPIED, start, COPIED)  # ctypes releases the GIL
        return block[-1]

    with ThreadPoolExecutor(threads) as pool:
        one_pass = [(0, 0, 8)] * threads
        sums = benchmark.pedantic(lambda: list(pool.map(job.run, one_pass)), rounds=5)
        moved = sum(job.plan.widths) * BYTES_PER_STATE
        copied = compare(
            f"sweep pass of 8x8, 3 in a row: {threads} x {moved / 1e9:.1f} GB",
            "memmove",
            lambda: list(pool.map(copy, memory)),
            scale=moved / (2 * COPIED),
        )
    assert copied == [1] * threads
    assert sums == [job.run((0, 0, 8))] * threads


@pytest.mark.parametrize("rules", [(5, 6, 4), (4, 7, 3), (4, 8, 5)], ids=str)
def test_the_gravity_forecast_is_within_a_factor_of_three(benchmark, rules):
    board = Board(*rules, gravity=True)
    predicted = forecast(board).seconds
    benchmark.pedantic(count, (board,), rounds=1)
    assert predicted / 3 < benchmark.stats.stats.min < predicted * 3
