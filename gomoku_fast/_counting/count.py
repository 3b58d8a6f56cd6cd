"""The public entry points: choose a method, plan, run the parts that are not saved, add them up."""

from __future__ import annotations

import math
import os
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, TypeVar

from gomoku_fast._common.lines import any_line_possible
from gomoku_fast._common.needs import LASTING_LINES, require, suits
from gomoku_fast._counting.checkpoint import Checkpoint, prepare_folder
from gomoku_fast._counting.gravity.job import GravityJob
from gomoku_fast._counting.job import INSTANT_UP_TO, METHODS, Cost, Job, Part, Setting, begin_job
from gomoku_fast._counting.positions.merging import Merging
from gomoku_fast._counting.recursive import RecursiveJob, ends_at_once
from gomoku_fast._counting.results import Endings, Forecast, GameCount, game_count, tally_endings
from gomoku_fast._counting.sweep.job import SweepJob
from gomoku_fast._counting.towers.job import TowersJob
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position, column_rooms, position_of
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT, process_overhead
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import WrongType
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.workers import Progress, reporter, run_workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")

_PATIENT, _HURRIED = 3.0, 0.3  # seconds for a step of planning, in a forecast
_SURELY_IN_TIME = 10  # a rough forecast this many times below the limit is not measured

# `auto` takes the first that suits the board.
_KINDS: list[type[Job]] = [SweepJob, TowersJob, GravityJob, Merging, RecursiveJob]
_JOBS = dict(zip(METHODS[1:], _KINDS, strict=True))
_RECURSE_UP_TO = 7  # empty cells
_SECONDS_PER_MILLION_CELLS = 20.0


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
    run = Run(board, setting, method, progress, executor, checkpoint)
    endings = run.here() if executor is None else run.there(executor, memory, threads)
    return game_count(endings, run.method)


def total_games(board: LinkedBoard, method: str) -> int:
    """As `count(board).games`. On a tiny board, the rows by length would be much of the work."""
    board, setting = begin_job(board, None, None, DEFAULT_TIME_LIMIT)
    return Run(board, setting, method, None, None, None).here().total()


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
    board, setting = begin_job(board, threads, memory, time_limit, route, _PATIENT)
    return Run(board, setting, method, progress, executor, checkpoint).forecast()


def hurried_forecast(board: LinkedBoard, progress: Progress) -> Forecast:
    """As `forecast` with its defaults, but sooner and rougher."""
    board, setting = begin_job(board, None, None, DEFAULT_TIME_LIMIT, 0, _HURRIED)
    return Run(board, setting, "auto", progress, None, None).forecast()


