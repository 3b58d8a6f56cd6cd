"""Cuts the bags of a board into slices, by fixing the lowest stones of every tower.

The fixed stones of a tower are its *base*. A tower that is shorter than the base, and agrees with
it so far, is in several slices. It is credited to the one whose base goes on in one chosen colour.
"""

import math
from collections import Counter
from functools import cache
from itertools import combinations
from typing import TypeAlias

from gomoku_fast._counting.towers.bags import MOST_COLUMNS
from gomoku_fast._game.rules import Rules

Bases: TypeAlias = tuple[int, ...]
"""Some bases in sorted order, written like towers. With one for each column, they name a slice."""

_NO_STONES = 1
_MOST_PARTS = 300
_SIDE_BY_SIDE = 4  # threads, which wait for the largest part
_SIZE_OF_A_START = 5e5  # a slice of this size takes as long to set up as to count
_GIVE_UP = 1.05  # times the lowest cost so far


class Towers:
    """The towers that the rules allow, which are those without a line, and their slices."""

    def __init__(self, rules: Rules, credited_colour: int = 0) -> None:
        self.rules, self._credited_colour = rules, credited_colour
        self.whole: Bases = (_NO_STONES,) * rules.cols
        self.column = cache(self._column)
        self.bags = cache(self._count_bags)
        self.halves = cache(self._halves)

    def _has_no_line(self, tower: int) -> bool:
        """Whether a tower is allowed."""
        return all(colour * self.rules.in_a_row not in f"{tower:b}"[1:] for colour in "01")

    def _column(self, base: int) -> list[tuple[int, bool]]:
        """The towers that agree with a base, each with whether it is credited to that base."""
        towers = []
        for missing in range(1, base.bit_length()):
            rest = base ^ (base >> missing << missing)
            towers.append((base >> missing, rest == self._credited_colour * (2**missing - 1)))
        for more in range(self.rules.rows + 2 - base.bit_length()):
            towers += [(tower, True) for tower in range(base << more, (base + 1) << more)]
        return [each for each in towers if self._has_no_line(each[0])]

    def _count_bags(self, bases: Bases, only_credited: bool = False) -> int:
        """The bags on these bases, with any numbers of stones."""
        if len(bases) == 1:
            return sum(is_credited or not only_credited for _, is_credited in self.column(*bases))
        return math.prod(
            math.comb(self.bags((base,), only_credited) + times - 1, times)
            for base, times in Counter(bases).items()
        )

    def _halves(self, name: Bases) -> tuple[Bases, Bases]:
        """A left and a right half. Equal bases should stay together, and the right be large."""
        lefts = set(combinations(name, max(1, len(name) - MOST_COLUMNS // 2)))
        pairs = ((left, _without(name, left)) for left in lefts)
        return min(pairs, key=lambda pair: (self._pairs(*pair), self.bags(pair[0]), pair))

    def _pairs(self, left: Bases, right: Bases) -> int:
        """The pairs of a left and a right bag."""
        return self.bags(left) * self.bags(right)

    def size(self, name: Bases) -> int:
        """A measure of the work on a slice."""
        return self._pairs(*self.halves(name))

    def finer(self, name: Bases) -> list[Bases]:
        """The slices with one more stone on each of some equal bases, or none if all are full.

        A slice to which no bag is credited is left out.
        """
        base = min(name, key=lambda base: (base.bit_length(), -name.count(base)))
        if base.bit_length() > self.rules.rows:
            return []
        others, times = [other for other in name if other != base], name.count(base)
        choices = ([2 * base] * some + [2 * base + 1] * (times - some) for some in range(times + 1))
        names = (tuple(sorted(others + choice)) for choice in choices)
        return [each for each in names if all(self.bags((base,), True) for base in each)]

    def parts(self) -> list[Bases]:
        """The slices that take the least work in all, while none of them takes much.

        The first cuts save work, as fewer equal bases lie in both halves. Later ones repeat more
        and more short towers.
        """
        names, best, least = [self.whole], [self.whole], math.inf
        while len(names) <= _MOST_PARTS:
            names.sort(key=self.size)
            sizes = list(map(self.size, names))
            cost = sum(sizes) + _SIDE_BY_SIDE * sizes[-1] + _SIZE_OF_A_START * len(sizes)
            if cost < least:
                best, least = names[::-1], cost
            if cost > _GIVE_UP * least or not (finer := self.finer(names.pop())):
                break
            names += finer
        return best


def _without(bases: Bases, some: Bases) -> Bases:
    """The bases that are left when some are taken away."""
    rest = list(bases)
    for base in some:
        rest.remove(base)
    return tuple(rest)
