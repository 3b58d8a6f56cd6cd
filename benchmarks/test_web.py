"""How soon the page in the browser answers, and that its server stops and stays small."""

import random
import signal
import statistics
import time

import psutil
import pytest

from gomoku_fast import Board
from gomoku_fast._game.notation import cell_names
from tests.web.support import Server, chromium

# Clicks a cell. Gives the seconds until its stone is painted, and until new candidates are.
TIME_A_CLICK = """async (cell) => {
    const frame = () => new Promise(requestAnimationFrame);
    const count = (layer) => document.querySelector(layer).childElementCount;
    const [stones, hash, began] = [count("#stones"), location.hash, performance.now()];
    const when = async (isDone) => {
        do await frame(); while (!isDone());
        await new Promise(setTimeout);
        return (performance.now() - began) / 1000;
    };
    document.querySelector(`[data-cell=${cell}]`).click();
    return Promise.all([
        when(() => count("#stones") > stones),
        when(() => location.hash !== hash && count("#marks")),
    ]);
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def test_the_page_is_usable_within_a_second_of_the_command(benchmark, browser):
    def start_and_load():
        with Server() as server:
            page.goto(server.url)
            page.wait_for_selector("#cells button")

    with browser.new_page() as page:
        benchmark.pedantic(start_and_load, rounds=5, warmup_rounds=1)
    assert benchmark.stats.stats.median < 1


@pytest.mark.parametrize(
    ("address", "cells"),
    [
        ("moves=h8", "i9 j8 g7 h10 f9 k7 e6 i6 k11 f5"),
        ("rows=6&cols=7&k=4&gravity=1", "d1 d1 c1 e1 e1 b1 d1 c1 f1 g1"),
    ],
    ids=["gomoku", "connect-four"],
)
def test_a_click_while_the_engine_thinks(browser, capsys, address, cells):
    with Server() as server, browser.new_page() as page:
        page.goto(f"{server.url}#{address}&view=analyse")
        times = []
        for cell in cells.split():
            page.wait_for_timeout(700)
            times.append(page.evaluate(TIME_A_CLICK, cell))
    stones, candidates = zip(*times, strict=True)
    with capsys.disabled():
        for name, seconds in (("stone", stones), ("candidates", candidates)):
            middle, worst = 1000 * statistics.median(seconds), 1000 * max(seconds)
            print(f"\n{address}: {name} after {middle:.0f} ms, at worst {worst:.0f} ms", end="")
    assert max(stones) < 0.05
    assert max(candidates) < 0.2


def test_ctrl_c_while_all_jobs_run(benchmark):
    game = {"address": "rows=8&cols=7&k=4&moves=c3+d4+c4"}
    with (
        Server() as server,
        server.open("/job/think-longer", game),
        server.open("/job/review", game),
        server.open("/job/count-longer", game),
    ):
        time.sleep(2)
        server.child.send_signal(signal.SIGINT)
        assert benchmark.pedantic(server.child.wait, rounds=1) == 130
    assert benchmark.stats.stats.max < 0.5


def test_memory_levels_off_over_the_moves_of_an_hour(capsys):
    """A position every six seconds, on twenty boards, each with jobs that the page soon leaves."""
    rng, sizes = random.Random(1), []
    with Server() as server:
        for number in range(600):
            board = Board(side := 6 + number % 20, side)
            for _ in range(8):
                board.play_random(rng)
            game = {"address": f"rows={side}&cols={side}&moves={cell_names(board.moves)}"}
            assert server.ask("/act/stay", game)[0] == 200
            with server.open("/job/think", game) as thinking, server.open("/job/count", game):
                assert thinking.readline()
            sizes.append(psutil.Process(server.child.pid).memory_info().rss >> 20)
    early, late = max(sizes[:300]), max(sizes[300:])
    with capsys.disabled():
        print(f"\nthe server's peak: {early} MiB in the first half, and {late} MiB in the second")
    assert late < 1.2 * early
