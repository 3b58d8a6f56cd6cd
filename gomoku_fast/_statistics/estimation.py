"""An estimate of the number of games, where an exact count is out of reach."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple

from gomoku_fast._board import Board
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position, column_rooms, private_board
from gomoku_fast._runtime import checks
from gomoku_fast._runtime.budget import native_seed, new_control, thread_count
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.machine import usable_cores
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter, run_workers
from gomoku_fast._statistics import DEFAULT_RUNS, DEFAULT_SECONDS
from gomoku_fast._statistics.monte_carlo import Population

MAX_RUNS = 10**6
MAX_SECONDS = 10**6

_PILOT_RUNS = 8
_FIRST_EFFORT = 1e5
_COUNTED_EFFORTS = (2.5e5, 1e6, 4e6, 16e6)  # some milliseconds to some tenths of a second
_SMALL_SPREAD = 0.3  # of the pilot's logarithms: no need for a larger effort
_TIMED_RUNS = (10, 48)  # what a timed estimate plans for: fewer, larger runs on a hard board
_TIMED_SPREAD = 0.6  # of the runs' logarithms, that it aims to stay below
_PILOT_SHARE = 0.02  # of the time: a pilot that takes this long has measured the speed
_LEAST_PATIENCE = 2.0  # seconds for the first pilot, however little time was given
_FEWEST_PROBES = 24  # a walker is lost if all the cells that it probes would win
_MOST_WALKERS = 1 << 16
_MOST_CELLS = 1 << 21  # in all walkers together: 4 bytes each, twice, and 16-fold at the end
_MOVE_OVERHEAD = 16  # what a move costs besides its line checks, in line checks
_RUNS_PER_BATCH = 1 << 32  # keeps the random streams of two batches apart
_NORMAL_QUANTILE = 1.959964  # 2.5% of a normal distribution lies above it
_MARKOV_FACTOR = 40  # an unbiased positive estimate is this many times too high 2.5% of the time
_WIDEST_SPREAD = 1.6  # of the runs' logarithms; beyond it, runs too rare to be seen carry the mean


@dataclass(frozen=True)
class Estimate(Tabular):
    """About 10 ** `log10_games` games, with the 95% interval `log10_low` to `log10_high`.

    If the runs have not `converged`, the estimate may be far too low, and the interval
    falls back on bounds that hold however the runs are distributed.
    """

    log10_games: float
    log10_low: float
    log10_high: float
    runs: int
    converged: bool


def estimate(
    board: Board | Position,
    *,
    seconds: float | None = None,
    runs: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Estimate:
    """Estimate the complete games from `board`, in `seconds` or in a number of `runs`.

    With `runs`, one seed gives one result on any number of threads. The default is 3 seconds,
    or 100 runs if there is a seed.
    """
    own = private_board(board)
    seconds, runs = _checked_budget(seconds, runs, seed)
    sampler = Sampler(own, native_seed(seed), min(thread_count(threads), usable_cores()))
    report = reporter(progress)
    if _leaves_no_choice(own):
        report(1.0)
        return Estimate(0.0, 0.0, 0.0, 0, True)
    batch = _counted(sampler, runs, report) if runs else _timed(sampler, seconds, report)
    report(1.0)
    mean, low, high, converged = interval(batch.logs, batch.plan.walkers, _log_move_orders(own))
    ten = math.log(10)
    return Estimate(mean / ten, low / ten, high / ten, len(batch.logs), converged)


def _leaves_no_choice(board: LinkedBoard) -> bool:
    """Whether the game is over, or has only one empty cell or one open column left."""
    if board.gravity:
        return len(board.legal_moves()) <= 1
    return board.is_over or board.empty_count == 1


def _checked_budget(seconds: float | None, runs: int | None, seed: int | None) -> tuple[float, int]:
    """(seconds, runs), of which one is 0."""
    if seconds is not None and runs is not None:
        raise ValueError(tr("give either seconds or runs, not both"))
    if runs is not None:
        return 0, checks.whole_number("runs", runs, 2, MAX_RUNS)
    if seconds is None:
        return (DEFAULT_SECONDS, 0) if seed is None else (0, DEFAULT_RUNS)
    if checks.seconds("seconds", seconds) > MAX_SECONDS:
        raise ValueError(
            tr(
                "seconds must be at most {max_seconds}, not {seconds}",
                max_seconds=MAX_SECONDS,
                seconds=checks.brief(seconds),
            )
        )
    return float(seconds), 0


class RunShape(NamedTuple):
    """The shape of one run."""

    walkers: int
    probes: int  # the most empty cells that a walker examines for one move
    stride: int  # moves between two refills


class Runs(NamedTuple):
    """The natural logarithms of independent estimates, all made by one plan."""

    plan: RunShape
    logs: list[float]


class Sampler:
    """Runs the estimator on one position. An effort is a rough number of line checks a run."""

    def __init__(self, board: LinkedBoard, seed: int, threads: int) -> None:
        self._board, self._seed, self.threads = board, seed, threads
        self._empty = board.empty_count
        self._batches = 0

    def plan(self, effort: float) -> RunShape:
        """Spend the effort first on looking at every cell, and then on more walkers."""
        board, per_move = self._board, effort / self._empty
        if board.gravity:
            probes, stride = board.cols, 1 + board.rows // 3
        else:
            probes = min(self._empty, max(_FEWEST_PROBES, int(per_move)))
            stride = math.ceil(3 * self._empty / probes)
        walkers = min(per_move / (probes + _MOVE_OVERHEAD), _MOST_CELLS / self._empty)
        return RunShape(max(1, min(int(walkers), _MOST_WALKERS)), probes, stride)

    def effort(self, plan: RunShape) -> float:
        """What a run by `plan` really costs."""
        return plan.walkers * (plan.probes + _MOVE_OVERHEAD) * self._empty

    def run(self, plan: RunShape, runs: int, control: Control, tick: Callable[[], object]) -> Runs:
        """`runs` new runs, or those that were complete, without a gap, when time ran out."""
        first, self._batches = self._batches * _RUNS_PER_BATCH, self._batches + 1
        done: dict[int, float] = {}

        def work(_: int) -> None:
            if control.must_stop:
                return
            population = Population(self._board, *plan, control)
            while not control.must_stop and (number := control.take_ticket()) < runs:
                if (value := population.log_games(self._seed, first + number)) is not None:
                    done[number] = value
                    control.report_work(1)

        run_workers(control, work, min(self.threads, runs), tick)
        # Quick runs have low values, so those after an unfinished run would bias the mean.
        complete = next(number for number in range(len(done) + 1) if number not in done)
        return Runs(plan, [done[number] for number in range(complete)])


def _counted(sampler: Sampler, runs: int, report: Progress) -> Runs:
    """`runs` runs, at the least effort for which a pilot's runs agree. No clock has a say."""
    plans = list(dict.fromkeys(map(sampler.plan, _COUNTED_EFFORTS)))
    for plan in plans:
        if plan == plans[-1]:
            break
        pilot = sampler.run(plan, _PILOT_RUNS, new_control(None, None), lambda: report(0.0))
        if stdev(pilot.logs) < _SMALL_SPREAD:
            break
    control = new_control(None, None)
    return sampler.run(plan, runs, control, lambda: report(control.work_done / runs))


