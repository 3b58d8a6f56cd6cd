"""The public entry points: plan a count, run its parts, and add them up."""

from __future__ import annotations

import os
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from gomoku_fast._counting.checkpoint import Checkpoint, prepare_folder
from gomoku_fast._counting.job import Job, Setting
from gomoku_fast._counting.methods import choose_method, plan_job
from gomoku_fast._counting.results import Forecast, GameCount, game_count
from gomoku_fast._counting.running import Run
from gomoku_fast._counting.sweep.points import ROUTES
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position, private_board
from gomoku_fast._runtime.budget import (
    DEFAULT_TIME_LIMIT,
    new_control,
    process_overhead,
    thread_count,
)
from gomoku_fast._runtime.checks import brief, whole_number
from gomoku_fast._runtime.errors import WrongType
from gomoku_fast._runtime.workers import Progress, reporter, run_workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

_INSTANT_UP_TO = 9  # empty cells: any method ends within milliseconds, and needs no thread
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
    board, method = _prepare(board, method)
    progress = reporter(progress)
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise WrongType(f"executor must be a concurrent.futures.Executor, not {brief(executor)}")
    folder = None if checkpoint is None else prepare_folder(checkpoint)
    setting = _setting(board, threads, memory, time_limit, route)
    if board.is_over:
        return game_count(board, [0], method)
    if executor is not None or folder is not None:
        setting = replace(setting, needs_parts=True, runs_here=executor is None)
    job = _plan(board, method, setting, progress)
    run = Run(job, None if folder is None else Checkpoint(folder, job, method), progress)
    if executor is not None:
        run.on_executor(executor, method, memory, threads)
    else:
        _check_time(job, 1 - run.share_done)
        run.here(on_threads=board.empty_count > _INSTANT_UP_TO)
    return game_count(board, run.tally(), method)


def forecast(
    board: LinkedBoard | Position,
    *,
    method: str = "auto",
    threads: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
    route: int = 0,
) -> Forecast:
    """Plan the count of `board` without running it. It refuses what `count` would refuse."""
    board, method = _prepare(board, method)
    progress = reporter(progress)
    return _forecast(board, method, _setting(board, threads, memory, time_limit, route), progress)


def hurried_forecast(board: LinkedBoard, progress: Progress) -> Forecast:
    """As `forecast` with its defaults, but sooner and rougher."""
    board, method = _prepare(board, "auto")
    setting = _setting(board, None, None, DEFAULT_TIME_LIMIT, 0)
    return _forecast(board, method, replace(setting, is_hurried=True), progress)


def _forecast(board: LinkedBoard, method: str, setting: Setting, progress: Progress) -> Forecast:
    """The forecast, from checked arguments."""
    if board.is_over:
        return Forecast(method, 0.0, process_overhead(), 0)
    began = time.perf_counter()
    job = _plan(board, method, setting, progress)
    planning = time.perf_counter() - began
    seconds = job.seconds()
    setting.check_time(seconds)
    peak = job.memory() + process_overhead()
    return Forecast(method, planning + seconds, peak, len(job.parts))


def _prepare(board: LinkedBoard | Position, method: str) -> tuple[LinkedBoard, str]:
    """A private copy of the board, and the method to use."""
    board = private_board(board)
    return board, choose_method(board, method)


def _setting(
    board: LinkedBoard,
    threads: int | None,
    memory: int | str | None,
    time_limit: float | None,
    route: int,
) -> Setting:
    """The checked budgets. Asking the system for its defaults would outlast an instant count."""
    route = whole_number("route", route, 0, ROUTES - 1)
    if board.empty_count <= _INSTANT_UP_TO and memory is None:
        thread_count(1 if threads is None else threads)
        return Setting(new_control(time_limit, instant=True), 1, route)
    return Setting(new_control(time_limit, memory), thread_count(threads), route)


def _plan(board: LinkedBoard, method: str, setting: Setting, progress: Progress) -> Job:
    """Plan on a worker thread, so that Ctrl-C is heard."""
    if board.empty_count <= _INSTANT_UP_TO:
        return plan_job(board, method, setting)
    return run_workers(
        setting.control, lambda _: plan_job(board, method, setting), tick=lambda: progress(0.0)
    )[0]


def _check_time(job: Job, share_left: float) -> None:
    """Refuse a job that is predicted to run past the time limit."""
    if job.seconds(rough=True) * share_left * _SURELY_IN_TIME > job.setting.seconds_left:
        job.setting.check_time(job.seconds() * share_left)
