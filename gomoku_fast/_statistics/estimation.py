"""An estimate of the number of games, where an exact count is out of reach."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean, stdev
from typing import NamedTuple

from gomoku_fast._board import Board
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position, column_rooms, private_board
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime import checks
from gomoku_fast._runtime.budget import native_seed, new_control, thread_count
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.machine import usable_cores
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter, run_workers
from gomoku_fast._statistics import DEFAULT_RUNS, DEFAULT_SECONDS
from gomoku_fast._statistics.monte_carlo import Colourings, Walkers

MAX_RUNS = 10**6
MAX_SECONDS = 10**6

_PILOT_RUNS = 8
_FIRST_EFFORT = 1e5
_COUNTED_EFFORTS = (2.5e5, 1e6, 4e6, 16e6)  # some milliseconds to some tenths of a second
_SMALL_SPREAD = 0.3  # of the pilot's logarithms: no need for a larger effort
_FEWEST_RUNS = 10  # that a timed estimate plans for
_TIMED_RUNS = {0.6: 48, 0.05: 10_000}  # and the most, if their logarithms spread by so much
_PILOT_SHARE = 0.02  # of the time: a pilot that takes this long has measured the speed
_LEAST_PATIENCE = 2.0  # seconds for the first pilot, however little time was given

_FEWEST_PROBES = 24  # a walker is lost if all the cells that it probes would win
_MOST_WALKERS = 1 << 16
_MOST_CELLS = 1 << 21  # in all walkers together: 4 bytes each, twice, and 16-fold at the end
_MOVE_OVERHEAD = 16  # what a move costs besides its line checks, in line checks
_FEWEST_COLOURINGS = 128  # in a run; fewer die out on a large board
_MOST_ODDS = 1 << 19  # open cells times a colouring's line length, or 8: 96 bytes each
_MOST_RAYS = 1 << 22  # the shorter side times the samples of a colouring: 12 bytes each
_RUNS_PER_CALL = 1 << 32  # keeps the random streams of two sets of runs apart

_NORMAL_QUANTILE = 1.959964  # 2.5% of a normal distribution lies above it
_MARKOV_FACTOR = 40  # an unbiased positive estimate is this many times too high 2.5% of the time
_ROUNDING = 1e-5  # of the weights, which have single precision in a colouring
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
    made = _counted(sampler, runs, report) if runs else _timed(sampler, seconds, report)
    report(1.0)
    return interval(made.logs, made.size.samples, sampler.spread(made), _log_move_orders(own))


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
        problem = phrase("seconds must be at most {max_seconds}, not {seconds}")
        raise ValueError(tr(problem, max_seconds=MAX_SECONDS, seconds=checks.brief(seconds)))
    return float(seconds), 0


class RunSize(NamedTuple):
    """The size of one run. Its effort is a rough number of line checks."""

    effort: int
    samples: int  # colourings or walkers
    probes: int = 0  # the most empty cells that a walker examines for one move
    stride: int = 0  # a walker's moves between two refills


class Runs(NamedTuple):
    """The natural logarithms of independent estimates, all of one size."""

    size: RunSize
    logs: list[float]
    seconds: float  # that they took together, without the time to set them up


def _suits_colourings(board: LinkedBoard) -> bool:
    """Whether colourings apply, fit in memory, and would not nearly all hold a line at once."""
    empty = board.empty_count
    fits = 2 < empty <= _MOST_ODDS / max(board.in_a_row, 8)
    if board.gravity or board.rule != "freestyle" or not fits:
        return False
    moves = board.legal_moves()
    wins = [sum(board._winner_after(*move, side) is side for move in moves) for side in Stone]
    return 3 * max(wins) - min(wins) < empty  # where trials had colourings ahead of walkers


class Sampler:
    """Makes runs on one position: by colourings where those apply, and otherwise by walkers."""

    def __init__(self, board: LinkedBoard, seed: int, threads: int) -> None:
        self._board, self._seed, self.threads = board, seed, threads
        self._calls, self.colours = 0, _suits_colourings(board)

    def size(self, effort: float) -> RunSize:
        """The run for an effort. Walkers spend it first on looking at every cell."""
        board, empty = self._board, self._board.empty_count
        if self.colours:
            most = _MOST_RAYS // (min(board.rows, board.cols) + 2)
            samples = 16 * math.ceil(min(max(effort / empty, _FEWEST_COLOURINGS), most) / 16)
            return RunSize(samples * empty, samples)
        if board.gravity:
            probes, stride = board.cols, 1 + board.rows // 3
        else:
            probes = min(empty, max(_FEWEST_PROBES, int(effort / empty)))
            stride = math.ceil(3 * empty / probes)
        each = (probes + _MOVE_OVERHEAD) * empty
        walkers = max(1, int(min(effort / each, _MOST_CELLS / empty, _MOST_WALKERS)))
        return RunSize(walkers * each, walkers, probes, stride)

    def run(self, size: RunSize, runs: int, control: Control, tick: Callable[[], object]) -> Runs:
        """`runs` new runs, or those that were complete, without a gap, when time ran out."""
        first, self._calls = self._calls * _RUNS_PER_CALL, self._calls + 1
        done: dict[int, float] = {}

        def work(_: int) -> float:
            if control.must_stop:
                return 0
            estimator = (
                Colourings(self._board, size.samples, control)
                if self.colours
                else Walkers(self._board, size.samples, size.probes, size.stride, control)
            )
            began = time.monotonic()
            while not control.must_stop and (number := control.take_ticket()) < runs:
                if (value := estimator.log_games(self._seed, first + number)) is not None:
                    done[number] = value
                    control.report_work(1)
            return time.monotonic() - began

        seconds = max(run_workers(control, work, min(self.threads, runs), tick))
        # Quick runs have low values, so those after an unfinished run would bias the mean.
        complete = next(number for number in range(len(done) + 1) if number not in done)
        return Runs(size, [done[number] for number in range(complete)], max(seconds, 1e-6))

    def spread(self, runs: Runs) -> float:
        """Of their logarithms. Colourings that all died out agree, but only on the first move."""
        return math.inf if self.died_out(runs) else stdev(runs.logs)

    def died_out(self, runs: Runs) -> bool:
        """Whether these are colourings, of which none came through without a line."""
        return self.colours and max(runs.logs, default=0) <= math.log(self._board.empty_count)


def _counted(sampler: Sampler, runs: int, report: Progress) -> Runs:
    """`runs` runs, at the least effort for which a pilot's runs agree. No clock has a say."""
    *smaller, largest = dict.fromkeys(map(sampler.size, _COUNTED_EFFORTS))
    tick = partial(report, 0.0)
    pilots = (sampler.run(size, _PILOT_RUNS, new_control(), tick) for size in smaller)
    size = next((pilot.size for pilot in pilots if sampler.spread(pilot) < _SMALL_SPREAD), largest)
    control = new_control()
    made = sampler.run(size, runs, control, lambda: report(control.work_done / runs))
    if not sampler.died_out(made):
        return made
    sampler.colours = False  # walkers at least see the early moves
    return _counted(sampler, runs, report)


