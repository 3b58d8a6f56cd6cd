"""Runs one native job where Ctrl-C can stop it."""

from collections.abc import Callable
from typing import TypeVar

from gomoku_fast._core.checks import brief
from gomoku_fast._core.control import Control
from gomoku_fast._core.errors import WrongType
from gomoku_fast._jobs.workers import Progress, run_workers

T = TypeVar("T")


def check_progress(progress: Progress | None) -> None:
    """Refuse a `progress` that cannot be called."""
    if progress is not None and not callable(progress):
        raise WrongType(f"progress must be a function, not {brief(progress)}")


def run_job(control: Control, job: Callable[[], T], work: int, progress: Progress | None) -> T:
    """The result of `job`, which reports `work` units to `control` in all."""
    if progress is None:
        return run_workers(control, lambda _: job())[0]
    before = control.work_done
    results = run_workers(
        control, lambda _: job(), tick=lambda: progress((control.work_done - before) / work)
    )
    progress(1.0)
    return results[0]
