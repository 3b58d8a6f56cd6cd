"""Counts on a real Dask cluster on loopback, and all that can be wrong with one."""

import json
import logging
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest

from gomoku_fast._cli import cluster as front_end
from gomoku_fast._cli.cluster import _check_address
from tests.commands import command_line, environment, press_ctrl_c, start
from tests.terminal.support import call

distributed = pytest.importorskip("distributed")

QUICK = ("count", "-m", 3, "-n", 3, "-k", 3)
ENDLESS = ("count", "-m", 5, "-n", 5, "-k", 4, "--method", "recursive")  # as is each part


def dask(stack, folder, *arguments):
    """Start `dask ARGUMENTS`, to be killed when `stack` closes."""
    line = command_line("python", "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard")
    line += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = stack.enter_context(subprocess.Popen(line, cwd=folder, env=environment(), **quiet))
    stack.callback(process.kill)
    return process


def wait_until(condition, process):
    """The deadline only turns a hang into a failure."""
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def new_cluster(folder):
    """A scheduler with one worker, and a client of our own to look inside them."""
    described = folder / "scheduler.json"
    worker = ("worker", "--no-nanny", "--nthreads", 1, "--local-directory", folder)
    with ExitStack() as stack:
        scheduler = dask(stack, folder, "scheduler", "--port", 0)
        first_worker = dask(stack, folder, *worker)
        wait_until(lambda: described.exists() and described.read_text().endswith("}"), scheduler)
        about = json.loads(described.read_text())
        client = stack.enter_context(distributed.Client(about["address"], set_as_default=False))
        wait_until(client.nthreads, first_worker)
        yield SimpleNamespace(
            **about,
            client=client,
            worker=first_worker,
            add_worker=lambda: dask(stack, folder, *worker),
        )


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with new_cluster(tmp_path_factory.mktemp("cluster")) as shared:
        yield shared
    logging.disable(logging.NOTSET)  # which the command turns off


@contextmanager
def counting(*arguments):
    with start("gomoku", *arguments) as child:
        try:
            yield child
        finally:
            child.kill()


def failure(address, *command):
    """The one line with which a count fails."""
    done = call("gomoku", *(command or QUICK), "--scheduler", address)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1), done
    return done.stderr


def is_busy(cluster):
    return any(cluster.client.run(lambda dask_worker: len(dask_worker.active_keys)).values())


def test_a_wrong_address_is_named(cluster, monkeypatch):
    monkeypatch.setattr(front_end, "_CONNECT_SECONDS", 0.5)
    assert "no Dask scheduler answers" in failure(f"127.0.0.1:{cluster.services['dashboard']}")
    monkeypatch.undo()
    assert "is a Dask worker" in failure(*cluster.client.nthreads())
    assert "needs certificates" in failure(cluster.address.replace("tcp:", "tls:"))


@pytest.mark.parametrize(
    ("run", "spoil", "message"),
    [
        ("run", "sys.modules['gomoku_fast'] = None", "lacks gomoku-fast"),
        ("run_on_scheduler", "sys.modules['gomoku_fast'] = None", "lacks gomoku-fast"),
        ("run", "remote.__version__ = '0.9'", "a worker has another version"),
    ],
)
def test_a_process_without_our_package_is_reported(cluster, run, spoil, message):
    run, start = getattr(cluster.client, run), "import sys\n"
    keep = "import gomoku_fast._counting.remote as remote, gomoku_fast as ours\n"
    keep += "sys.kept = ours, remote, remote.__version__\n"
    mend = "ours, remote, remote.__version__ = sys.kept\nsys.modules['gomoku_fast'] = ours"
    run(lambda: exec(start + keep + spoil, {}))
    try:
        assert message in failure(cluster.address)
    finally:
        run(lambda: exec(start + mend, {}))


