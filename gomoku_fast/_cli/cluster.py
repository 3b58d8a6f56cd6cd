"""An Executor on a Dask cluster, which turns the cluster's troubles into one clear line."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from gomoku_fast._cli.cluster_worker import run_part
from gomoku_fast._cli.count_options import warn
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import OutsideFailure
from gomoku_fast._runtime.extras import load_extra
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.workers import Progress, reporter

_CONNECT_SECONDS = 3
_WORKER_SECONDS = 30  # without a worker that can work, or without an answer from the cluster
_LOOK_SECONDS = 1  # between two looks at the workers


class DaskExecutor(Executor):
    """Runs a count's parts through the scheduler at `address`. Dask reruns a lost worker's."""

    def __init__(self, address: str) -> None:
        with exit_on_ctrl_c():  # an interrupted Client would go on trying until its time-out
            self._client = _connect(address)
        self._address, self._executor = address, self._client.get_executor(pure=False)
        self._known, self._has_warned = set[str](), False
        self._looked = self._could_work = time.monotonic()

    def __enter__(self) -> "DaskExecutor":
        """Fail before any planning if the cluster cannot count."""
        try:
            self._look_at_workers()
            while self._could_work < self._looked:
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
            raise OutsideFailure(tr("the workers cannot run the count: {error}", error=error))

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
        """Say when no worker can work any more, and give up if that lasts."""
        states, self._looked = self._worker_states(), time.monotonic()
        trouble = tr("its workers are all paused") if states else tr("it has no workers")
        fields = {"address": self._address, "trouble": trouble, "seconds": _WORKER_SECONDS}
        if "running" in states:
            self._could_work, self._has_warned = self._looked, False
        elif self._has_warned and self._looked > self._could_work + _WORKER_SECONDS:
            raise OutsideFailure(tr("the cluster at {address} cannot count: {trouble}", **fields))
        elif not self._has_warned and self._looked > self._could_work + _LOOK_SECONDS:
            warn(tr("waiting {seconds} s for the cluster, because {trouble}", **fields))
            self._has_warned = True

    def _worker_states(self) -> set[str]:
        """Whether there are workers that are running, and paused. New ones must have our package,
        as must the scheduler, because a task would otherwise kill them."""
        client, limit = self._client, {"callback_timeout": _WORKER_SECONDS}
        try:
            workers = client.sync(client.scheduler.identity, **limit)["workers"]
            has_grown = bool(workers.keys() - self._known)
            for run in [client.run_on_scheduler, client.run] if has_grown else []:
                with suppress(OSError):  # a worker has just gone, which the next look will show
                    run(resolve_name, "gomoku_fast:__version__", **limit)
        except ImportError:
            raise OutsideFailure(tr("a machine of the cluster lacks gomoku-fast")) from None
        except (OSError, RuntimeError, AttributeError) as error:  # the last from a closed Client
            raise _failure(phrase("the scheduler at {address} was lost"), self._address) from error
        self._known |= workers.keys()
        return {each["status"] for each in workers.values()} & {"running", "paused"}


def _connect(address: str) -> Any:
    """A Dask client of the scheduler at `address`. Dask itself warns if its versions differ."""
    load_extra(
        "distributed",
        tr('a scheduler needs Dask: run pip install ".[cluster]" in the gomoku-fast checkout'),
    )
    import distributed

    logging.disable()  # Dask logs tracebacks for what we report in a line
    _check_address(address)
    try:
        asyncio.run(asyncio.wait_for(_check_scheduler(address), _CONNECT_SECONDS))
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except OutsideFailure:
        raise
    except Exception as error:  # whatever else listens there can send anything
        raise _failure(phrase("no Dask scheduler answers at {address}"), address) from error


async def _check_scheduler(address: str) -> None:
    """Ask what is there. A Client would wait for ever for the greeting of, say, a dashboard."""
    from distributed import Security, rpc

    options = Security().get_connection_args("client")
    if address.startswith(("tls://", "wss://")) and options["ssl_context"] is None:
        sentence = phrase("{address} needs certificates: set Dask's distributed.comm.tls")
        raise _failure(sentence, address)
    async with rpc(address, connection_args=options) as scheduler:
        if (await scheduler.identity())["type"] != "Scheduler":
            raise _failure(phrase("{address} is a Dask worker, and not its scheduler"), address)


def _failure(sentence: str, address: str) -> OutsideFailure:
    """Something that is wrong at an address."""
    return OutsideFailure(tr(sentence, address=address))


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
