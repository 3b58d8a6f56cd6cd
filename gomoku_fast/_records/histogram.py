"""Reads histograms, as a student's program or a spreadsheet writes them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, TypeAlias, cast

from gomoku_fast._counting.results import OUTCOMES
from gomoku_fast._records.figures import COMMENT, STYLES, number_in
from gomoku_fast._records.loading import LOOKS_BINARY, as_text, file_content
from gomoku_fast._records.record import RecordError
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import phrase, tr

_Line: TypeAlias = tuple[int, list[str]]  # its number in the file, and its cells

_MAX_CELLS = 200_000
_LINES_TO_JUDGE = 1000  # that choose the separator

# Headings in English and Dutch, in lower case and without anything but letters.
_HEADINGS = {
    "length": "(game|partij)?(length|lengte)|(numberof|aantal)?(moves|zetten)|z",
    "games": "(numberof|aantal)?(games|partijen|spellen)|count|aantal|frequen(cy|tie)|totaa?l",
    "black_wins": "black(wins)?|zwart(wint)?|winstzwart",
    "white_wins": "white(wins)?|wit(wint)?|winstwit",
    "draws": "draws?|remises?|gelijk(spel)?",
}
_SHARES = re.compile("%|percent|procent|share|chance|kans", re.I)
_TOTAL = re.compile(r"(grand |sub|eind)?totaa?l\b|s[ou]m\b", re.I)
_NUMERIC = re.compile(r"[-+]?\d[\d\s.,'\u2019]*([eE][-+]?\d+)?")

# A line of `gomoku simulate`'s first table, without its bar. A range there has no games.
_OUR_TABLE = re.compile(
    r"^ *(?:moves +games|zetten +partijen)\n(?: *\d[-\d]* +\d.*\n)+(?=\n)", re.M
)
_OUR_EXTRAS = re.compile(r"  (#+|\.)$|^ *\d+-\d+ +0$", re.M)
_LENGTH_IN_WORDS = re.compile(
    r"(?<![\w.,])(\d+) *(?:zet(?:ten)?|moves?|beurt(?:en)?|turns?)\b"
    r"|\b(?:lengte|length|z|zet(?:ten)?|moves?) *[=:]? *(\d+)\b(?![.,]\d)",
    re.I,
)
_SUMMARY = re.compile(r"gemiddeld|average|mean|totaa?l|langste|kortste|longest|shortest", re.I)
_FIGURE = re.compile(r"-?\d(?:[\d.,'\u2019]*\d)?(?:[eE][-+]?\d+)?")
_PERCENTAGE = re.compile(r"[\d.,]+ *%")


class Histogram(NamedTuple):
    """Games by (length, outcome). The outcome is None if the file has no `outcomes`."""

    games: Counter[tuple[int, str | None]]
    outcomes: tuple[str, ...]


def read_histogram(path: str) -> Histogram:
    """The histogram in a file. RecordError names the line of anything that is unclear."""
    text = as_text(file_content(path))
    try:
        if sentences := _sentences(text):
            return _histogram({"length": 0, "games": 1}, sentences)
        return _histogram(*_table(_lines(_our_table(text) or text)))
    except RecordError as error:
        raise RecordError(error.reason, path, error.line) from None


def _our_table(text: str) -> str | None:
    """Only the table, on its own lines, if the text is what `gomoku simulate` prints."""
    text = "\n".join(map(str.rstrip, text.split("\n"))) + "\n\n"
    table = _OUR_TABLE.search(text)
    return table and "\n" * text.count("\n", 0, table.start()) + _OUR_EXTRAS.sub("", table[0])


def _sentences(text: str) -> list[_Line]:
    """The length and the games of lines such as "5 zetten: 480 keer", if those are the rule."""
    lines = [line[:1000] for line in text.split("\n")]
    worded = [
        (number, found)
        for number, line in enumerate(lines, 1)
        if (found := _LENGTH_IN_WORDS.search(_PERCENTAGE.sub("", line)))
        if not (_SUMMARY.search(line) or COMMENT.match(line))
    ]
    if len(worded) <= sum(bool(re.match(r"\W*\d+[^\w]+\d", line)) for line in lines):
        return []
    rows = []
    for number, found in worded:
        games = _FIGURE.findall(f"{found.string[: found.start()]} {found.string[found.end() :]}")
        if len(games) != 1:
            raise RecordError(tr("this line must give one length and its games"), line=number)
        rows.append((number, [found[1] or found[2], *games]))
    return rows


def _lines(text: str) -> list[_Line]:
    """The lines that hold anything, split at the separator that sets most numbers apart."""

    def lines_of_figures(separator: str) -> int:
        lines = islice(_split(text, separator), _LINES_TO_JUDGE)
        return sum(_numbers_in(cells) > 1 for _, cells in lines)

    if LOOKS_BINARY.search(text):
        raise RecordError(tr("this is not a text file; save the histogram as CSV"))
    try:
        return list(_split(text, max(";\t|,: ", key=lines_of_figures)))
    except csv.Error as error:
        raise RecordError(tr("this is not a CSV file: {error}", error=error)) from None


def _split(text: str, separator: str) -> Iterator[_Line]:
    """The cells of each line that is neither empty nor a comment."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    total = 0
    for row in filter(any, reader):
        if (total := total + len(row)) > _MAX_CELLS:
            raise RecordError(tr("the file has more than {most:,} cells", most=_MAX_CELLS))
        if any(cells := [cell.strip() for cell in row]) and not COMMENT.match(cells[0]):
            yield reader.line_num, cells


