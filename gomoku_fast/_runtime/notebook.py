"""How the results of both games show in a notebook."""

from dataclasses import fields, is_dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

_SIX_DIGITS = Context(prec=6, Emin=MIN_EMIN, Emax=MAX_EMAX)  # a float would overflow
_SHORT_FRACTION = 10**9  # a fraction with larger terms shows only as a decimal


class Tabular:
    """A frozen dataclass that shows as a table of the fields in its repr."""

    def _repr_html_(self) -> str:
        """A row for each field. A tuple of dataclasses becomes a table of its own."""
        rows = (f"<tr><th>{name}</th>{_cell(getattr(self, name))}</tr>" for name in _names(self))
        return f"<table><caption>{type(self).__name__}</caption>{''.join(rows)}</table>"


def _names(record: Any) -> list[str]:
    """The fields of a dataclass that are meant to be seen."""
    return [field.name for field in fields(record) if field.repr]


def _cell(value: object) -> str:
    """One cell, in which a long number may wrap."""
    from html import escape  # not needed for --help

    if isinstance(value, tuple) and value and all(map(is_dataclass, value)):
        return f"<td>{_records(value)}</td>"
    if isinstance(value, tuple) and any(isinstance(item, int) and item > 999 for item in value):
        value = "; ".join(map(_text, value))  # str() refuses very long integers
    text = escape(_text(value))
    return f'<td style="overflow-wrap:anywhere">{text}</td>' if text[30:] else f"<td>{text}</td>"


def _records(records: tuple[Any, ...]) -> str:
    """A table with a row for each record and a column for each field."""
    names = _names(records[0])
    rows = ["".join(f"<th>{name}</th>" for name in names)]
    rows += ["".join(_cell(getattr(record, name)) for name in names) for record in records]
    return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"


def _text(value: object) -> str:
    """A value for people. Decimal prints the integers that are too long for str."""
    if isinstance(value, Fraction) and value.denominator > 1:
        decimal = f"{_SIX_DIGITS.divide(value.numerator, value.denominator):g}"
        is_short = max(abs(value.numerator), value.denominator) < _SHORT_FRACTION
        return f"{value} ≈ {decimal}" if is_short else f"≈ {decimal}"
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return f"{Decimal(int(value)):,}"
    if isinstance(value, float):
        return f"{value:.6g}"
    return value.name if isinstance(value, Enum) else str(value)
