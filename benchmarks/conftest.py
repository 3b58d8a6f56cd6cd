"""Fixtures that measure a peer in the same run, and the comparison table at the end."""

import os
import platform
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from gomoku_fast._runtime.machine import usable_cores
from gomoku_fast._terminal.text import table

_PEER_SECONDS = 3.0  # a peer is rerun for about this long, and its best time counts
_PEER_ROUNDS = 5


@dataclass(frozen=True)
class Comparison:
    """One row of the table. Both times are for the same amount of work."""

    job: str
    ours: float
    peer: str
    theirs: float
    target: float | None


_COMPARISONS = pytest.StashKey[list[Comparison]]()


def best_time(function):
    """(The shortest time of a few calls, the last result)."""
    times = []
    while len(times) < _PEER_ROUNDS and sum(times) < _PEER_SECONDS:
        began = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - began)
    return min(times), result


@pytest.fixture(scope="session")
def pointer_baseline(tmp_path_factory):
    """Runs pointer.cpp with the given arguments, and returns what it prints."""
    compiler = shutil.which(os.environ.get("CXX", "c++"))
    if compiler is None:
        pytest.skip("pointer.cpp needs a C++ compiler")
    program = tmp_path_factory.mktemp("baseline") / "pointer"
    source = Path(__file__).with_name("pointer.cpp")
    subprocess.run([compiler, "-O2", "-std=c++17", source, "-o", program], check=True)
    return lambda *arguments: subprocess.check_output([program, *map(str, arguments)], text=True)


@pytest.fixture
def compare(benchmark, request):
    """After `benchmark` has run: time a peer, add a row to the table, and return its result.

    `scale` is our amount of work divided by the peer's. A ratio below `target` fails the test.
    """
    rows = []

    def against(job, peer, function, *, target=None, scale=1.0):
        seconds, result = best_time(function)
        rows.append(Comparison(job, benchmark.stats.stats.min, peer, seconds * scale, target))
        return result

    yield against
    request.config.stash.setdefault(_COMPARISONS, []).extend(rows)
    missed = [row for row in rows if row.target and row.theirs / row.ours < row.target]
    assert not missed, f"below the target: {missed}"


def _processor():
    """The processor's name."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor()


def pytest_terminal_summary(terminalreporter, config):
    """Print the comparison with the peers."""
    rows = [
        [
            *(row.job, f"{row.ours:.3g} s", row.peer, f"{row.theirs:.3g} s"),
            f"{row.theirs / row.ours:,.{1 if row.theirs < 100 * row.ours else 0}f}x",
            f"{row.target:,}x" if row.target else "",
        ]
        for row in config.stash.get(_COMPARISONS, [])
    ]
    if rows:
        terminalreporter.section("comparison with the peers")
        machine = f"{_processor()}, {usable_cores()} cores, Python {platform.python_version()}"
        terminalreporter.write_line(machine)
        terminalreporter.write_line(
            table([["job", "ours", "peer", "peer's", "ratio", "target"], *rows])
        )
