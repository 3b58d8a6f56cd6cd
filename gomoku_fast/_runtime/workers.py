"""The one thread runner. Native work runs on workers, so the caller's thread hears Ctrl-C."""

from _thread import allocate_lock
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeAlias, TypeVar

from gomoku_fast._runtime.checks import callback
from gomoku_fast._runtime.control import Control, Crew

T = TypeVar("T")

Progress: TypeAlias = Callable[[float], object]
"""Called on the caller's thread with the share of a job that is done, from 0 to 1."""

_TICK_SECONDS = 0.1

_job = ContextVar[Control]("job")  # the one that a worker works for


def reporter(progress: Progress | None) -> Progress:
    """A caller's `progress`, checked, or a function that does nothing for None."""
    return callback("progress", progress) or (lambda share: None)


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
    context = copy_context()  # which has the caller's language
    context.run(_job.set, control)
    crew = Crew(lambda number: context.copy().run(work, number), threads)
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


@contextmanager
def in_background(control: Control, work: Callable[[int], object], threads: int) -> Iterator[None]:
    """Run `work` on threads during the caller's block. At its end they are stopped by `control`."""
    crew = Crew(work, threads)
    try:
        crew.start()
        yield
        crew.wait(0)  # which raises a failure
    finally:
        control.stop()
        crew.join()


def in_order(
    control: Control, work: Callable[[int], T], count: int, take: Callable[[T], object]
) -> Callable[[int], None]:
    """Work for any number of threads: they share `work(0)` to `work(count - 1)`.

    `take` gets the results one at a time and in order, but none that a stop may have cut short.
    """
    waiting, lock, turn = dict[int, T](), allocate_lock(), 0

    def share(_: int) -> None:
        nonlocal turn
        while not control.must_stop and (number := control.take_ticket()) < count:
            waiting[number] = work(number)
            with lock:
                while turn in waiting and not control.must_stop:
                    take(waiting.pop(turn))
                    turn += 1

    return share


def _supervise(crew: "Crew[T]", control: Control, tick: Callable[[], object] | None) -> None:
    """Wait until all workers have ended. A job that a worker started stops with that worker's."""
    outer_job = _job.get(control)  # if it is this one, a passed deadline may yet be moved
    all_ended = False
    while not all_ended:
        all_ended = crew.wait(_TICK_SECONDS)
        if outer_job is not control and outer_job.must_stop:
            control.stop()
        if tick is not None:
            tick()
