"""Whole numbers as programs and spreadsheets write them."""

import re
from decimal import Decimal

COMMENT = re.compile(r"#(?![A-Z/0]+[!?]?$|#+$)")  # but not a spreadsheet's #REF! or ###

_EXPONENT = re.compile(r"\d[.,]?\d{0,30}[eE]\+?\d\d?")
_PLAIN = re.compile(r"\+?(?P<whole>\d{1,18})([.,]0+)?")
_GROUPED = re.compile(
    r"\+?(?P<whole>\d{1,3}|[1-9]\d{0,2}(?P<mark>[\s.,'\u2019])\d{3}((?P=mark)\d{3}){0,4})"
    r"((?!(?P=mark))[.,]00?)?"
)
STYLES = (_PLAIN, _GROUPED)  # as 1234 or 1234.0, and as 1,234 or 1.234


def number_in(text: str, style: re.Pattern[str]) -> int | None:
    """A number in one of the STYLES. Such as 1.234e+03 counts, unless digits were rounded off."""
    if _EXPONENT.fullmatch(text):
        text = re.sub(r"\.0*$", "", str(Decimal(text.replace(",", "."))))
    return int(re.sub(r"\D", "", found["whole"])) if (found := style.fullmatch(text)) else None
