"""Whether a histogram could have come from random play, by Pearson's chi-squared test."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from gomoku_fast._records.histogram import Histogram
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._statistics.chances import Chances

LEAST_EXPECTED = 5  # games in a group; with fewer, the chi-squared distribution is a poor guide


class Group(NamedTuple):
    """The games of the lengths `first` to `last`, or of some of their outcomes."""

    first: int
    last: int
    seen: int
    expected: Fraction

    @property
    def misfit(self) -> float:
        """Its term in the chi-squared sum."""
        return float((self.seen - self.expected) ** 2 / self.expected)


class ChiSquaredTest(NamedTuple):
    """The test's figures. Games that cannot occur decide the matter without a test."""

    games: int
    impossible: list[Group]
    groups: list[Group]
    level: float = 0.01  # the share of a correct program's histograms that is judged not plausible

    @property
    def chi_squared(self) -> float:
        """How far the histogram is from the expected one."""
        return math.fsum(group.misfit for group in self.groups)

    @property
    def freedom(self) -> int:
        """The degrees of freedom."""
        return len(self.groups) - 1

    @property
    def p_value(self) -> float:
        """The chance that a correct program is at least as far off."""
        return 0.0 if self.impossible else upper_tail(self.chi_squared, self.freedom)

    @property
    def plausible(self) -> bool:
        """Whether the histogram passes."""
        return self.p_value >= self.level


def judge(histogram: Histogram, exact: Chances) -> ChiSquaredTest:
    """Hold a histogram against the exact chances; ValueError if it has too few games to tell."""
    games, columns = histogram.games.total(), histogram.outcomes or (None,)
    lengths = sorted({*range(len(exact.by_length)), *(length for length, _ in histogram.games)})
    cells = [
        Group(z, z, histogram.games[z, name], games * getattr(exact.at_length(z), name or "chance"))
        for z in lengths
        for name in columns
    ]
    possible = [cell for cell in cells if cell.expected]
    verdict = ChiSquaredTest(
        games, [c for c in cells if c.seen and not c.expected], _pooled(possible)
    )
    if verdict.freedom == 0 and len(possible) > 1 and not verdict.impossible:
        reason = phrase(
            "this histogram has too few games to be tested ({games:,}); play more games"
        )
        raise ValueError(tr(reason, games=games))
    return verdict


def _pooled(cells: Iterable[Group]) -> list[Group]:
    """Join neighbours until each group expects enough games."""
    groups: list[Group] = []
    for cell in cells:
        is_short = groups and groups[-1].expected < LEAST_EXPECTED
        groups.append(_joined(groups.pop(), cell) if is_short else cell)
    if len(groups) > 1 and groups[-1].expected < LEAST_EXPECTED:
        groups[-2:] = [_joined(*groups[-2:])]
    return groups


def _joined(low: Group, high: Group) -> Group:
    """Two neighbours as one group."""
    return Group(low.first, high.last, low.seen + high.seen, low.expected + high.expected)


def upper_tail(chi_squared: float, freedom: int) -> float:
    """The share of the chi-squared distribution above a value: a finite sum for whole degrees."""
    half = chi_squared / 2
    if half == 0:
        return 1.0
    powers = (degrees / 2 for degrees in range(freedom % 2, freedom, 2))
    terms = (math.exp(k * math.log(half) - half - math.lgamma(k + 1)) for k in powers)
    return min(1.0, math.fsum(terms) + freedom % 2 * math.erfc(math.sqrt(half)))
