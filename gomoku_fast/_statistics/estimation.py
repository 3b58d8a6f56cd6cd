"""An estimate of the number of games, where an exact count is out of reach."""

import math
import time
from dataclasses import dataclass
from statistics import stdev

from gomoku_fast._board import Board
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position, column_rooms, private_board
from gomoku_fast._runtime import checks
from gomoku_fast._runtime.budget import native_seed, new_control, thread_count
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.machine import usable_cores
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter
from gomoku_fast._statistics.interval import interval
from gomoku_fast._statistics.sampler import Batch, Sampler

DEFAULT_SECONDS = 3.0
DEFAULT_RUNS = 100  # with a seed, which promises a repeatable result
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


def _counted(sampler: Sampler, runs: int, report: Progress) -> Batch:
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


def _timed(sampler: Sampler, seconds: float, report: Progress) -> Batch:
    """Measure the speed with short pilots, and fill the rest of the time with larger runs."""
    start = time.monotonic()

    def tick() -> None:
        report(min((time.monotonic() - start) / seconds, 1.0))

    def run(effort: float, runs: int, allowed: float) -> Batch:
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
        return Batch(main.plan, best.logs + main.logs)
    larger = sampler.effort(main.plan) > sampler.effort(best.plan)
    return main if larger and len(main.logs) >= _PILOT_RUNS // 2 else best


def _planned_runs(sampler: Sampler, pilot: Batch, total: float) -> float:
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
