"""Runs a job's parts on an Executor. A plan is too large to send, so each process makes its own."""

import threading
import uuid
from collections.abc import Callable, Generator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    wait,
)
from dataclasses import dataclass
from typing import Any

from gomoku_fast._counting.checkpoint import VERSION
from gomoku_fast._counting.job import Job, Part, Setting
from gomoku_fast._counting.methods import plan_job
from gomoku_fast._game.position import Position, position_of, private_board
from gomoku_fast._runtime.budget import new_control, thread_count
from gomoku_fast._runtime.errors import OutsideFailure

_TICK_SECONDS = 0.1
_KEEP_SECONDS = 10.0  # how long an idle worker holds on to its plan


@dataclass(frozen=True)
class _Recipe:
    """All that another process needs to plan the same job."""

    version: int
    token: str  # tells one count from the next, which has a new time limit
    position: Position
    method: str
    route: int
    time_limit: float
    memory: int | str | None
    threads: int | None

    def __call__(self, part: Part) -> list[int]:
        """Compute one part in a worker process."""
        try:
            return _KEPT.job_for(self).run(part)
        finally:
            _KEPT.drop_when_idle()

    def plan(self) -> Job:
        """Plan the job here."""
        if self.version != VERSION:
            raise OutsideFailure("a worker has another version of gomoku-fast")
        control = new_control(self.time_limit, self.memory)
        setting = Setting(control, thread_count(self.threads), self.route, True, runs_here=False)
        return plan_job(private_board(self.position), self.method, setting)


class _KeptJob:
    """A worker process's plan between two parts: an Executor offers no other place for it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs: dict[_Recipe, Job] = {}
        self._timer: threading.Timer | None = None

    def job_for(self, recipe: _Recipe) -> Job:
        """The recipe's job, planned on first use in place of any other."""
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            job = self._jobs.get(recipe)
            if job is None:
                self._jobs.clear()
                job = self._jobs[recipe] = recipe.plan()
            return job

    def drop_when_idle(self) -> None:
        """Free the plan unless another part follows soon."""
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            self._timer = threading.Timer(_KEEP_SECONDS, self._jobs.clear)
            self._timer.daemon = True
            self._timer.start()


_KEPT = _KeptJob()


class _Task:
    """Runs parts of the job itself in this process, and travels to any other as a recipe."""

    def __init__(self, job: Job, recipe: _Recipe) -> None:
        self._job, self._recipe = job, recipe

    def __call__(self, part: Part) -> list[int]:
        return self._job.run(part)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Recipe, tuple(vars(self._recipe).values())


def portable_task(
    job: Job, method: str, memory: int | str | None, threads: int | None
) -> Callable[[Part], list[int]]:
    """A function that computes a part, and can be pickled. `memory` is for each process."""
    count = (position_of(job.board), method, job.setting.route)
    limits = (job.setting.control.time_limit, memory, threads)
    return _Task(job, _Recipe(VERSION, uuid.uuid4().hex, *count, *limits))


def run_on_executor(
    executor: Executor,
    task: Callable[[Part], list[int]],
    parts: list[Part],
    tick: Callable[[], object],
) -> Generator[tuple[Part, list[int]], None, None]:
    """Each part with its result, as they finish. Parts not yet begun are cancelled on failure."""
    pending: dict[Future[list[int]], Part] = {}
    try:
        for part in parts:
            pending[executor.submit(task, part)] = part
        while pending:
            for future in wait(pending, _TICK_SECONDS, FIRST_COMPLETED).done:
                yield pending.pop(future), future.result()
            tick()
            if any(future.cancelled() for future in pending):
                raise CancelledError
    except (BrokenExecutor, CancelledError) as error:
        reason = str(error) or "it was shut down, or its scheduler was lost"
        raise OutsideFailure(f"the executor failed: {reason}") from error
    finally:
        for future in pending:
            future.cancel()
