"""The one thread runner. Native work runs on workers, so the caller's thread hears Ctrl-C."""

import threading
from collections.abc import Callable
from typing import TypeAlias, TypeVar

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.control import Control, Crew
from gomoku_fast._runtime.errors import WrongType

T = TypeVar("T")

Progress: TypeAlias = Callable[[float], object]
"""Called on the caller's thread with the share of a job that is done, from 0 to 1."""

_TICK_SECONDS = 0.1

_this_thread = threading.local()  # a worker keeps its job's `control` here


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

    def work_for_the_job(number: int) -> T:
        _this_thread.control = control
        return work(number)

    crew = Crew(work_for_the_job, threads)
    control.reset_tickets()
    try:
        crew.start()
        _supervise(crew, control, tick)
    except BaseException:
        control.stop()
        raise
    finally:
        crew.join()
    return crew.results


def _supervise(crew: "Crew[T]", control: Control, tick: Callable[[], object] | None) -> None:
    """Wait until all workers have ended. A job that a worker started stops with that worker's."""
    outer_job: Control | None = getattr(_this_thread, "control", None)
    all_ended = False
    while not all_ended:
        all_ended = crew.wait(_TICK_SECONDS)
        if outer_job is not None and outer_job.must_stop:
            control.stop()
        if tick is not None:
            tick()
