"""Predicts the layers of a count under gravity from the first few."""

import math
from itertools import accumulate

_LARGEST_EXPONENT = 600.0


def profiles_by_layer(rooms: list[int]) -> list[int]:
    """For each number of further stones: the ways to spread them over columns with this room."""
    ways = [1]
    for room in rooms:
        totals = [0] * (room + 1) + list(accumulate(ways + [0] * room))
        ways = [later - earlier for earlier, later in zip(totals, totals[room + 1 :], strict=False)]
    return ways


def later_layers(sizes: list[tuple[int, int]], rooms: list[int]) -> list[tuple[float, float]]:
    """The (profiles, states) of the layers that follow those measured in `sizes`.

    The number of profiles is known but for a constant share. The logarithm of the states in a
    profile goes on as it did, less a power of the moves that brings it to 0 on the full board.
    The faster it still grows, the later it bends: a fit to 28 counts of 3 to 600 seconds.
    """
    possible, now = profiles_by_layer(rooms), len(sizes) - 1
    logs = [math.log(states / profiles) for profiles, states in sizes[-3:]]
    slope = (logs[-1] - logs[0]) / max(1, len(logs) - 1)
    share = math.log(sizes[-1][0]) - math.log(possible[now])
    left, layers = len(possible) - 1 - now, []
    bend = max(1.2, 1.4 + 2 * slope)
    for step in range(1, left + 1):
        profiles = max(0.0, share + math.log(possible[now + step]))
        fall = (logs[-1] + slope * left) * (step / left) ** bend
        each = max(0.0, logs[-1] + slope * step - fall)
        layers.append((_exp(profiles), _exp(profiles + each)))
    return layers


def _exp(exponent: float) -> float:
    """e ** exponent, capped far beyond anything that can be counted."""
    return math.exp(min(exponent, _LARGEST_EXPONENT))
