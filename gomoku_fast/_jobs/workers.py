"""The one thread runner. Native work runs on workers, so the caller's thread hears Ctrl-C."""

import threading
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from typing import Generic, TypeAlias, TypeVar

from gomoku_fast._core.checks import brief
from gomoku_fast._core.control import Control
from gomoku_fast._core.errors import WrongType

T = TypeVar("T")

Progress: TypeAlias = Callable[[float], object]
"""Called on the caller's thread with the share of a job that is done, from 0 to 1."""

_TICK_SECONDS = 0.1


_Outcomes: TypeAlias = SimpleQueue[BaseException | None]


class _Worker(threading.Thread, Generic[T]):
    """A thread that knows its job, so that a job which it starts can end with that one."""

    result: T

    def __init__(self, control: Control, work: Callable[[], T], outcomes: _Outcomes) -> None:
        super().__init__(daemon=True)
        self.control, self._work, self._outcomes = control, work, outcomes

    def run(self) -> None:
        """Do the work, and report its failure or None."""
        try:
            self.result = self._work()
            self._outcomes.put(None)
        except BaseException as error:
            self._outcomes.put(error)


def reporter(progress: Progress | None) -> Progress:
    """A caller's `progress`, checked, or a function that does nothing for None."""
    if progress is None:
        return lambda share: None
    if not callable(progress):
        raise WrongType(f"progress must be a function, not {brief(progress)}")
    return progress


def run_workers(
    control: Control,
    work: Callable[[int], T],
    threads: int = 1,
    tick: Callable[[], object] | None = None,
) -> list[T]:
    """The results of `work(0)` to `work(threads - 1)`, each run on a thread of its own.

    Meanwhile `tick` is called ten times a second. The first exception, whether from a worker,
    from `tick` or from a signal, stops the job and is raised once all workers have ended.
    """
    outcomes: _Outcomes = SimpleQueue()
    workers = [_Worker(control, partial(work, number), outcomes) for number in range(threads)]
    control.reset_tickets()
    try:
        _start(workers)
        _await_outcomes(control, outcomes, threads, tick)
    except BaseException:
        control.stop()
        raise
    finally:
        for worker in filter(threading.Thread.is_alive, workers):
            worker.join()
        while not outcomes.empty():  # later failures would hold the job's buffers in a cycle
            outcomes.get()
    return [worker.result for worker in workers]


def _start(workers: list[_Worker[T]]) -> None:
    """Start the threads; the system refuses one when it has no room for the stack."""
    try:
        for worker in workers:
            worker.start()
    except RuntimeError as error:
        raise MemoryError("the system refused to start a thread") from error


def _await_outcomes(
    control: Control, outcomes: _Outcomes, pending: int, tick: Callable[[], object] | None
) -> None:
    """Wait until all workers have reported, and raise the first failure."""
    caller = threading.current_thread()
    while pending:
        try:
            error = outcomes.get(timeout=_TICK_SECONDS)
        except Empty:
            error = None
        else:
            pending -= 1
        if error is not None:
            try:
                raise error
            finally:
                del error  # a cycle through this frame would keep the job's buffers alive
        if isinstance(caller, _Worker) and caller.control.must_stop:
            control.stop()
        if tick is not None:
            tick()
