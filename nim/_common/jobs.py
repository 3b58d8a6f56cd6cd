"""What the counter and the solver share: a way to run, their limits, and shapes.

A shape is ascending bounds, place by place, on the sorted piles that a game can reach.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TypeVar

from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.workers import Progress, run_workers
from nim._game.moves import MOST

T = TypeVar("T")

TOO_MANY_SETS = 1 << 36

_LIMITS = {
    "stones": phrase("games can be counted for at most {most:,} stones in all"),
    "take": phrase("games can be counted only if a move takes at most {most:,} stones"),
    "to count": phrase("these piles have too many positions to count their games"),
    "to solve": phrase("these piles have too many positions to solve under these rules"),
}


def run_job(control: Control, job: Callable[[], T], work: int, report: Progress) -> T:
    """The result of `job`, which reports `work` units to `control` in all."""
    before = control.work_done
    results = run_workers(
        control, lambda _: job(), tick=lambda: report((control.work_done - before) / max(1, work))
    )
    report(1.0)
    return results[0]


def reachable_shapes(piles: Sequence[int], adds_left: int) -> list[list[int]]:
    """The shapes after 0, 1, ... `adds_left` adds, without the empty piles that no add needs."""
    in_use = sum(size > 0 for size in piles)
    shapes = [sorted(piles)[-max(1, in_use + adds_left) :]]
    for _ in range(adds_left):
        # Growing one pile lifts no place by more than MOST, nor above the place after it.
        lifted = [size + MOST for size in shapes[-1]]
        shapes.append([*map(min, lifted, shapes[-1][1:]), lifted[-1]])
    return shapes


def count_sets(shape: Sequence[int]) -> int:
    """The number of sorted sets of piles within `shape`, up to TOO_MANY_SETS."""
    if len(shape) > 1 and shape[-2] ** 2 >= 2 * TOO_MANY_SETS:
        return TOO_MANY_SETS
    at_most = [1]  # by size: the ways to fill the places so far with no larger pile
    for bound in shape[:-1]:
        at_most = list(accumulate(at_most + at_most[-1:] * (bound + 1 - len(at_most))))
        if at_most[-1] >= TOO_MANY_SETS:
            return TOO_MANY_SETS
    return min(sum(at_most) + at_most[-1] * (shape[-1] + 1 - len(at_most)), TOO_MANY_SETS)


def too_large(reason: str, most: int = 0) -> BudgetExceeded:
    """The error for a job that is beyond the native counter or solver."""
    return BudgetExceeded(tr(_LIMITS[reason], most=most))
