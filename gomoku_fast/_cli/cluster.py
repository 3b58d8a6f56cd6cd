"""An Executor on a Dask cluster, which turns the cluster's troubles into one clear line."""

import asyncio
import logging
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Executor, Future
from pkgutil import resolve_name
from typing import Any

import click

from gomoku_fast._cli.cluster_worker import run_part
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import OutsideFailure
from gomoku_fast._runtime.extras import load_extra
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.workers import Progress, reporter

_CONNECT_SECONDS = 3
_WORKER_SECONDS = 30  # without any worker, or without an answer from the cluster
_LOOK_SECONDS = 1  # between two looks at the workers
_PACKAGES = {"gomoku_fast": "gomoku-fast", "distributed": "Dask"}  # equal on every machine


class DaskExecutor(Executor):
    """Runs a count's parts through the scheduler at `address`. Dask reruns a lost worker's."""

    def __init__(self, address: str) -> None:
        with exit_on_ctrl_c():  # an interrupted Client would go on trying until its time-out
            self._client = _connect(address)
        self._address, self._executor = address, self._client.get_executor(pure=False)
        self._workers: set[str] = set()
        self._looked = self._had_workers = time.monotonic()

    def __enter__(self) -> "DaskExecutor":
        """Fail before any planning if the cluster cannot count."""
        try:
            _check_packages(tr("the scheduler"), self._client.run_on_scheduler)
            self._look_at_workers()
            while not self._workers:
                time.sleep(_LOOK_SECONDS / 10)
                self._look_at_workers()
        except BaseException:
            self._client.close()
            raise
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        """Leave the cluster, which cancels the parts that are left."""
        from distributed import KilledWorker

        self._client.close()
        if isinstance(error, KilledWorker | ImportError):
            raise OutsideFailure(
                tr(
                    "the workers at {address} cannot run the count: {error}",
                    address=self._address,
                    error=error,
                )
            )

    def submit(self, task: Callable[..., Any], /, *part: Any, **_: Any) -> Future[Any]:
        """Send off one part."""
        future: Future[Any] = self._executor.submit(run_part, task, *part)
        return future

    def watching(self, progress: Progress | None) -> Progress:
        """A count's `progress`, which also keeps an eye on the workers."""

        def watch(share: float) -> None:
            if share < 1 and time.monotonic() > self._looked + _LOOK_SECONDS:
                self._look_at_workers()
            reporter(progress)(share)

        return watch

    def _look_at_workers(self) -> None:
        """Check the new workers. Say when the last is lost, and give up if none comes."""
        try:
            workers = set(self._client.nthreads(callback_timeout=_WORKER_SECONDS))
        except (OSError, RuntimeError, AttributeError) as error:  # the last from a closed Client
            raise OutsideFailure(
                tr("the scheduler at {address} was lost", address=self._address)
            ) from error
        for worker in sorted(workers - self._workers):
            _check_packages(tr("the worker {worker}", worker=worker), self._run_on(worker))
        self._looked = time.monotonic()
        if workers:
            self._had_workers = self._looked
        elif self._workers:
            message = tr(
                "the last worker was lost; waiting {worker_seconds} s for another",
                worker_seconds=_WORKER_SECONDS,
            )
            click.echo(tr("Warning: {message}", message=message), err=True)
        elif self._looked > self._had_workers + _WORKER_SECONDS:
            raise OutsideFailure(
                tr("the scheduler at {address} has no workers", address=self._address)
            )
        self._workers = workers

    def _run_on(self, worker: str) -> Callable[..., Any]:
        """As the client's run_on_scheduler, for one worker."""
        return lambda *call, **limit: self._client.run(*call, workers=[worker], **limit)[worker]


def _check_packages(who: str, run: Callable[..., Any]) -> None:
    """Refuse a process that lacks our versions of the packages. It would hang, or miscount."""
    for package, name in _PACKAGES.items():
        try:
            theirs = run(resolve_name, f"{package}:__version__", callback_timeout=_WORKER_SECONDS)
        except ImportError:
            raise OutsideFailure(
                tr("{who} lacks {name}: install it there", who=who, name=name)
            ) from None
        except (OSError, KeyError):  # it has just gone, which the next look will show
            return
        _check_version(who, package, theirs)


def _check_version(who: str, package: str, theirs: str) -> None:
    """Refuse another version than ours."""
    if theirs != (ours := resolve_name(f"{package}:__version__")):
        raise OutsideFailure(
            tr(
                "{who} has {packages} {theirs}, and this is {ours}",
                who=who,
                packages=_PACKAGES[package],
                theirs=theirs,
                ours=ours,
            )
        )


def _connect(address: str) -> Any:
    """A Dask client of the scheduler at `address`."""
    load_extra(
        "distributed",
        tr('a scheduler needs Dask: run pip install ".[cluster]" in the gomoku-fast checkout'),
    )
    import distributed

    logging.disable()  # Dask logs tracebacks for what we report in a line
    warnings.simplefilter("ignore", distributed.versions.VersionMismatchWarning)
    _check_address(address)
    try:
        theirs = asyncio.run(asyncio.wait_for(_dask_version_at(address), _CONNECT_SECONDS))
        _check_version(tr("the scheduler"), "distributed", theirs)
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OutsideFailure:
        raise
    except Exception as error:  # whatever else listens there can send anything
        raise OutsideFailure(
            tr("no Dask scheduler answers at {address}", address=address)
        ) from error


async def _dask_version_at(address: str) -> str:
    """Ask the scheduler. A Client would wait for ever for the greeting of, say, a dashboard."""
    from distributed import Security, rpc

    options = Security().get_connection_args("client")
    if address.startswith(("tls://", "wss://")) and options["ssl_context"] is None:
        raise OutsideFailure(
            tr("{address} needs certificates: set Dask's distributed.comm.tls", address=address)
        )
    async with rpc(address, connection_args=options) as scheduler:
        if (await scheduler.identity())["type"] != "Scheduler":
            raise OutsideFailure(
                tr("{address} is a Dask worker, and not its scheduler", address=address)
            )
        return str((await scheduler.versions())["packages"]["distributed"])


def _check_address(address: str) -> None:
    """Refuse a malformed address, after which a Client would fail to clean up."""
    from distributed.comm.addressing import get_address_host_port

    try:
        is_valid = 0 < get_address_host_port(address)[1] < 1 << 16
    except ValueError:
        is_valid = False
    if not is_valid:
        raise ValueError(
            tr("{address} is not an address such as tcp://127.0.0.1:8786", address=brief(address))
        )
