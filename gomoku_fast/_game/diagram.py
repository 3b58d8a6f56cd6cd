"""Reads a diagram as people paste it: bare rows, or our drawing with its coordinates and marks."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from gomoku_fast._game.notation import Cell, column_name
from gomoku_fast._game.rules import MAX_SIDE, RULE_NAMES, Facts, combine_facts
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.checks import brief, whole_number
from gomoku_fast._runtime.language import phrase, tr

_GRID = "·┌┬┐├┼┤└┴┘┏┯┓┠┨┗┷┛╋"  # a drawn board's empty points
_PLAIN = str.maketrans("●⚫○◯⚪│" + _GRID, "xxooo|" + "." * len(_GRID), "─")
_PLAIN |= {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {0x3000: 0x20}  # full width
_LETTERS = {"x": Stone.BLACK, "z": Stone.BLACK, "o": Stone.WHITE, "w": Stone.WHITE}
_DIGITS = {"1": Stone.BLACK, "2": Stone.WHITE}
_SYMBOL = f"[-_.!xzow●⚫○◯⚪{_GRID}]"  # ! is the console's mark for a forbidden point
_ROW = rf"[ 0-9]*+(?:[ |│─()\[\]12]*+{_SYMBOL}){{2,}}+[ |│)\]0-9]*+"
LOOKS_LIKE_A_DIAGRAM = re.compile(
    rf"(?im)^(?![-_ ]++$){_ROW}(?:/|$)|\A[-_\s]++\Z"
    r"|\A(?=[\s12/]*+0)(?:\s*+(?:[012] *+){3,}+(?:/|$)){3}"  # fewer digits could be moves
    r"|^[ \t]*+[.xzow/]++ [0-9]++x[0-9]++,|^ *+a *+\n *+[0-9]++ [ (\[][.xzow!]"  # our narrow boards
)
_LINE = re.compile(r"\S.*+")
_BLOCK = re.compile(r"\S.*+(?:\n[^\S\n]*+\S.*+)*+")  # the lines between two blank ones
_ONE_ROW = re.compile(r"[^/\s][^/\r\n]*+")
_MOST_LINES = 2 * MAX_SIDE  # leaves room for text around the rows
_PHRASE = re.compile(
    r"\b(?:(?P<rows>[0-9]{1,9})x(?P<cols>[0-9]{1,9})(?=,)"
    r"|(?P<in_a_row>[0-9]{1,4000}) (?:in a row|op een rij)"
    rf"|(?P<gravity>gravity|zwaartekracht)|(?P<rule>{'|'.join(RULE_NAMES)})"
    r"|(?P<turn>black|white|zwart|wit)(?: \([xozw]\))?(?: is)? (?:to move|aan zet))\b[,.]?"
)
_SIDES = {"black": Stone.BLACK, "zwart": Stone.BLACK, "white": Stone.WHITE, "wit": Stone.WHITE}
_ROW_NUMBER = re.compile(r"^[0-9]{1,9}|[0-9]{1,9}$")
_ONLY_SYMBOLS = re.compile(rf"(?:{_SYMBOL}|[\s|│─()\[\]0-9])++")
_SEVERAL = phrase("the text holds more than one diagram; give only one")
_DECORATION = re.compile(r"[\s|()\[\]]++")
_LAST_MOVE = re.compile(r"\[([xzow])\]")


class Diagram(NamedTuple):
    """The stones, and what the text says about the size, the rules and the turn."""

    black: list[Cell]
    white: list[Cell]
    facts: Facts
    turn_by_mark: Stone | None  # the side to move after a stone that is marked as [X]


def diagram_starts(text: str) -> Iterator[int]:
    """Where each diagram begins, if there is one on each line or between each two blank lines."""
    whole = _rows_in(text)
    is_square = len(whole) == len(_DECORATION.sub("", whole[0])) if whole else False
    for piece in [_LINE] if is_square else [_LINE, _BLOCK]:
        pieces = islice(piece.finditer(text), _MOST_LINES)
        if sum(len(_rows_in(found[0], 2)) == 2 for found in pieces) > 1:
            return chain([0], (found.start() for found in islice(piece.finditer(text), 1, None)))
    return iter([0])


def _rows_in(text: str, most: int = _MOST_LINES) -> list[str]:
    """The first pieces between line ends and slashes that hold a diagram's symbols and no words."""
    pieces = (
        _PHRASE.sub("", row[0].lower()) for row in islice(_ONE_ROW.finditer(text), _MOST_LINES)
    )
    return list(islice(filter(_ONLY_SYMBOLS.fullmatch, pieces), most))


