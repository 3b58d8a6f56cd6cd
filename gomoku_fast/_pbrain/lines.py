"""Reads the protocol's text: lines, commands and numbers."""

import io
import re
from collections.abc import Callable, Iterator

from gomoku_fast._runtime.checks import brief
from gomoku_fast._terminal.streams import LineReader

LONGEST_LINE = 4096

_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,20}\s*", re.ASCII)
_CUT = "..."  # makes sure that what is left of too long a line is no valid command


class _Input(io.RawIOBase):
    """Bytes as they arrive, with each CR as LF. Python would wait for the byte after a CR."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        return self._read(size).replace(b"\r", b"\n")


def split_lines(read: Callable[[int], bytes]) -> Iterator[str]:
    """The lines that are not blank, without a byte order mark or surrounding space."""
    text = io.TextIOWrapper(_Input(read), "utf-8", "replace")  # type: ignore[type-var]
    for line in iter(LineReader(text, LONGEST_LINE).read, ""):
        ending = _CUT if len(line.rstrip("\n")) > LONGEST_LINE else ""
        if command := (line.lstrip("\ufeff") + ending).strip():
            yield command


def split_word(text: str) -> tuple[str, str]:
    """The first word in capitals, and the rest."""
    word, rest, *_ = (*text.split(maxsplit=1), "", "")
    return word.upper() if word.isascii() else word, rest


def read_numbers(text: str, form: str) -> list[int]:
    """The whole numbers in `text`, which must be as many as in a `form` such as "x,y"."""
    parts = text.split(",")
    if len(parts) != len(form.split(",")) or not all(map(_NUMBER.fullmatch, parts)):
        raise ValueError(f"expected {form} in whole numbers, not {brief(text)}")
    return [int(part) for part in parts]