def _timed(sampler: Sampler, seconds: float, report: Progress) -> Runs:
    """Measure the speed and the spread with short pilots, and fill the rest of the time."""
    start = time.monotonic()

    def tick() -> None:
        report(min((time.monotonic() - start) / seconds, 1.0))

    def run(effort: float, runs: int, allowed: float) -> Runs:
        left = max(start + allowed - time.monotonic(), 1e-9)
        return sampler.run(sampler.size(effort), runs, new_control(left, None), tick)

    effort, best, pilot_runs = _FIRST_EFFORT, None, _PILOT_RUNS * sampler.threads
    while True:
        began = time.monotonic()
        pilot = run(effort, pilot_runs, seconds if best else max(seconds, _LEAST_PATIENCE))
        took = time.monotonic() - began
        best = pilot if len(pilot.logs) == pilot_runs or best is None else best
        effort = 4 * pilot.size.effort
        if took > _PILOT_SHARE * seconds or sampler.size(effort) == pilot.size:
            if not sampler.died_out(best):
                break
            sampler.colours, effort, best = False, _FIRST_EFFORT, None
    if len(best.logs) < 2:
        problem = phrase("this board is too large to estimate in {seconds:g} s; allow more time")
        raise BudgetExceeded(tr(problem, seconds=seconds))
    speed = pilot.size.effort * len(pilot.logs) / pilot.seconds
    total = speed * max(start + seconds - time.monotonic(), 0)
    # A run's variance falls as 1 / effort.
    variance = max(best.size.effort * sampler.spread(best) ** 2, 1)
    aims = (min(total * spread**2 / variance, most) for spread, most in _TIMED_RUNS.items())
    main = run(total / max(*aims, _FEWEST_RUNS, 2 * sampler.threads), MAX_RUNS, seconds)
    if main.size == best.size:
        return main._replace(logs=best.logs + main.logs)
    is_more = main.size.effort * len(main.logs) > best.size.effort * len(best.logs)
    return main if is_more and len(main.logs) >= _PILOT_RUNS // 2 else best


def _log_move_orders(board: LinkedBoard) -> float:
    """The logarithm of the number of ways to fill the board: no count of games is larger."""
    orders = math.lgamma(board.empty_count + 1)
    if board.gravity:
        orders -= math.fsum(math.lgamma(cells + 1) for cells in column_rooms(board))
    return max(orders, 0.0) + 1e-12 * math.lgamma(board.rows * board.cols + 1)  # for rounding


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


def understatement(runs: int) -> float:
    """So many runs understate their spread by this factor about one time in ten, or less often."""
    return 1 + 1 / math.sqrt(runs) + 14 / (runs - 1) ** 2


def interval(logs: Sequence[float], samples: int, spread: float, ceiling: float) -> Estimate:
    """The mean of two or more runs of `samples` each, for a value from 1 to exp(`ceiling`)."""
    runs, top = len(logs), max(logs)
    ratios = [math.exp(value - top) for value in logs]
    average = fmean(ratios)
    mean = min(top + math.log(average), ceiling)
    low, high = max(0.0, mean - math.log(_MARKOV_FACTOR)), ceiling
    converged = spread * understatement(runs) <= _WIDEST_SPREAD
    if converged:
        error = stdev(ratios) / average / math.sqrt(runs)
        # A few runs seldom include one from the long upper tail, so assume a log-normal one there.
        upper_error = max(error, math.sqrt(math.expm1(spread**2) / runs))
        unseen = max(3 / (runs * samples), _ROUNDING)  # so rare an event may have met no sample
        quantile = student_quantile(runs - 1)
        low = max(low, mean - math.hypot(quantile * error, unseen))
        high = min(high, mean + math.hypot(quantile * upper_error, unseen))
    ten = math.log(10)
    return Estimate(mean / ten, low / ten, high / ten, runs, converged)
