"""Runs a job's parts on an Executor. A plan is too large to send, so each process makes its own."""

import threading
import time
import uuid
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from gomoku_fast import __version__
from gomoku_fast._counting.count import plan_job
from gomoku_fast._counting.job import Job, Part, Setting
from gomoku_fast._game.position import Position, position_of, private_board
from gomoku_fast._runtime.budget import new_control, thread_count
from gomoku_fast._runtime.errors import MemoryBudgetExceeded, OutsideFailure
from gomoku_fast._runtime.language import tr

_TICK_SECONDS = 0.1
_KEEP_SECONDS = 10.0  # how long an idle worker holds on to its plan
_KEEP_PER_SECOND_PLANNED = 10  # and longer by this, so that planning anew never takes much time

# A worker process's plans between their parts: an Executor offers no other place for them.
_kept: "dict[_Recipe, _KeptJob]" = {}
_keeping = threading.Lock()


@dataclass(frozen=True)
class _Recipe:
    """All that another process needs to plan the same job."""

    version: str
    token: str  # tells one count from the next, which has a new time limit
    position: Position
    method: str
    route: int
    time_limit: float
    memory: int | str | None
    threads: int | None

    def __call__(self, part: Part) -> list[int]:
        """Compute one part in a worker process. Another count's idle plan gives way if it must."""
        try:
            return self._run(part)
        except MemoryBudgetExceeded:
            if not _drop_idle():
                raise
        return self(part)

    def _run(self, part: Part) -> list[int]:
        """Compute one part. Its plan is freed after a failure, or once it has lain idle."""
        with _keeping:
            kept = _kept[self] = _kept.get(self) or _KeptJob(self)
            kept.users += 1
        try:
            return kept.run(part)
        except BaseException:
            _kept.pop(self, None)
            raise
        finally:
            with _keeping:
                kept.users -= 1
                kept.timer.cancel()
                kept.timer = threading.Timer(kept.keep_seconds, _drop_idle, [self])
                kept.timer.daemon = True
                kept.timer.start()

    def stop(self) -> None:
        """End this count's running parts in this process."""
        if (kept := _kept.get(self)) is not None:
            kept.control.stop()


class _KeptJob:
    """One count in a worker process, planned on first use."""

    def __init__(self, recipe: _Recipe) -> None:
        if recipe.version != __version__:
            raise OutsideFailure(tr("a worker has another version of gomoku-fast"))
        self.control = new_control(recipe.time_limit, recipe.memory)
        self.users, self.keep_seconds = 0, _KEEP_SECONDS
        self.timer = threading.Timer(0, _drop_idle)  # replaced after each part
        threads, board = thread_count(recipe.threads), private_board(recipe.position)
        setting = Setting(self.control, threads, recipe.route, needs_parts=True, runs_here=False)
        self._plan = cache(partial(plan_job, board, recipe.method, setting))
        self._planning = threading.Lock()

    def run(self, part: Part) -> list[int]:
        """Compute one part. The time of the first, which plans, sets how long the plan is kept."""
        began = time.monotonic()
        with self._planning:
            is_first, job = not self._plan.cache_info().currsize, self._plan()
        sums = job.run(part)
        if is_first:
            self.keep_seconds += _KEEP_PER_SECOND_PLANNED * (time.monotonic() - began)
        return sums


def _drop_idle(only: _Recipe | None = None) -> bool:
    """Free the plans that no part is using, or `only` one; whether there were any."""
    with _keeping:
        idle = [key for key, kept in list(_kept.items()) if not kept.users and only in (None, key)]
        for recipe in idle:
            _kept.pop(recipe, None)
    return bool(idle)


class PortableTask:
    """Computes parts of a job in this process, and travels to any other as a recipe."""

    def __init__(self, job: Job, method: str, memory: int | str | None, threads: int | None):
        self._job, self._control = job, job.setting.control
        count = (uuid.uuid4().hex, position_of(job.board), method, job.setting.route)
        self._recipe = (__version__, *count, self._control.time_limit, memory, threads)

    def __call__(self, part: Part) -> list[int]:
        return self._job.run(part)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Recipe, self._recipe

    def run_on(
        self,
        executor: futures.Executor,
        parts: list[Part],
        record: Callable[[Part, list[int]], object],
        tick: Callable[[], object],
    ) -> None:
        """Record each part as it finishes. A failure ends the job, and cancels the other parts."""
        pending: dict[futures.Future[list[int]], Part] = {}
        try:
            for part in parts:
                pending[executor.submit(self, part)] = part
            while pending:
                for future in futures.wait(pending, _TICK_SECONDS, futures.FIRST_COMPLETED).done:
                    record(pending[future], future.result())
                    del pending[future]
                self._control.check()
                tick()
                if any(future.cancelled() for future in pending):
                    raise futures.CancelledError
        except (futures.BrokenExecutor, futures.CancelledError) as error:
            reason = str(error) or tr("it was shut down, or its scheduler was lost")
            raise OutsideFailure(tr("the executor failed: {reason}", reason=reason)) from error
        finally:
            for future in pending:
                self._control.stop()
                future.cancel()
