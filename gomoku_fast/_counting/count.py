"""The public entry points: plan a count, run its parts, and add them up."""

from __future__ import annotations

import os
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gomoku_fast._counting.checkpoint import Checkpoint, prepare_folder
from gomoku_fast._counting.job import INSTANT_UP_TO, Job, Setting, begin_job
from gomoku_fast._counting.methods import choose_method, plan_job
from gomoku_fast._counting.results import Forecast, GameCount, game_count
from gomoku_fast._counting.running import Run
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position, position_of
from gomoku_fast._runtime.budget import (
    DEFAULT_TIME_LIMIT,
    process_overhead,
)
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import WrongType
from gomoku_fast._runtime.workers import Progress, reporter, run_workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

_SURELY_IN_TIME = 10  # a rough prediction this many times below the limit is not measured


def count(
    board: LinkedBoard | Position,
    *,
    method: str = "auto",
    threads: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    route: int = 0,
) -> GameCount:
    """The exact number of complete games from `board`, by length and outcome.

    Raises BudgetExceeded if it cannot be done within `memory` and `time_limit`.
    """
    board, setting = begin_job(board, threads, memory, time_limit, route)
    method, report = choose_method(board, method), reporter(progress)
    folder = None if checkpoint is None else prepare_folder(checkpoint)
    setting = _in_parts(setting, executor, folder)
    if board.is_over:
        return game_count(Counter({(board.stone_count, board.winner): 1}), method)
    run = _plan(board, method, setting, folder, report)
    if executor is not None:
        run.on_executor(executor, method, memory, threads)
    else:
        _check_time(run.job, 1 - run.share_done)
        run.here(on_threads=board.empty_count > INSTANT_UP_TO)
    return game_count(run.endings(), method)


def forecast(
    board: LinkedBoard | Position,
    *,
    method: str = "auto",
    threads: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
    executor: Executor | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    route: int = 0,
) -> Forecast:
    """Plan the count of `board` without running it. It refuses what `count` would refuse.

    The time is for the parts that `checkpoint` lacks, on this machine, even with an `executor`.
    """
    board, setting = begin_job(board, threads, memory, time_limit, route)
    folder = None if checkpoint is None else prepare_folder(checkpoint, create=False)
    setting = _in_parts(setting, executor, folder)
    return _forecast(board, choose_method(board, method), setting, folder, reporter(progress))


def hurried_forecast(board: LinkedBoard, progress: Progress) -> Forecast:
    """As `forecast` with its defaults, but sooner and rougher."""
    board, setting = begin_job(board, None, None, DEFAULT_TIME_LIMIT)
    hurried = replace(setting, is_hurried=True)
    return _forecast(board, choose_method(board, "auto"), hurried, None, progress)


def _forecast(
    board: LinkedBoard, method: str, setting: Setting, folder: Path | None, progress: Progress
) -> Forecast:
    """The forecast, from checked arguments."""
    if board.is_over:
        return Forecast(method, 0.0, process_overhead(), 0)
    began = time.perf_counter()
    run = _plan(board, method, setting, folder, progress)
    planning, share_left = time.perf_counter() - began, 1 - run.share_done
    seconds = share_left and run.job.seconds() * share_left
    setting.check_time(seconds)
    peak = run.job.memory() + process_overhead()
    return Forecast(method, planning + seconds, peak, len(run.job.parts), run.parts_done)


def _in_parts(setting: Setting, executor: Executor | None, folder: Path | None) -> Setting:
    """The setting for a count that may run on an executor, or keep a checkpoint."""
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise WrongType(f"executor must be a concurrent.futures.Executor, not {brief(executor)}")
    if executor is None and folder is None:
        return setting
    return replace(setting, needs_parts=True, runs_here=executor is None)


def _plan(
    board: LinkedBoard, method: str, setting: Setting, folder: Path | None, progress: Progress
) -> Run:
    """Plan on a worker thread, so that Ctrl-C is heard, and read the checkpoint."""
    checkpoint = None
    if folder is not None:
        checkpoint = Checkpoint(folder, position_of(board), method, setting.route)
        setting = replace(setting, saved_part=checkpoint.some_part())
    if board.empty_count <= INSTANT_UP_TO:
        job = plan_job(board, method, setting)
    else:
        [job] = run_workers(
            setting.control, lambda _: plan_job(board, method, setting), tick=lambda: progress(0.0)
        )
    return Run(job, checkpoint, progress)


def _check_time(job: Job, share_left: float) -> None:
    """Refuse a job that is predicted to run past the time limit."""
    if job.seconds(rough=True) * share_left * _SURELY_IN_TIME > job.setting.seconds_left:
        job.setting.check_time(job.seconds() * share_left)
