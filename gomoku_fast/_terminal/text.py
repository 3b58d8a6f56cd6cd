"""Text and numbers on their way to a terminal."""

import math
import unicodedata
from collections.abc import Sequence
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal

from gomoku_fast._runtime.language import local_digits, tr

# Control codes, surrogates and line separators, and the characters that reverse a line.
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
_DIRECTION_CODES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
_ROUNDED_FROM = 10**15
_HALVE_FROM_BITS = 1 << 15


def printable(text: str) -> str:
    """`text` as typed, in any script, with control codes written out as escapes."""
    return "".join(
        char.encode("unicode_escape").decode()
        if char in _DIRECTION_CODES or unicodedata.category(char) in _UNSAFE_CATEGORIES
        else char
        for char in text
    )


def reason(error: Exception | str) -> str:
    """What went wrong, without an error number. Python's own MemoryError comes without words."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {tr(error.strerror)}" if error.filename else tr(error.strerror)
    silent = isinstance(error, MemoryError) and not str(error)
    return tr("the system has no more memory") if silent else str(error)


def file_fault(error: ValueError | OSError) -> str:
    """As `reason`, for a table that names the file already. It keeps its English form."""
    if isinstance(error, OSError):
        return tr(str(error.strerror))
    cause, line = getattr(error, "reason", error.args[0]), getattr(error, "line", None)
    return tr("line {line}: {cause}", line=line, cause=cause) if line else cause


def _decimal(number: int) -> Decimal:
    """`number` exactly. Decimal(number) takes quadratic time, so a long one is halved first."""
    if number.bit_length() < _HALVE_FROM_BITS:
        return Decimal(number)
    exact, half = Context(prec=MAX_PREC, Emax=MAX_EMAX), number.bit_length() // 2
    high, low = _decimal(number >> half), _decimal(number & ((1 << half) - 1))
    return exact.fma(high, exact.power(2, half), low)


def digits(number: int) -> str:
    """All decimal digits, also beyond the 4300 that str() allows."""
    return str(_decimal(number))


def grouped(number: int) -> str:
    """All decimal digits, with thousands separators."""
    return local_digits(f"{_decimal(number):,}")


def rounded(number: int) -> str:
    """Four significant digits, such as 1.020e40."""
    text = f"{Context(prec=4, Emax=MAX_EMAX).plus(_decimal(number)):.3e}"
    return local_digits(text.replace("e+", "e"))


def short_count(number: int) -> str:
    """A count for a table: exact while it is short, and otherwise rounded and marked with ~."""
    return grouped(number) if number < _ROUNDED_FROM else "~" + rounded(number)


def full_count(number: int) -> str:
    """An exact count, followed by its rounded form if it is huge."""
    if number < _ROUNDED_FROM:
        return grouped(number)
    return tr("{exact} (about {rounded})", exact=grouped(number), rounded=rounded(number))


def either(choices: Sequence[str]) -> str:
    """Such as "a, b or c"."""
    *first, last = choices
    return tr("{first} or {last}", first=", ".join(first), last=last) if first else last


def table(rows: list[list[str]]) -> str:
    """Rows of ASCII cells in right-aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def percent(part: int, whole: int) -> str:
    """A share of two integers of any size. It says 0% or 100% only if that is exact."""
    share = 100 * part / whole
    if part in (0, whole):
        return f"{math.floor(share)}%"
    text = "<0.01%" if share < 0.01 else ">99.99%" if share > 99.99 else f"{share:.2f}%"
    return local_digits(text)
