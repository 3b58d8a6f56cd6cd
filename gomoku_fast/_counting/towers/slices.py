"""Cuts the bags of a board into slices, by fixing the lowest stones of every tower.

The fixed stones of a tower are its *base*. A tower that is shorter than the base, and agrees with
it so far, is in several slices. It is credited to the one whose base goes on in one chosen colour.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import TypeAlias

from gomoku_fast._counting.towers.bags import MOST_COLUMNS
from gomoku_fast._game.rules import Rules

Bases: TypeAlias = tuple[int, ...]
"""Some bases in sorted order, written like towers. With one for each column, they name a slice."""

_NO_STONES = 1


class Towers:
    """The towers that the rules allow, which are those without a line, and their slices."""

    def __init__(self, rules: Rules, credited_colour: int = 0) -> None:
        self.rules, self._credited_colour = rules, credited_colour
        self.whole: Bases = (_NO_STONES,) * rules.cols
        self.column = cache(self._column)
        self._bags = cache(self._count_bags)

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

    def _count_bags(self, bases: Bases) -> int:
        """The bags on these bases, with any numbers of stones."""
        return math.prod(
            math.comb(len(self.column(base)) + times - 1, times)
            for base, times in Counter(bases).items()
        )

    def halves(self, name: Bases) -> tuple[Bases, Bases]:
        """A left and a right half. Equal bases should stay together, and the right be large."""
        lefts = set(combinations(name, max(1, len(name) - MOST_COLUMNS // 2)))
        pairs = ((left, tuple((Counter(name) - Counter(left)).elements())) for left in lefts)
        return min(pairs, key=lambda pair: (self._pairs(*pair), self._bags(pair[0]), pair))

    def _pairs(self, left: Bases, right: Bases) -> int:
        """The pairs of a left and a right bag."""
        return self._bags(left) * self._bags(right)

    def size(self, name: Bases) -> int:
        """A measure of the work on a slice."""
        return self._pairs(*self.halves(name))

    def least_size(self) -> int:
        """The size of all slices together, if no bag were in two of them."""
        return self._bags(self.whole)

    def balanced_share(self) -> float:
        """About the share of all bags whose stones two players can have placed in turns."""
        towers = [tower for tower, _ in self.column(_NO_STONES)]
        squares = sum((tower.bit_length() + 1 - 2 * tower.bit_count()) ** 2 for tower in towers)
        return min(1.0, 2 / math.sqrt(math.tau * self.rules.cols * squares / len(towers)))

    def finer(self, name: Bases) -> list[Bases]:
        """The slices with one more stone on each of some equal bases, or none if all are full."""
        base = min(name, key=lambda base: (base.bit_length(), -name.count(base)))
        if base.bit_length() > self.rules.rows:
            return []
        others, times = [other for other in name if other != base], name.count(base)
        choices = ([2 * base] * some + [2 * base + 1] * (times - some) for some in range(times + 1))
        return [tuple(sorted(others + choice)) for choice in choices]

    def cut(self, name: Bases, largest: float) -> Iterator[Bases]:
        """The slices of a slice that are no larger than this, as far as it can be cut."""
        if self.size(name) <= largest or not (finer := self.finer(name)):
            yield name
        else:
            for each in finer:
                yield from self.cut(each, largest)
