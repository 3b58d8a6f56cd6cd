"""Runs the parts of a job that a checkpoint does not already hold."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING

from gomoku_fast._counting.checkpoint import Checkpoint
from gomoku_fast._counting.job import Job, Part
from gomoku_fast._counting.results import Endings
from gomoku_fast._runtime.workers import Progress, run_workers

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Run:
    """Collects the results of a job's parts, saving and reporting each."""

    def __init__(self, job: Job, checkpoint: Checkpoint | None, progress: Progress) -> None:
        self.job, self._checkpoint, self._progress = job, checkpoint, progress
        self._control = job.setting.control
        self._results = {} if checkpoint is None else checkpoint.load(job.parts)
        self._to_do = [part for part in job.parts if part not in self._results]
        self._weights = {part: job.weight(part) for part in job.parts}
        self._reported = 0.0

    @property
    def parts_done(self) -> int:
        """How many parts are finished."""
        return len(self._results)

    @property
    def share_done(self) -> float:
        """From 0 to 1."""
        done = sum(weight for part, weight in self._weights.items() if part in self._results)
        return min(1.0, (done + self.job.running_share) / sum(self._weights.values()))

    def here(self, on_threads: bool) -> None:
        """Run the parts in this process."""
        to_do = iter(self._to_do)

        def work(_: int) -> None:
            for part in to_do:
                self._record(part, self.job.run(part))

        if on_threads:
            run_workers(self._control, work, self.job.threads, self._report)
        else:
            work(0)

    def on_executor(
        self, executor: Executor, method: str, memory: int | str | None, threads: int | None
    ) -> None:
        """Run the parts on an executor, whose processes each get `memory` and `threads`."""
        from gomoku_fast._counting.remote import portable_task, run_on_executor

        def tick() -> None:
            self._control.check()
            self._report()

        task = portable_task(self.job, method, memory, threads)
        try:
            with closing(run_on_executor(executor, task, self._to_do, tick)) as finished:
                for part, result in finished:
                    self._record(part, result)
        except BaseException:
            self._control.stop()
            raise

    def endings(self) -> Endings:
        """The count, once all parts are done."""
        endings = self.job.combine(self._results)
        self._progress(1.0)
        return endings

    def _record(self, part: Part, result: list[int]) -> None:
        """Keep a finished part."""
        if self._checkpoint is not None:
            self._checkpoint.save(part, result)
        self._results[part] = result

    def _report(self) -> None:
        """Pass on the progress, which never goes back."""
        self._reported = max(self._reported, self.share_done)
        self._progress(self._reported)
