"""Runs one native job where Ctrl-C can stop it."""

from collections.abc import Callable
from typing import TypeVar

from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.workers import Progress, run_workers

T = TypeVar("T")


def run_job(control: Control, job: Callable[[], T], work: int, report: Progress) -> T:
    """The result of `job`, which reports `work` units to `control` in all."""
    before = control.work_done
    results = run_workers(
        control, lambda _: job(), tick=lambda: report((control.work_done - before) / max(1, work))
    )
    report(1.0)
    return results[0]
