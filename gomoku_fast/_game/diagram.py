"""Reads a diagram as people paste it: bare rows, or our drawing with its coordinates and marks."""

import re
from typing import Any, NamedTuple

from gomoku_fast._game.notation import Cell, column_name
from gomoku_fast._game.rules import RULE_NAMES, Facts, combine_facts
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import phrase, tr

_STONES = {"x": Stone.BLACK, "z": Stone.BLACK, "o": Stone.WHITE, "w": Stone.WHITE, ".": None}
_STONES["!"] = None  # the console's mark for a forbidden point
LOOKS_LIKE_A_ROW = re.compile(r"(?im)^[ 0-9]*+(?:[ |()\[\]]*+[.xzow!]){2,}+[ |)\]0-9]*+(?:/|$)")
_PHRASE = re.compile(
    r"\b(?:(?P<rows>[0-9]{1,9})x(?P<cols>[0-9]{1,9})(?=,)"
    r"|(?P<in_a_row>[0-9]{1,4000}) (?:in a row|op een rij)"
    rf"|(?P<gravity>gravity|zwaartekracht)|(?P<rule>{'|'.join(RULE_NAMES)})"
    r"|(?P<turn>black|white|zwart|wit)(?: \([xozw]\))?(?: is)? (?:to move|aan zet))\b[,.]?"
)
_SIDES = {"black": Stone.BLACK, "zwart": Stone.BLACK, "white": Stone.WHITE, "wit": Stone.WHITE}
_NUMBERED = re.compile(r"([0-9]{0,9})(.*?)([0-9]{0,9})")
_DECORATION = re.compile(r"[\s|()\[\]]")
_LAST_MOVE = re.compile(r"\[([xzow])\]")


class Diagram(NamedTuple):
    """The stones, and what the text says about the size, the rules and the turn."""

    black: list[Cell]
    white: list[Cell]
    facts: Facts
    turn_by_mark: Stone | None  # the side to move after a stone that is marked as [X]


def read_diagram(text: str) -> Diagram:
    """The rows run from the top, and are separated by line ends or by /."""
    text, facts = text.lower(), dict[str, Any]()
    for found in _PHRASE.finditer(text):
        facts = combine_facts(tr("the position"), _stated(found), facts)
    lines = _rows_within_frame(_PHRASE.sub("", text).replace("/", "\n").splitlines())
    rows = [_cells(line, number, len(lines)) for number, line in enumerate(lines, 1)]
    stones: dict[Stone | None, list[Cell]] = {stone: [] for stone in _STONES.values()}
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            sentence = phrase(
                "row {number} from the top of the position has {cells} cells, "
                "but its top row has {top}"
            )
            raise ValueError(tr(sentence, number=number, cells=len(row), top=len(rows[0])))
        for col, stone in enumerate(row):
            stones[stone].append((len(rows) - number, col))
    facts = combine_facts(tr("the diagram"), {"rows": len(rows), "cols": len(rows[0])}, facts)
    marked = _LAST_MOVE.findall("".join(lines))
    last = _STONES[marked[0]] if len(marked) == 1 else None
    return Diagram(stones[Stone.BLACK], stones[Stone.WHITE], facts, last and last.opponent)


def _stated(found: re.Match[str]) -> Facts:
    """What a phrase such as "3 in a row" says."""
    readers: dict[str, Any] = {"gravity": bool, "rule": str, "turn": _SIDES.get}
    return {name: readers.get(name, int)(word) for name, word in found.groupdict().items() if word}


def _rows_within_frame(lines: list[str]) -> list[str]:
    """The rows, without the column names. Text above and below two lines of those is comment."""
    lines = [line.strip() for line in lines if line.strip()]
    frame = [place for place, line in enumerate(lines) if _names_columns(line)]
    if len(frame) > 2:
        raise ValueError(tr("the text holds more than one diagram; give only one"))
    if len(frame) == 2:
        lines = lines[frame[0] : frame[1]]
    if not (rows := [line for line in lines if not _names_columns(line)]):
        raise ValueError(tr("the position has no rows; write them from the top, as in x.o/.x./..."))
    return rows


def _names_columns(line: str) -> bool:
    """Whether a line is such as "a b c" or "1 2 3"."""
    names = line.split() if " " in line else list(line)
    letters = [column_name(col) for col in range(len(names))]
    return names in (letters, [str(col + 1) for col in range(len(names))])


def _cells(line: str, number: int, rows: int) -> list[Stone | None]:
    """The cells of row `number` from the top. A row number beside them must be the right one."""
    where = tr("row {number} from the top of the position", number=number)
    before, symbols, after = _NUMBERED.fullmatch(line).groups()  # type: ignore[union-attr]
    for symbol in (symbols := _DECORATION.sub("", symbols)) or line:
        if symbol not in _STONES:
            legend = tr("write x or z for Black, o or w for White, and . for an empty cell")
            raise ValueError(
                tr(
                    "{where} has {symbol}; {legend}",
                    where=where,
                    symbol=brief(symbol),
                    legend=legend,
                )
            )
    for label in filter(None, (before, after)):
        if label != str(rows + 1 - number):
            order = tr(
                "its {rows} rows must be numbered from {rows} down to 1, or not at all", rows=rows
            )
            raise ValueError(
                tr(
                    "{where} has the number {label}, but {order}",
                    where=where,
                    label=label,
                    order=order,
                )
            )
    return [_STONES[symbol] for symbol in symbols]
