"""Checks on the arguments that callers pass in. Each error names the argument."""

import math
import operator
from numbers import Real
from typing import Any, TypeVar

from gomoku_fast._runtime.errors import WrongType
from gomoku_fast._runtime.language import tr

Function = TypeVar("Function")

_LONGEST_QUOTE = 40


def brief(value: object) -> str:
    """`value` for an error message: short, and with control codes escaped."""
    if isinstance(value, int) and abs(value) >= 10**_LONGEST_QUOTE:
        return tr("a huge number") if value > 0 else tr("a huge negative number")
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."


def whole_number(name: str, value: Any, least: int | None = None, most: int | None = None) -> int:
    """`value` as a plain int within the bounds."""
    if isinstance(value, bool) or not hasattr(type(value), "__index__"):
        raise WrongType(f"{name} must be a whole number, not {brief(value)}")
    number = operator.index(value)
    if least is not None and number < least:
        raise ValueError(
            tr(
                "{name} must be at least {least}, not {number}",
                name=name,
                least=least,
                number=brief(number),
            )
        )
    if most is not None and number > most:
        raise ValueError(
            tr(
                "{name} must be at most {most}, not {number}",
                name=name,
                most=most,
                number=brief(number),
            )
        )
    return number


def flag(name: str, value: object) -> bool:
    """`value` as a bool. Text such as "no" is refused, since it would count as true."""
    if isinstance(value, str) or value not in (False, True):
        raise WrongType(f"{name} must be True or False, not {brief(value)}")
    return bool(value)


def seconds(name: str, value: object) -> float:
    """`value` as a positive duration, which may be infinite."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise WrongType(f"{name} must be a number of seconds, not {brief(value)}")
    if value != value or value <= 0:
        raise ValueError(
            tr("{name} must be more than 0 seconds, not {typed}", name=name, typed=brief(value))
        )
    return float(value) if value < 1e300 else math.inf


def instance(name: str, value: object, kind: type) -> None:
    """Refuse a `value` that is not a `kind`."""
    if not isinstance(value, kind):
        raise WrongType(f"{name} must be a {kind.__name__}, not {brief(value)}")


def callback(name: str, value: Function | None) -> Function | None:
    """`value`, which must be a function or None."""
    if value is not None and not callable(value):
        raise WrongType(f"{name} must be a function, not {brief(value)}")
    return value
