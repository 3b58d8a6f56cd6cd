"""What a part of a count does on a Dask worker, beyond what it does on any executor."""

from typing import Any

from gomoku_fast._counting.job import Part
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.machine import set_memory_ceiling
from gomoku_fast._runtime.workers import run_workers

_PAUSE_SHARE = 0.8  # of its memory limit, above which Dask gives a worker no more tasks


def run_part(task: Any, part: Part) -> list[int]:
    """Compute a part within the worker's memory limit, for as long as its client wants it.

    Dask cannot end a running task. It only marks it, also when the client was killed.
    """
    from distributed import get_worker

    worker = get_worker()
    limit = worker.memory_manager.memory_limit
    set_memory_ceiling(int(_PAUSE_SHARE * limit) if limit else None)
    this_task = worker.state.tasks[worker.get_current_task()]

    def stop_if_cancelled() -> None:
        if this_task.state == "cancelled":
            task.stop()

    results: list[list[int]] = run_workers(Control(), lambda _: task(part), tick=stop_if_cancelled)
    return results[0]