def _numbers_in(cells: list[str]) -> int:
    """How many cells look like a number."""
    return sum(bool(_NUMERIC.fullmatch(cell)) for cell in cells)


def _meaning(heading: str) -> str | None:
    """The key of _HEADINGS that a heading stands for."""
    word = re.sub(r"\([^()]*+\)|[^a-z]", "", heading.lower())
    return next((name for name, known in _HEADINGS.items() if re.fullmatch(known, word)), None)


def _table(lines: list[_Line]) -> tuple[dict[str, int], list[_Line]]:
    """The place of each column that counts, and the lines of figures without titles and totals."""
    firsts = [next(filter(None, cells)) for _, cells in lines]
    figures = [place for place, first in enumerate(firsts) if _NUMERIC.fullmatch(first)]
    if not figures:
        raise RecordError(tr("the file has no line with a length and its number of games"))
    top = figures[0]
    while top and _numbers_in(lines[top - 1][1]) and any(lines[top - 1][1][1:]):
        top -= 1  # a damaged first line is not a title
    above = [line for line in lines[:top] if sum(map(bool, line[1])) > 1]
    headings = above[-1] if above else (lines[top][0], [])
    rows = [
        line
        for line, first in zip(lines[top:], firsts[top:], strict=True)
        if line[1] != headings[1] and not _TOTAL.match(first)
        if _numbers_in(line[1]) or line[0] < lines[figures[-1]][0] or first[0].isdigit()
    ]
    used = sorted({place for _, cells in rows for place, cell in enumerate(cells) if cell})
    for number, cells in rows if any(map(_meaning, headings[1])) else ():
        if any(cells[len(headings[1]) :]):
            raise RecordError(tr("this line has more cells than there are headings"), line=number)
    return _columns(headings, used), rows


def _columns(headings: _Line, used: list[int]) -> dict[str, int]:
    """Find the columns by their headings. Just two columns are the length and the games."""
    line, names = headings
    known = [
        (m, place) for place, n in enumerate(names) if (m := _meaning(n)) and not _SHARES.search(n)
    ]
    places = dict(known)
    if len(places) < len(known):
        raise RecordError(tr("two columns have headings that mean the same"), line=line)
    for wanted in (("length", *OUTCOMES), ("length", "games")):
        if places.keys() >= set(wanted):
            return {name: places[name] for name in wanted}
    usual = dict(zip(("length", "games"), used, strict=False))
    if len(used) == 2 and places.items() <= usual.items() and not _SHARES.search(" ".join(names)):
        return {"length": used[0], "games" if "games" in places else "unnamed": used[1]}
    raise RecordError(
        tr("the columns must be length and games, or length, black_wins, white_wins and draws"),
        line=line,
    )


def _histogram(places: dict[str, int], rows: list[_Line]) -> Histogram:
    """Read the figures. Each length has at most one line."""
    cells = [(n, "".join(row[place : place + 1])) for n, row in rows for place in places.values()]
    numbers, outcomes = iter(_whole_numbers(cells)), tuple(n for n in places if n in OUTCOMES)
    games: Counter[tuple[int, str | None]] = Counter()
    for line, _ in rows:
        length = next(numbers)
        for outcome in outcomes or (None,):
            if (length, outcome) in games:
                reason = phrase("an earlier line already gives the games of length {length}")
                raise RecordError(tr(reason, length=length), line=line)
            games[length, outcome] = next(numbers)
    if not games.total():
        raise RecordError(tr("the histogram has no games"))
    has_marks = any(re.search("[.,][0-9]{3}", text) for _, text in cells)
    if "unnamed" in places and has_marks and abs(games.total() - 100_000) <= len(rows):
        raise RecordError(
            tr(
                "these figures may be percentages; if they are numbers of games, write the "
                "heading games above them"
            )
        )
    return Histogram(games, outcomes)


def _whole_numbers(cells: list[tuple[int, str]]) -> list[int]:
    """Read all cells in one style. Two styles that fit must agree."""
    styles = [[number_in(text, style) for _, text in cells] for style in STYLES]
    readings = [cast("list[int]", style) for style in styles if None not in style]
    if not readings:
        line, text = cells[max(style.index(None) for style in styles)]
        reason = tr("{text} must be a whole number, such as 1234", text=brief(text))
        raise RecordError(reason, line=line)
    for (line, text), plain, grouped in zip(cells, readings[0], readings[-1], strict=True):
        if plain != grouped:
            reason = phrase("{text} may mean {plain} or {grouped}; write it with digits only")
            raise RecordError(tr(reason, text=brief(text), plain=plain, grouped=grouped), line=line)
    return readings[0]
