"""The towers that can stand on a position, and the slices into which their bags are cut.

A slice fixes the lowest stones of every tower, which are its *base*. A tower that is shorter than
the base, and agrees with it so far, is in several slices. It is credited to the one whose base goes
on in one chosen colour.
"""

import math
from collections import Counter
from functools import cache
from itertools import combinations
from typing import TypeAlias

from gomoku_fast._counting.towers.bags import MOST_COLUMNS, MOST_ROWS
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import position_of

Bases: TypeAlias = tuple[int, ...]
"""Some bases in sorted order. With one for each column, they name a slice. A base is written like a
tower, plus `_FLOOR` for each stone that its column already has."""

_FLOOR = 2 << MOST_ROWS
_NO_STONES = 1
_MOST_PARTS = 300
_SIDE_BY_SIDE = 4  # threads, which wait for the largest part
_SIZE_OF_A_START = 5e5  # a slice of this size takes as long to set up as to count
_RIGHT_FOR_A_LEFT = 12  # half bags that take as long, as a left one has a row in many layers
_GIVE_UP = 1.05  # times the lowest cost so far


class Towers:
    """The towers that fit a column and make no line in it. With `won`, the top stone may make one.

    A *stack* is the stones that a column already has, from the bottom up, with 0 for the mover's.
    """

    def __init__(self, board: LinkedBoard, credited_colour: int = 0, won: bool = False) -> None:
        self.rules, self.won, self._credited_colour = board.rules, won, credited_colour
        self.stacks = [""] * board.cols
        for (_, col), stone in sorted(position_of(board).stones.items()):
            self.stacks[col] += "0" if stone == board.turn else "1"
        self.heights = sorted(map(len, self.stacks))
        self.whole: Bases = tuple(height * _FLOOR + _NO_STONES for height in self.heights)
        self.fitting = cache(self._fitting)
        self.listed = cache(self._listed)
        self.column = cache(self._column)
        self.bags = cache(self._count_bags)
        self.halves = cache(self._halves)

    def room(self, base: int) -> int:
        """The empty cells of a base's column."""
        return self.rules.rows - base // _FLOOR

    def _fitting(self, stack: str) -> set[int]:
        """The towers that make no line on a stack."""
        mover, opponent = (each * min(self.rules.in_a_row, MOST_ROWS + 1) for each in "01")
        towers = range(_NO_STONES, 2 << self.rules.rows - len(stack))
        columns = ((tower, stack + f"{tower:b}"[1:]) for tower in towers)
        return {tower for tower, stones in columns if not (mover in stones or opponent in stones)}

    def _listed(self, height: int) -> set[int]:
        """The towers that may stand on some stack of this height."""
        fit = set().union(*(self.fitting(stack) for stack in self.stacks if len(stack) == height))
        towers = range(_NO_STONES, 2 << self.rules.rows - height)
        return fit.union(tower for tower in towers if self.won and tower >> 1 in fit)

    def _column(self, base: int) -> list[tuple[int, bool]]:
        """The towers that agree with a base, each with whether it is credited to that base."""
        towers, room, (height, base) = [], self.room(base), divmod(base, _FLOOR)
        for missing in range(1, base.bit_length()):
            rest = base ^ (base >> missing << missing)
            towers.append((base >> missing, rest == self._credited_colour * (2**missing - 1)))
        for more in range(room + 2 - base.bit_length()):
            towers += [(tower, True) for tower in range(base << more, (base + 1) << more)]
        return [each for each in towers if each[0] in self.listed(height)]

    def _count_bags(self, bases: Bases, only_credited: bool = False) -> int:
        """The bags on these bases, with any numbers of stones."""
        if len(bases) == 1:
            return sum(is_credited or not only_credited for _, is_credited in self.column(*bases))
        return math.prod(
            math.comb(self.bags((base,), only_credited) + times - 1, times)
            for base, times in Counter(bases).items()
        )

    def share_within(self, stones: int) -> float:
        """The share of all layouts that add at most so many stones."""
        shares = [1.0]
        for height in self.heights:
            towers = Counter(tower.bit_length() - 1 for tower in self.listed(height))
            shares = [
                sum(towers[total - fewer] * share for fewer, share in enumerate(shares))
                / towers.total()
                for total in range(len(shares) + max(towers))
            ]
        return sum(shares[: stones + 1])

    def _halves(self, name: Bases) -> tuple[Bases, Bases]:
        """A left and a right half. Equal bases should stay together, and the right be larger."""

        def cost(halves: tuple[Bases, Bases]) -> tuple[int, int, tuple[Bases, Bases]]:
            left, right = map(self.bags, halves)
            return left * right, _RIGHT_FOR_A_LEFT * left + right, halves

        fewer = set(combinations(name, max(1, len(name) - MOST_COLUMNS // 2)))
        pairs = [(some, tuple((Counter(name) - Counter(some)).elements())) for some in fewer]
        return min(pairs + [pair[::-1] for pair in pairs], key=cost)

    def size(self, name: Bases) -> int:
        """A measure of the work on a slice: the pairs of a left and a right bag."""
        return math.prod(map(self.bags, self.halves(name)))

    def _free(self, base: int) -> int:
        """The cells of a column above its base."""
        return self.room(base) + 1 - (base % _FLOOR).bit_length()

    def finer(self, name: Bases) -> list[Bases]:
        """The slices with one more stone on each of some equal bases, or none if all are full.

        A slice to which no bag is credited is left out.
        """
        base = max(name, key=lambda base: (self._free(base), name.count(base)))
        if not self._free(base):
            return []
        others, times = [other for other in name if other != base], name.count(base)
        higher = base + base % _FLOOR
        choices = ([higher] * some + [higher + 1] * (times - some) for some in range(times + 1))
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