class Run:
    """One count. Making it plans the job, and reads the parts that its checkpoint holds."""

    def __init__(
        self,
        board: LinkedBoard,
        setting: Setting,
        method: str,
        progress: Progress | None,
        executor: Executor | None,
        checkpoint: str | os.PathLike[str] | None,
    ) -> None:
        is_free, method = method == "auto", choose_method(board, method)
        self._began, self._progress, self._saved = time.perf_counter(), reporter(progress), None
        if checkpoint is not None:
            folder = prepare_folder(checkpoint, create=setting.patience == math.inf)
            saved_by = partial(Checkpoint, folder, position_of(board), route=setting.route)
            if is_free and method == "towers" and board.stone_count:  # which 1.1.0 left to gravity
                method = "gravity" if saved_by("gravity").some_part() else method
            self._saved = saved_by(method)
            setting = replace(setting, needs_parts=True, saved_part=self._saved.some_part())
        if executor is not None:
            if not callable(getattr(executor, "submit", None)):
                raise WrongType(f"executor must be an Executor, not {brief(executor)}")
            setting = replace(setting, needs_parts=True, runs_here=False)
        self.method = method
        self._is_instant, self._control = board.empty_count <= INSTANT_UP_TO, setting.control
        self._job = self._watch(lambda _: plan_job(board, method, setting), 1, float)[0]
        setting.check_route(self._job.routes)
        self._results = {} if self._saved is None else self._saved.load(self._job.parts)
        self._to_do = [part for part in self._job.parts if part not in self._results]
        self._weights, self._done = {part: self._job.weight(part) for part in self._job.parts}, 0.0

    def _watch(self, work: Callable[[int], T], threads: int, done: Callable[[], float]) -> list[T]:
        """Do some work, while this thread hears Ctrl-C and reports the share that is `done`."""
        if self._is_instant:
            return [work(0)]
        return run_workers(self._control, work, threads, lambda: self._progress(done()))

    def _share_done(self) -> float:
        """From 0 to 1. It never goes back."""
        done = sum(weight for part, weight in self._weights.items() if part in self._results)
        share = (done + self._job.running_share) / (sum(self._weights.values()) or 1)
        self._done = min(1.0, max(self._done, share))
        return self._done

    def forecast(self) -> Forecast:
        """The cost of the planning, and of the parts that are left."""
        planning, job, control = time.perf_counter() - self._began, self._job, self._control
        seconds, memory = job.forecast()
        job.setting.admit(Cost(seconds := seconds * (1 - self._share_done())))
        peak = process_overhead() + max(control.memory_peak, int(min(memory, control.memory_limit)))
        return Forecast(self.method, planning + seconds, peak, len(job.parts), len(self._results))

    def here(self) -> Endings:
        """Run the parts in this process, unless they would take too long."""
        job, to_do = self._job, iter(self._to_do)
        left = 1 - self._share_done() if self._results else 1
        if job.forecast(rough=True).seconds * left * _SURELY_IN_TIME > job.setting.seconds_left:
            job.setting.admit(Cost(job.forecast().seconds * left))

        def work(_: int) -> None:
            for part in to_do:
                self._record(part, job.run(part))

        self._watch(work, job.threads, self._share_done)
        return self._total()

    def there(self, executor: Executor, memory: int | str | None, threads: int | None) -> Endings:
        """Run the parts on an executor, whose processes each get `memory` and `threads`."""
        from gomoku_fast._counting.remote import PortableTask

        task = PortableTask(self._job, self.method, memory, threads)
        task.run_on(executor, self._to_do, self._record, lambda: self._progress(self._share_done()))
        return self._total()

    def _record(self, part: Part, result: list[int]) -> None:
        """Keep a finished part."""
        if self._saved is not None:
            self._saved.save(part, result)
        self._results[part] = result

    def _total(self) -> Endings:
        """The count, once all parts are done."""
        endings = self._job.combine(self._results)
        self._progress(1.0)
        return endings


def choose_method(board: LinkedBoard, method: str) -> str:
    """The method that `auto` stands for, or `method` itself if it can count this board."""
    if method not in METHODS:
        sentence = phrase("method must be one of {names}, not {method}")
        raise ValueError(tr(sentence, names=", ".join(METHODS), method=brief(method)))
    if method != "auto":
        if _JOBS[method].suits(board):
            return method
        name = tr("the method {method}", method=method)
        require(name, board.rules, _JOBS[method].needs, ValueError)
        raise ValueError(tr("{engine} needs {need}", engine=name, need=_JOBS[method].lacks(board)))
    if board.empty_count <= _RECURSE_UP_TO or ends_at_once(board):
        return "recursive"
    suitable = (name for name, job in _JOBS.items() if job.suits(board))
    return next(name for name in suitable if _JOBS[name].is_first_choice(board))


def plan_job(board: LinkedBoard, method: str, setting: Setting) -> Job:
    """Plan a count, by a method that choose_method returned."""
    lines_tell = suits(board.rules, [LASTING_LINES]) or board.in_a_row > max(board.rows, board.cols)
    if board.is_over or (method != "recursive" and lines_tell and not any_line_possible(board)):
        return SettledJob(board, setting)
    return _JOBS[method](board, setting)


class SettledJob(Job):
    """The game is over, or nobody can make a line, so that every order of the moves is a draw."""

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self.parts = [] if board.is_over else [()]

    def attempt(self, part: Part, piece: Part, advance: Progress) -> list[int]:
        """Nothing: the product is taken in `combine`, on the thread that hears Ctrl-C."""
        return []

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """v!, or under gravity the ways to interleave the columns. Pairs keep factors balanced."""
        board = self.board
        if board.is_over:
            return Counter({(board.stone_count, board.winner): 1})
        if board.gravity:
            rooms = column_rooms(board)
            factors = list(map(math.comb, accumulate(rooms), rooms))
        else:
            factors = [math.perm(top, min(top, 64)) for top in range(board.empty_count, 0, -64)]
        while len(factors) > 1:
            self.setting.control.check()
            factors = [math.prod(factors[index : index + 2]) for index in range(0, len(factors), 2)]
        return tally_endings(board, factors)

    def forecast(self, rough: bool = False) -> Cost:
        """Python multiplies numbers of n digits in n ** 1.58 steps."""
        millions = len(self.parts) * self.board.empty_count / 1e6
        return Cost(_SECONDS_PER_MILLION_CELLS * math.pow(millions, 1.58))
