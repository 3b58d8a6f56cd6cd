"""How results become a pandas DataFrame. pandas is needed only when that is asked for."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypeAlias

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.notebook import Tabular

if TYPE_CHECKING:
    from pandas import DataFrame

Columns: TypeAlias = Mapping[str, Sequence[int | Fraction]]


class Framed(Tabular):
    """A result with exact numbers for each length or depth."""

    def _columns(self) -> Columns:
        """The columns by their names. The first labels the rows."""
        raise NotImplementedError

    def to_pandas(self, numbers: Literal["exact", "float", "log10"] = "exact") -> DataFrame:
        """The rows as a DataFrame. For a plot, round the `numbers` to floats or to logarithms."""
        from pandas import DataFrame, Index

        if numbers not in ("exact", *_ROUNDINGS):
            raise ValueError(f"numbers must be exact, float or log10, not {brief(numbers)}")
        (label, rows), *rest = self._columns().items()
        index = Index(list(map(int, rows)), name=label)
        if numbers != "exact":
            return DataFrame({name: [*map(_ROUNDINGS[numbers], c)] for name, c in rest}, index)
        values = [value for _, column in rest for value in column]
        fits = all(isinstance(value, int) for value in values) and sum(values) < 2**63
        return DataFrame(dict(rest), index, dtype="int64" if fits else object)


def _float(number: int | Fraction) -> float:
    """The nearest float."""
    try:
        return float(number)
    except OverflowError:
        raise OverflowError('these numbers are too large for floats; ask for "log10"') from None


def _log10(number: int | Fraction) -> float:
    """The logarithm of a number of any size. Zero has none, and leaves a gap in a plot."""
    return math.log10(number.numerator) - math.log10(number.denominator) if number else math.nan


_ROUNDINGS: dict[str, Callable[[int | Fraction], float]] = {"float": _float, "log10": _log10}