def test_workers_that_are_all_paused_are_reported(cluster, monkeypatch):
    def pause(dask_worker, fraction):
        vars(dask_worker.memory_manager).update(
            memory_limit=1 << 40, memory_pause_fraction=fraction, memory_spill_fraction=False
        )

    def states():
        return [each["status"] for each in cluster.client.scheduler_info()["workers"].values()]

    monkeypatch.setattr(front_end, "_LOOK_SECONDS", 0.1)
    monkeypatch.setattr(front_end, "_WORKER_SECONDS", 1)
    cluster.client.run(pause, fraction=1e-9)
    try:
        wait_until(lambda: states() == ["paused"], cluster.worker)
        done = call("gomoku", *QUICK, "--scheduler", cluster.address)
    finally:
        cluster.client.run(pause, fraction=0.8)
        wait_until(lambda: states() == ["running"], cluster.worker)
    assert (done.returncode, done.stderr.count("its workers are all paused")) == (1, 2)


def test_a_worker_keeps_to_its_memory_limit(cluster):
    def limit(size):
        cluster.client.run(
            lambda dask_worker: vars(dask_worker.memory_manager).update(
                memory_limit=size, memory_pause_fraction=False, memory_spill_fraction=False
            )
        )

    limit(1 << 20)
    try:
        refused = call("gomoku", *QUICK, "--scheduler", cluster.address)
    finally:
        limit(1 << 30)
    assert (refused.returncode, "memory" in refused.stderr) == (3, True)
    assert "255,168" in call("gomoku", *QUICK, "--scheduler", cluster.address).stdout


def test_ctrl_c_stops_the_parts_on_the_workers(cluster):
    with counting(*ENDLESS, "--scheduler", cluster.address) as child:
        wait_until(lambda: is_busy(cluster), child)
        press_ctrl_c(child)
        assert child.wait(120) == 130
    wait_until(lambda: not is_busy(cluster), cluster.worker)


@pytest.mark.killed_peer
def test_lost_workers_are_reported_and_awaited(tmp_path, monkeypatch):
    parts = tmp_path / "parts"
    command = ("count", "-m", 6, "-n", 7, "-k", 4, "--json", "--checkpoint", parts)
    with new_cluster(tmp_path) as own, counting(*command, "--scheduler", own.address) as child:
        wait_until(lambda: list(parts.glob("*.json")), child)
        own.worker.kill()
        assert child.stderr.readline().endswith("because it has no workers\n")
        finished_before = len(list(parts.glob("*.json")))
        second_worker = own.add_worker()
        output, errors = child.communicate(timeout=240)
        assert (child.returncode, errors) == (0, "")
        assert json.loads(output)["games"] == "10804923900736954185837687629304008160146363210496"
        assert finished_before < len(list(parts.glob("*.json"))) - 2
        check_giving_up(own, second_worker, monkeypatch)


def check_giving_up(cluster, last_worker, monkeypatch):
    def kill_when_busy():
        wait_until(lambda: is_busy(cluster), last_worker)
        monkeypatch.setattr(front_end, "_WORKER_SECONDS", 2)
        monkeypatch.setattr(front_end, "_LOOK_SECONDS", 0.1)
        last_worker.kill()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(kill_when_busy)
        done = call("gomoku", *ENDLESS, "--scheduler", cluster.address)
    assert done.returncode == 1
    assert done.stderr.splitlines() == [
        "Warning: waiting 2 s for the cluster, because it has no workers",
        f"Error: the cluster at {cluster.address} cannot count: it has no workers",
    ]


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr(front_end, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # reserved, and not listening
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        done = call("gomoku", "count", "-m", 4, "-n", 4, "-k", 3, "--scheduler", address)
    assert (done.returncode, done.stderr) == (1, f"Error: no Dask scheduler answers at {address}\n")


@pytest.mark.parametrize("address", ["bogus://127.0.0.1:1", "127.0.0.1:port", "127.0.0.1:99999"])
def test_a_malformed_address_is_bad_input(address):
    with pytest.raises(ValueError, match="is not an address"):
        _check_address(address)
