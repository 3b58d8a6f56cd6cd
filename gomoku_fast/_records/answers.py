"""Reads the answers to a quiz, as a student's program or a spreadsheet writes them."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from gomoku_fast._records.figures import COMMENT, STYLES, number_in
from gomoku_fast._records.loading import LOOKS_BINARY, as_text, file_content
from gomoku_fast._records.record import RecordError
from gomoku_fast._runtime.language import tr

_Column: TypeAlias = dict[int, int | None]  # by line: a whole number, or None for another figure

_SEPARATORS = "\0;\t|,: "  # the first leaves each line whole
_LABEL = re.compile(r"^[^;\t:=]*+[:=] *+(?=.)")
_FIGURE = re.compile(r"-?\d[\d.,eE+]*+|\d{1,3}(?:[\s'\u2019]\d{3})++")


class _Reading(NamedTuple):
    """The answers that one column gives. If it `has_rivals`, another could hold them too."""

    answers: _Column
    is_numbered: bool
    has_rivals: bool


def read_answers(path: str, wanted: int) -> list[int | None]:
    """The one column of numbers that does not just number the questions. Words are skipped.

    An answer is None if it is no whole number, or if a line without a figure holds its place.
    """
    if LOOKS_BINARY.search(text := as_text(file_content(path))):
        raise RecordError(tr("this is not a text file"))
    numbered = enumerate((line.strip()[:1000] for line in text.split("\n")), 1)
    lines = {n: line for n, line in numbered if line.strip(",;") and not COMMENT.match(line)}

    def fit(reading: _Reading) -> tuple[int, bool]:
        surplus = max(0, len(reading.answers) - wanted)
        return _size(reading.answers) - 2 * surplus, reading.is_numbered

    readings = (each for mark in _SEPARATORS for each in _readings(lines, mark))
    if (best := max(readings, key=fit, default=None)) is None:
        raise RecordError(tr("the file has no answers; write a whole number on each line"))
    first, last = min(best.answers), max(best.answers)
    if best.has_rivals:
        reason = tr("more than one column could hold the answers; keep only the right one")
        raise RecordError(reason, line=first)
    between = [n for n in lines if first <= n <= last]
    return [best.answers.get(n) for n in (between if len(between) == wanted else best.answers)]


def _readings(lines: dict[int, str], separator: str) -> Iterator[_Reading]:
    """Each column that may hold the answers: on the numbered lines only, and on all."""
    columns = list(filter(_size, _columns(lines, separator)))
    numbering = [column for column in columns if _counts_up(column, len(lines))]
    others = [column for column in columns if column not in numbering]
    for column in others:
        rivals = any(2 * _size(each) > _size(column) for each in others if each != column)
        if numbering:
            yield _Reading({n: column.get(n) for n in numbering[0]}, True, rivals)
        yield _Reading(column, bool(numbering), rivals)


def _columns(lines: dict[int, str], separator: str) -> Iterator[_Column]:
    """The figures in each column, without labels such as "Question 3:", read in one style."""
    texts = defaultdict[int, dict[int, str]](dict)
    for n, line in lines.items():
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        for place, cell in enumerate(cells):
            if _FIGURE.fullmatch(cell := _LABEL.sub("", cell.strip()).rstrip(".:)")):
                texts[place][n] = cell
    for column in texts.values():
        styles = ({n: number_in(column[n], style) for n in column} for style in STYLES[::-1])
        yield max(styles, key=_size)


def _size(column: _Column) -> int:
    """How many whole numbers it has."""
    return sum(number is not None for number in column.values())


def _counts_up(column: _Column, lines: int) -> bool:
    """Whether it looks like the numbers of the questions."""
    numbers = [number for number in column.values() if number is not None]
    return len(numbers) > 1 and numbers == sorted(set(numbers)) and numbers[-1] <= lines + 1
