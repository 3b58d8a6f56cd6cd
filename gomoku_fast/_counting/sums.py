"""Arithmetic that several counting methods need."""

from collections.abc import Iterable
from itertools import accumulate


def add_up(results: Iterable[Iterable[int]]) -> list[int]:
    """Some results of one length, added place by place."""
    return list(map(sum, zip(*results, strict=True)))


def ways_to_spread(rooms: list[int], most: int) -> list[int]:
    """For 0 to `most` further stones: the ways to spread them over columns with this room."""
    ways = [1]
    for room in rooms:
        totals = [0] * (room + 1) + list(accumulate(ways + [0] * room))
        pairs = zip(totals[: most + 1], totals[room + 1 :], strict=False)
        ways = [later - earlier for earlier, later in pairs]
    return ways
