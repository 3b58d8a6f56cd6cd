"""An Executor on a Dask cluster."""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import OutsideFailure

_CONNECT_SECONDS = 3
_WORKER_SECONDS = 30


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """Connect to the scheduler at `address`. Dask reruns the parts of a worker that dies."""
    with exit_on_ctrl_c():  # an interrupted Client would go on trying until its time-out
        client = _connect(address)
    from distributed import KilledWorker

    try:
        _await_a_worker(client, address)
        yield client.get_executor(pure=False)
    except (KilledWorker, ImportError) as error:
        raise OutsideFailure(f"the workers at {address} cannot run the count: {error}") from error
    finally:
        client.close()


def _connect(address: str) -> Any:
    """A Dask client of the scheduler at `address`."""
    try:
        import distributed
    except ImportError as error:
        raise OutsideFailure(
            'a scheduler needs Dask: run pip install ".[cluster]" in the gomoku-fast checkout'
        ) from error
    logging.disable()  # Dask logs tracebacks for what we report in a line
    _check_address(address)
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise OutsideFailure(f"no Dask scheduler answers at {address}") from error


def _check_address(address: str) -> None:
    """Refuse a malformed address, after which a Client would fail to clean up."""
    from distributed.comm.addressing import get_address_host_port

    try:
        is_valid = 0 < get_address_host_port(address)[1] < 1 << 16
    except ValueError:
        is_valid = False
    if not is_valid:
        raise ValueError(f"{brief(address)} is not an address such as tcp://127.0.0.1:8786")


def _await_a_worker(client: Any, address: str) -> None:
    """Fail rather than wait in silence on a cluster that has no workers."""
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError as error:
        raise OutsideFailure(f"the scheduler at {address} has no workers") from error
