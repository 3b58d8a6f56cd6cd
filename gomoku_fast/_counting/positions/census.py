"""The number of different positions after each move: by merging them, by the sweep or by towers.

For the sweep, the unfinished ones are its colourings. A won one is legal if its lines share a new
stone, which may have been the last. The shared stones follow one another along a line, so there is
one more of them than of neighbouring pairs. Counting each won colouring once for every shared
stone, and taking it off for every shared pair, therefore counts the legal ones once.
"""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from gomoku_fast._common.lines import any_line_possible
from gomoku_fast._counting.job import ROUTES, Cost, LineCells, Setting, begin_job, moved
from gomoku_fast._counting.positions.merging import Merging
from gomoku_fast._counting.sweep.job import SweepJob
from gomoku_fast._counting.sweep.planning import MOVER, OPPONENT, Problem
from gomoku_fast._counting.sweep.points import sweep_of
from gomoku_fast._counting.towers.job import TowersJob
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT
from gomoku_fast._runtime.checks import flag, whole_number
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.frames import Columns, Framed
from gomoku_fast._runtime.workers import Progress, reporter

_MERGE_UP_TO = 12  # empty cells: sooner done than the sweeps are planned
_SECONDS_TO_PLAN_TOWERS = 0.05
_SHARE_OF_A_WIN = 0.5  # the work for one way to win, in sweeps of the whole position, roughly


@dataclass(frozen=True)
class PositionCount(Framed):
    """The different positions that play can reach. `by_ply[0]` is 1, for the position itself."""

    positions: int
    by_ply: tuple[int, ...]

    def _columns(self) -> Columns:
        """A row for each number of further moves."""
        return {"ply": range(len(self.by_ply)), "positions": self.by_ply}


def count_positions(
    board: LinkedBoard | Position,
    *,
    up_to_symmetry: bool = False,
    depth: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
    route: int = 0,
) -> PositionCount:
    """The exact number of different positions from `board`, finished ones included.

    `up_to_symmetry` counts mirror images and rotations once. `depth` limits the further moves.
    """
    board, setting = begin_job(board, threads, memory, time_limit, route)
    report = reporter(progress)
    up_to_symmetry = flag("up_to_symmetry", up_to_symmetry)
    moves = board.empty_count if depth is None else whole_number("depth", depth, 0)
    can_sweep = SweepJob.suits(board) and not up_to_symmetry
    if board.is_over:
        by_ply = [1]
    elif can_sweep and moves >= board.empty_count > _MERGE_UP_TO:
        setting.check_route(ROUTES if any_line_possible(board) else 1)
        by_ply = setting.watch(partial(positions_by_ply, board, setting), report)
    else:
        job = _quicker_job(board, setting, moves, up_to_symmetry)
        setting.check_route(job.routes)
        by_ply = [1, *job.positions(report)]
    report(1.0)
    return PositionCount(sum(by_ply), tuple(by_ply))


def _quicker_job(
    board: LinkedBoard, setting: Setting, moves: int, up_to_symmetry: bool
) -> Merging | TowersJob:
    """Merging lists only the positions that arise. Towers try all bags, but far faster."""
    merge = partial(Merging, board, setting, moves, kept=True, up_to_symmetry=up_to_symmetry)
    if up_to_symmetry or not TowersJob.suits(board):
        return merge()
    try:
        merging = merge()
    except BudgetExceeded:
        return TowersJob(board, setting, moves, won=True)
    seconds, memory = merging.forecast()
    if memory > setting.control.memory_left:
        seconds = math.inf
    if seconds > _SECONDS_TO_PLAN_TOWERS:
        with suppress(BudgetExceeded):
            towers = TowersJob(board, setting, moves, won=True)
            if towers.forecast().seconds < seconds:
                return towers
    return merging


def positions_by_ply(board: LinkedBoard, setting: Setting, advance: Progress) -> list[int]:
    """By the sweep, from an unfinished position, which is ply 0, to the last ply that has any."""
    (problem, points), cells = sweep_of(board, setting, more_stones=1), board.empty_count
    if not problem.lines:
        return [math.comb(cells, t) * math.comb(t, t // 2) for t in range(cells + 1)]
    job = SweepJob(board, setting, (problem, points))
    winners = [MOVER] if problem.is_even else [MOVER, OPPONENT]
    wins = [(colour, *way) for colour in winners for way in _ways_to_win(problem, colour)]
    setting.admit(Cost(job.forecast(rough=True).seconds * (1 + len(wins) * _SHARE_OF_A_WIN)))

    def sums_of(job: SweepJob) -> list[int]:
        results = {}
        for part in job.parts:
            results[part] = job.run(part)
            advance(1 / len(job.parts) / (1 + len(wins)))
        return job.total(results)

    sums = sums_of(job)
    del job  # whose plan takes memory
    for colour, line, allowed, weight in wins:
        won = sums_of(SweepJob(board, setting, (_won(problem, colour, line, allowed), points)))
        for place, value in enumerate(won):  # the mover's wins come at the odd plies
            if problem.is_even or place % 2 == (colour == MOVER):
                sums[place] += weight * value
    return [count for count in points.colourings(sums, setting.control) if count]


def _ways_to_win(
    problem: Problem, colour: int
) -> Iterator[tuple[LineCells, frozenset[LineCells], int]]:
    """(A line that is made, the lines that may be made with it, a weight).

    If all lines that are made hold some shared cells, exactly one of them is the first to do so.
    """
    holding: dict[LineCells, list[LineCells]] = {}
    for line in sorted(problem.lines_for(colour)):
        for shared in (*zip(line), *pairwise(line)):
            holding.setdefault(shared, []).append(line)
    ways = Counter[tuple[LineCells, ...]]()
    for shared in holding:
        lines = holding[min([shared, *(moved(shared, each) for each in problem.symmetries)])]
        for first in range(len(lines)):
            ways[tuple(lines[first:])] += 1 if len(shared) == 1 else -1
    return ((lines[0], frozenset(lines), weight) for lines, weight in ways.items() if weight)


def _won(problem: Problem, colour: int, line: LineCells, allowed: frozenset[LineCells]) -> Problem:
    """The colourings in which `line` has its colour, and no line is made but the allowed ones."""
    lines = {key: each - colour * (key in allowed) for key, each in problem.lines.items()}
    won = Problem(problem.cells, lines).sliced(tuple(3 * cell + colour for cell in line))
    assert won is not None  # no line holds another
    return won