def read_diagram(text: str) -> Diagram:
    """The rows run from the top, and are separated by line ends or by /."""
    if list(islice(diagram_starts(text), 1, 2)):
        raise ValueError(tr(_SEVERAL))
    text, facts = text.lower().translate(_PLAIN), dict[str, Any]()
    for found in islice(_PHRASE.finditer(text), _MOST_LINES):
        facts = combine_facts(tr("the position"), _stated(found), facts)
    lines = _rows_within_frame(_PHRASE.sub("", text))
    rows = _symbols(lines)
    facts = combine_facts(tr("the diagram"), {"rows": len(rows), "cols": len(rows[0])}, facts)
    stones: dict[Stone, list[Cell]] = {stone: [] for stone in Stone}
    colours = _LETTERS | _DIGITS
    for row, symbols in enumerate(reversed(rows)):
        for found in re.finditer("[xzow12]", symbols):
            stones[colours[found[0]]].append((row, found.start()))
    marked = _LAST_MOVE.findall("".join(lines))
    turn = _LETTERS[marked[0]].opponent if len(marked) == 1 else None
    return Diagram(stones[Stone.BLACK], stones[Stone.WHITE], facts, turn)


def _stated(found: re.Match[str]) -> Facts:
    """What a phrase such as "3 in a row" says."""
    readers: dict[str, Any] = {"gravity": bool, "rule": str, "turn": _SIDES.get}
    return {name: readers.get(name, int)(word) for name, word in found.groupdict().items() if word}


def _rows_within_frame(text: str) -> list[str]:
    """The rows, without the column names. Text above and below two lines of those is comment."""
    lines = [row[0].strip() for row in islice(_ONE_ROW.finditer(text), _MOST_LINES)]
    has_letters = bool(re.search("[a-z]", text))  # or else "1 2" is a row of stones
    frame = [n for n, line in enumerate(lines) if _names_columns(line, has_letters)]
    if len(frame) > 2:
        raise ValueError(tr(_SEVERAL))
    if len(frame) == 2:
        rows = lines[frame[0] + 1 : frame[1]]
    else:
        rows = [line for place, line in enumerate(lines) if place not in frame]
    if not rows:
        raise ValueError(tr("the position has no rows; write them from the top, as in x.o/.x./..."))
    whole_number("rows", len(rows), 1, MAX_SIDE)
    return rows


def _names_columns(line: str, has_letters: bool) -> bool:
    """Whether a line is such as "a b c" or "1 2 3"."""
    names = line.split(maxsplit=MAX_SIDE) if " " in line else line
    if all(name == column_name(col) for col, name in enumerate(names)):
        return True
    is_counting = all(name == str(col) for col, name in enumerate(names, 1))
    return is_counting and (has_letters or len(names) > 2)


def _symbols(lines: list[str]) -> list[str]:
    """A symbol for each cell of each row. A diagram has one kind of stones, and of empty cells."""
    has_letters = any(re.search("[xzow]", line) for line in lines)
    rows = [_DECORATION.sub("", row) or row for row in _without_numbers(lines, has_letters)]
    empty = next((symbol for symbol in "._0-" if any(symbol in row for row in rows)), ".")
    if (empty == "0" and has_letters) or (empty == "-" and _has_rulers(lines)):
        empty = "."  # a 0 among letters may be meant as an O
    wrong = re.compile(f"[^{empty}!{''.join(_LETTERS if has_letters else _DIGITS)}]")
    for number, row in enumerate(rows, 1):
        if symbol := wrong.search(row):
            legend = phrase(
                "row {number} from the top of the position has {symbol}; write x or z for Black, "
                "o or w for White, and . for an empty cell"
            )
            raise ValueError(tr(legend, number=number, symbol=brief(symbol[0])))
        if len(row) != whole_number("cols", len(rows[0]), 1, MAX_SIDE):
            reason = phrase(
                "row {number} from the top of the position has {cells} cells, "
                "but its top row has {top}"
            )
            raise ValueError(tr(reason, number=number, cells=len(row), top=len(rows[0])))
    return rows


def _has_rulers(lines: list[str]) -> bool:
    """Whether only some lines have bars between their cells, so that the others are no rows."""
    return len({"|" in line for line in lines}) > 1


def _without_numbers(lines: list[str], has_letters: bool) -> list[str]:
    """The rows without the numbers beside them, which must be the right ones."""
    numbered = list(zip(lines, map(str, range(len(lines), 0, -1)), strict=True))
    if not has_letters:  # a digit may be a stone, unless every row has its number there
        if all(line.startswith(label) for line, label in numbered):
            numbered = [(line.removeprefix(label), label) for line, label in numbered]
        is_labelled = all(line.endswith(label) for line, label in numbered)
        return [line.removesuffix(label * is_labelled) for line, label in numbered]
    for number, (line, label) in enumerate(numbered, 1):
        for found in _ROW_NUMBER.finditer(line):
            if found[0] != label:
                reason = phrase(
                    "row {number} from the top of the position has the number {label}, but its "
                    "rows must be numbered from {rows} down to 1, or not at all"
                )
                raise ValueError(tr(reason, number=number, label=found[0], rows=len(lines)))
    return [_ROW_NUMBER.sub("", line) or line for line in lines]
