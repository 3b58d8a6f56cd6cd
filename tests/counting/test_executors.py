"""Parts on executors, and on a real Dask cluster on loopback."""

import json
import multiprocessing
import os
import socket
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from gomoku_fast import Board, OutsideFailure, count
from gomoku_fast._cli.cluster import _check_address
from tests.commands import command_line, environment, run, start

CASES = [((5, 5, 4), "sweep"), ((4, 4, 4, True), "gravity"), ((2, 5, 3), "recursive")]


def process_pool(workers, **options):
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), **options)


@pytest.mark.parametrize("make_pool", [ThreadPoolExecutor, process_pool])
def test_any_executor_gives_the_same_count(make_pool):
    with make_pool(2) as pool:
        for rules, method in CASES:
            board = Board(*rules)
            board.play(0, 1)
            assert count(board, method=method, executor=pool) == count(board, method=method)


def test_a_broken_executor_is_an_outside_failure():
    dying = process_pool(1, initializer=os._exit, initargs=(1,))
    with dying as pool, pytest.raises(OutsideFailure):
        count(Board(4, 4, 3), executor=pool)


def dask(stack, folder, *arguments):
    """Start `dask ARGUMENTS`, to be killed when `stack` closes."""
    line = command_line("python", "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard")
    line += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = stack.enter_context(subprocess.Popen(line, cwd=folder, env=environment(), **quiet))
    stack.callback(process.kill)
    return process


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None
        time.sleep(0.02)


def test_a_cluster_survives_a_killed_worker(tmp_path):
    pytest.importorskip("distributed")
    described, parts = tmp_path / "scheduler.json", tmp_path / "parts"
    worker = ("worker", "--no-nanny", "--nthreads", 1, "--local-directory", tmp_path)
    with ExitStack() as stack:
        scheduler = dask(stack, tmp_path, "scheduler", "--port", 0)
        first_worker = dask(stack, tmp_path, *worker)
        wait_until(lambda: described.exists() and described.read_text().endswith("}"), scheduler)
        address = json.loads(described.read_text())["address"]
        flags = ("--json", "--scheduler", address, "--checkpoint", parts)
        client = stack.enter_context(start("gomoku", "count", "-m", 6, "-n", 7, "-k", 4, *flags))
        stack.callback(client.kill)
        wait_until(lambda: list(parts.glob("*.json")), client)
        first_worker.kill()
        finished_before = len(list(parts.glob("*.json")))
        dask(stack, tmp_path, *worker)
        output, errors = client.communicate(timeout=240)
    assert (client.returncode, errors) == (0, "")
    assert json.loads(output)["games"] == "10804923900736954185837687629304008160146363210496"
    assert finished_before < len(list(parts.glob("*.json"))) - 2


def test_an_unreachable_scheduler_is_a_clear_error():
    pytest.importorskip("distributed")
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # reserved, and not listening
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        done = run("gomoku", "count", "-m", 4, "-n", 4, "-k", 3, "--scheduler", address)
    assert (done.returncode, done.stderr) == (1, f"Error: no Dask scheduler answers at {address}\n")


@pytest.mark.parametrize("address", ["bogus://127.0.0.1:1", "127.0.0.1:port", "127.0.0.1:99999"])
def test_a_malformed_address_is_bad_input(address):
    pytest.importorskip("distributed")
    with pytest.raises(ValueError, match="is not an address"):
        _check_address(address)
