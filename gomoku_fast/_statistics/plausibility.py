"""Whether a histogram could have come from random play, by Pearson's chi-squared test."""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from gomoku_fast._board import Board
from gomoku_fast._game.stone import Stone
from gomoku_fast._records.histogram import Histogram
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._statistics.chances import Chances
from gomoku_fast._statistics.simulation import Simulation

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
    reference_games: int | None = None  # of the simulation that stands in for exact chances
    level: float = 0.01  # the share of a correct program's histograms that is judged not plausible

    @property
    def chi_squared(self) -> float:
        """How far the histogram, and any simulated one, is from the expected one."""
        both = 1 + self.games / (self.reference_games or math.inf)
        return both * math.fsum(group.misfit for group in self.groups)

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


def judge(histogram: Histogram, reference: Chances | Simulation, board: Board) -> ChiSquaredTest:
    """Hold a histogram against random play; ValueError if it has too few games to tell.

    Against a simulation it is the test of homogeneity, which allows for the chance in both.
    """
    games, cells = histogram.games.total(), []
    sample = reference.games if isinstance(reference, Simulation) else None
    lengths = sorted({*range(len(reference.by_length)), *(length for length, _ in histogram.games)})
    for z, name in product(lengths, histogram.outcomes or (None,)):
        seen = histogram.games[z, name]
        share = getattr(reference.at_length(z), name or reference._total)
        if sample:
            share = Fraction(share + (seen and seen * _may_end(board, z, name)), sample + games)
        cells.append(Group(z, z, seen, games * share))
    possible = [cell for cell in cells if cell.expected]
    groups = _pooled(possible, LEAST_EXPECTED * max(1, games / (sample or math.inf)))
    verdict = ChiSquaredTest(games, [c for c in cells if c.seen and not c.expected], groups, sample)
    if verdict.freedom == 0 and len(possible) > 1 and not verdict.impossible:
        reason = phrase(
            "this histogram has too few games to be tested ({games:,}); play more games"
        )
        raise ValueError(tr(reason, games=games))
    return verdict


def _may_end(board: Board, length: int, outcome: str | None) -> bool:
    """False only for an ending that the number of stones rules out."""
    made, is_full = length - board.stone_count, length == board.rows * board.cols
    if not 0 < made <= board.empty_count or outcome == "draws" or (is_full and not outcome):
        return is_full
    mover = board.turn if made % 2 else board.turn.opponent
    stones = list(board.position.stones.values()).count(mover) + (made + 1) // 2
    may_foul = board.rule == "renju" and mover is Stone.BLACK
    return may_foul or (stones >= board.in_a_row and outcome in (None, f"{mover.value}_wins"))


def _pooled(cells: Iterable[Group], least: float) -> list[Group]:
    """Join neighbours until each group expects enough games."""
    groups: list[Group] = []
    for cell in cells:
        is_short = groups and groups[-1].expected < least
        groups.append(_joined(groups.pop(), cell) if is_short else cell)
    if len(groups) > 1 and groups[-1].expected < least:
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
