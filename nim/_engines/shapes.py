"""Shapes: ascending bounds, place by place, on the sorted piles that a game can reach."""

from collections.abc import Sequence
from itertools import accumulate

from nim._game.moves import MOST

TOO_MANY_SETS = 1 << 36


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
