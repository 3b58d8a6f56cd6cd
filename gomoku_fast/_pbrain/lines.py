"""Reads the protocol's text: lines, commands and numbers."""

import re
from collections.abc import Iterable, Iterator

from gomoku_fast._runtime.checks import brief

LONGEST_LINE = 4096

_LINE_END = re.compile(rb"[\r\n]")
_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,20}\s*", re.ASCII)
_CUT = b"..."  # makes sure that what is left of too long a line is no valid command


def _decoded(line: bytes) -> str:
    """One line as text, without a byte order mark or surrounding space."""
    if len(line) > LONGEST_LINE:
        line = line[:LONGEST_LINE] + _CUT
    return line.decode("utf-8-sig", "replace").strip()


def split_lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """The lines that are not blank. However long one is, only its start is kept."""
    rest = b""
    for chunk in chunks:
        *lines, rest = _LINE_END.split(rest + chunk)
        rest = rest[: LONGEST_LINE + 1]
        yield from filter(None, map(_decoded, lines))
    if last := _decoded(rest):
        yield last


def split_word(text: str) -> tuple[str, str]:
    """The first word in capitals, and the rest."""
    word, rest, *_ = (*text.split(maxsplit=1), "", "")
    return word.upper() if word.isascii() else word, rest


def is_end(line: str) -> bool:
    """Whether a line tells the engine to exit."""
    return split_word(line)[0] == "END"


def read_numbers(text: str, form: str) -> list[int]:
    """The whole numbers in `text`, which must be as many as in a `form` such as "x,y"."""
    parts = text.split(",")
    if len(parts) != len(form.split(",")) or not all(map(_NUMBER.fullmatch, parts)):
        raise ValueError(f"expected {form} in whole numbers, not {brief(text)}")
    return [int(part) for part in parts]