def _timed(sampler: Sampler, seconds: float, report: Progress) -> Runs:
    """Measure the speed with short pilots, and fill the rest of the time with larger runs."""
    start = time.monotonic()

    def tick() -> None:
        report(min((time.monotonic() - start) / seconds, 1.0))

    def run(effort: float, runs: int, allowed: float) -> Runs:
        left = max(start + allowed - time.monotonic(), 1e-9)
        return sampler.run(sampler.plan(effort), runs, new_control(left, None), tick)

    effort, best, pilot_runs = _FIRST_EFFORT, None, _PILOT_RUNS * sampler.threads
    while True:
        began = time.monotonic()
        pilot = run(effort, pilot_runs, seconds if best else max(seconds, _LEAST_PATIENCE))
        took = max(time.monotonic() - began, 1e-6)
        best = pilot if len(pilot.logs) == pilot_runs or best is None else best
        effort = 4 * sampler.effort(pilot.plan)
        if took > _PILOT_SHARE * seconds or sampler.plan(effort) == pilot.plan:
            break
    if len(best.logs) < 2:
        raise BudgetExceeded(
            tr(
                "this board is too large to estimate in {seconds:g} s; allow more time",
                seconds=seconds,
            )
        )
    speed = sampler.effort(pilot.plan) * len(pilot.logs) / took
    total = speed * max(start + seconds - time.monotonic(), 0)
    main = run(total / _planned_runs(sampler, best, total), MAX_RUNS, seconds)
    if main.plan == best.plan:
        return Runs(main.plan, best.logs + main.logs)
    larger = sampler.effort(main.plan) > sampler.effort(best.plan)
    return main if larger and len(main.logs) >= _PILOT_RUNS // 2 else best


def _planned_runs(sampler: Sampler, pilot: Runs, total: float) -> float:
    """Among how many runs to share the `total` effort. A run's variance falls as 1 / effort."""
    needed = sampler.effort(pilot.plan) * (stdev(pilot.logs) / _TIMED_SPREAD) ** 2
    fewest, most = _TIMED_RUNS
    return max(min(total / max(needed, 1), most), fewest, 2 * sampler.threads)


def _log_move_orders(board: LinkedBoard) -> float:
    """The logarithm of the number of ways to fill the board: no count of games is larger."""
    orders = math.lgamma(board.empty_count + 1)
    if board.gravity:
        orders -= math.fsum(math.lgamma(cells + 1) for cells in column_rooms(board))
    return max(orders, 0.0) + 1e-12 * math.lgamma(board.rows * board.cols + 1)  # for rounding


class Interval(NamedTuple):
    """A mean and its bounds. Unless the runs have `converged`, these are far apart."""

    mean: float
    low: float
    high: float
    converged: bool


def student_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t: exact up to 2 degrees, then Fisher's series in 1/freedom."""
    if freedom <= 2:
        return math.tan(0.475 * math.pi) if freedom == 1 else 0.95 * math.sqrt(2 / (1 - 0.95**2))
    z = _NORMAL_QUANTILE
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def interval(logs: Sequence[float], walkers: int, ceiling: float) -> Interval:
    """The mean of two or more runs of `walkers` each, for a value from 1 to exp(`ceiling`)."""
    runs, top, scatter = len(logs), max(logs), stdev(logs)
    ratios = [math.exp(value - top) for value in logs]
    average = fmean(ratios)
    mean = min(top + math.log(average), ceiling)
    floor = max(0.0, mean - math.log(_MARKOV_FACTOR))
    if scatter * (1 + 1 / math.sqrt(runs)) > _WIDEST_SPREAD:  # few runs may understate it
        return Interval(mean, floor, ceiling, False)
    error = stdev(ratios) / average / math.sqrt(runs)
    # A few runs seldom include one from the long upper tail, so assume a log-normal one there.
    upper_error = max(error, math.sqrt(math.expm1(scatter**2) / runs))
    unseen = 3 / (runs * walkers)  # an event this rare may have met no walker at all
    quantile = student_quantile(runs - 1)
    low = mean - math.hypot(quantile * error, unseen)
    high = mean + math.hypot(quantile * upper_error, unseen)
    return Interval(mean, max(low, floor), min(high, ceiling), True)
