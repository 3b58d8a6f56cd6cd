"""The counting methods, and the sweep's hot loop against plain copying."""

import ctypes
import math
import mmap
from concurrent.futures import ThreadPoolExecutor

import pytest

from gomoku_fast import Board, count, forecast
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.sweep.planning import Means, PlanForecast, mirrors
from gomoku_fast._counting.sweep.plans import PAIRS_IN_A_PASS, explore
from gomoku_fast._counting.sweep.points import Passes, sweep_of
from gomoku_fast._runtime.control import Control
from tests.counting.test_known import KNOWN, board_of
from tests.counting.test_results import RESULTS

BYTES_PER_OPERATION = 16 + 3 * 64  # itself, two slots read and one written
COPIED = 1 << 29  # bytes a thread, far beyond any cache


def known(*rules):
    size, rows = ("rows", "cols", "in_a_row"), KNOWN + RESULTS
    return next(row for row in rows if (*map(row.get, size), row.get("gravity", False)) == rules)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "rules", [(6, 6, 4, False), (7, 7, 3, False), (7, 7, 5, False), (5, 6, 4, True)], ids=str
)
def test_count(benchmark, rules, threads):
    row = known(*rules)
    result = benchmark.pedantic(count, (board_of(row),), {"threads": threads}, rounds=3)
    assert str(result.games) == row["games"]


@pytest.mark.parametrize("threads", [1, 2])
def test_the_hot_loop_against_the_memory_bandwidth(benchmark, compare, threads):
    setting = Setting(Control(), threads)
    problem, points = sweep_of(Board(8, 8, 6), setting)
    order = PlanForecast.best(problem, Means(points.passes), setting, []).order
    stages = explore(setting.control, problem.lines, order, mirrors(problem, order), 1024)
    passes = Passes(problem, stages, points, setting)
    rings = range(4)
    memory = [mmap.mmap(-1, 2 * COPIED, flags=mmap.MAP_PRIVATE) for _ in range(threads)]
    for block in memory:
        block.write(b"\1" * COPIED)

    def copy(block):
        start = ctypes.addressof(ctypes.c_char.from_buffer(block))
        ctypes.memmove(start + COPIED, start, COPIED)  # ctypes releases the GIL
        return block[-1]

    sums = benchmark.pedantic(passes.sums, (rings, lambda share: None), rounds=3)
    count_of_passes = math.ceil(len(rings) * points.turns / PAIRS_IN_A_PASS)
    moved = count_of_passes * passes.plan.operations * BYTES_PER_OPERATION
    with ThreadPoolExecutor(threads) as pool:
        copied = compare(
            f"{count_of_passes} passes of 8x8, 6 in a row, on {threads} thread(s)",
            "memmove",
            lambda: list(pool.map(copy, memory)),
            scale=moved / (2 * COPIED * threads),
        )
    assert copied == [1] * threads
    prime = points.moduli[0].prime
    assert [n % prime for n in sums[:3]] == [n % prime for n in passes.sums(range(1), float)]


@pytest.mark.parametrize(
    ("method", "rules", "memory"),
    [
        ("gravity", (5, 6, 4), None),
        ("gravity", (5, 6, 4), "130M"),
        ("gravity", (4, 7, 3), None),
        ("gravity", (3, 13, 2), None),
        ("towers", (6, 6, 4), None),
        ("towers", (6, 6, 4), "90M"),
        ("towers", (5, 7, 3), None),
    ],
    ids=str,
)
def test_a_forecast_under_gravity_is_within_a_factor_of_two(benchmark, method, rules, memory):
    board, options = Board(*rules, gravity=True), {"method": method, "memory": memory}
    predicted = forecast(board, **options).seconds
    benchmark.pedantic(count, (board,), options, rounds=1)
    assert predicted / 2 < benchmark.stats.stats.min < predicted * 2
