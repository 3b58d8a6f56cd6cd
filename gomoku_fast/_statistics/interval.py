"""From independent, unbiased runs to their mean and its 95% interval, all as natural logarithms."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

_NORMAL_QUANTILE = 1.959964  # 2.5% of a normal distribution lies above it
_MARKOV_FACTOR = 40  # an unbiased positive estimate is this many times too high 2.5% of the time
_WIDEST_SPREAD = 1.6  # of the runs' logarithms; beyond it, runs too rare to be seen carry the mean


class Interval(NamedTuple):
    """A mean and its bounds. Unless the runs have `converged`, these are far apart."""

    mean: float
    low: float
    high: float
    converged: bool


def student_quantile(freedom: int) -> float:
    """The 97.5% point of Student's t: exact up to 2 degrees, then Fisher's series in 1/freedom."""
    if freedom <= 2:
        return math.tan(0.475 * math.pi) if freedom == 1 else 0.95 * math.sqrt(2 / (1 - 0.95**2))
    z = _NORMAL_QUANTILE
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def interval(logs: Sequence[float], walkers: int, ceiling: float) -> Interval:
    """The mean of two or more runs of `walkers` each, for a value from 1 to exp(`ceiling`)."""
    runs, top, scatter = len(logs), max(logs), stdev(logs)
    ratios = [math.exp(value - top) for value in logs]
    average = fmean(ratios)
    mean = min(top + math.log(average), ceiling)
    floor = max(0.0, mean - math.log(_MARKOV_FACTOR))
    if scatter * (1 + 1 / math.sqrt(runs)) > _WIDEST_SPREAD:  # few runs may understate it
        return Interval(mean, floor, ceiling, False)
    error = stdev(ratios) / average / math.sqrt(runs)
    # A few runs seldom include one from the long upper tail, so assume a log-normal one there.
    upper_error = max(error, math.sqrt(math.expm1(scatter**2) / runs))
    unseen = 3 / (runs * walkers)  # an event this rare may have met no walker at all
    quantile = student_quantile(runs - 1)
    low = mean - math.hypot(quantile * error, unseen)
    high = mean + math.hypot(quantile * upper_error, unseen)
    return Interval(mean, max(low, floor), min(high, ceiling), True)
