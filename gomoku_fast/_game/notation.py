"""Cells as people write them: a column letter and a row number, with a1 bottom left."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from string import ascii_lowercase
from typing import TypeAlias

from gomoku_fast._game.rules import Rules
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import IllegalMove, UnreadableMove, WrongType
from gomoku_fast._runtime.language import phrase, tr

Cell: TypeAlias = tuple[int, int]
"""A (row, col), from 0, with row 0 at the bottom."""

Move: TypeAlias = tuple[int | None, int]
"""A cell, or under gravity (None, col) for wherever the stone lands."""

_SHORT = 3000  # characters of a text and cells of its board, together
_ONLY_NUMBERS = re.compile(r"[\s,()]*+[0-9][0-9\s,()]*+")
_TWO_NUMBERS = re.compile(r"\s*+([0-9]{1,9})\s++([0-9]{1,9})\s*+")
_PAIRS = re.compile(r"(?:\s*+\(?[0-9]++\s*+,\s*+[0-9]++(?:\),?|(?!\S)))++\s*+")
_TOKEN = re.compile(r"([a-zA-Z]+)(?:([0-9]+)_?)?|[^\s,]+")


def column_name(col: int) -> str:
    """The letters of a column: a to z, then aa, ab and so on."""
    name = ""
    while col >= 0:
        col, letter = divmod(col, 26)
        name, col = ascii_lowercase[letter] + name, col - 1
    return name


def column_index(name: str) -> int:
    """The inverse of column_name, in any letter case."""
    number = 0
    for letter in name.lower():
        number = 26 * number + ascii_lowercase.index(letter) + 1
    return number - 1


def cell_name(row: int, col: int) -> str:
    """The name of a cell, such as h8."""
    return f"{column_name(col)}{row + 1}"


def cell_names(cells: Iterable[Cell]) -> str:
    """Such as "h8 i9", as `read_moves` reads them."""
    return " ".join(cell_name(*cell) for cell in cells)


def may_be_two_columns(text: str, rules: Rules) -> bool:
    """Whether `text` is such as "1 4" under gravity: a row and a column, or else two columns."""
    numbers = _TWO_NUMBERS.fullmatch(text)
    return bool(
        rules.gravity and numbers and all(0 < int(n) <= rules.cols for n in numbers.groups())
    )


def two_columns_note(text: str) -> str:
    """For such a text that was read as a row and a column: how to write the other reading."""
    first, second = map(int, text.split())
    letters = f"{column_name(first - 1)} {column_name(second - 1)}"
    note = phrase(
        "{row} {col} was read as row {row}, column {col}, which is {cell}; for those two "
        "columns, write {letters}"
    )
    return tr(note, row=first, col=second, cell=cell_name(first - 1, second - 1), letters=letters)


def read_moves(text: str, rules: Rules, as_columns: bool = False) -> list[Move]:
    """Each move in `text`. Two numbers are a row and a column, unless `as_columns` is set.

    Reading stops once there are more moves than cells, since one of those must be illegal.
    """
    most = rules.rows * rules.cols + 1
    if len(text) + most < _SHORT:
        is_run = text.isdecimal()
        names = _usual_names(rules.rows, rules.cols, rules.gravity, is_run)
        with suppress(KeyError):
            return [names[word] for word in (text if is_run else text.split())]
    if not _ONLY_NUMBERS.fullmatch(text):
        return list(islice(_lettered_moves(text, rules), most))
    numbers = [number[0] for number in islice(re.finditer("[0-9]+", text), 2 * most)]
    is_run = rules.gravity and rules.cols <= 9 and len(numbers[-1]) > 1  # such as 44 53
    is_pairs = _PAIRS.fullmatch(text) or (len(numbers) == 2 and not as_columns and not is_run)
    if rules.gravity and not is_pairs:  # on up to nine columns, 4453 is four of them
        columns = "".join(numbers) if rules.cols <= 9 else numbers
        return _numbered_moves([(None, column) for column in columns[:most]], rules)
    if len(numbers) % 2:
        reason = _no_move(numbers[-1], tr("a column and row, such as a1"))
        if len(numbers[-1]) > 2:
            reason += tr("; a single number means a column only on a board with gravity")
        raise UnreadableMove(reason, len(numbers) // 2 + 1 if len(numbers) > 1 else None)
    return _numbered_moves(list(zip(numbers[::2], numbers[1::2], strict=True)), rules)


@lru_cache(maxsize=8)
def _usual_names(rows: int, cols: int, gravity: bool, as_digits: bool) -> dict[str, Move]:
    """The moves as programs write them. Looking them up is ten times as fast as reading them."""
    if as_digits:
        return {str(col + 1): (None, col) for col in range(cols) if gravity and cols <= 9}
    names: dict[str, Move] = {column_name(c): (None, c) for c in range(cols) if gravity}
    return names | {cell_name(row, col): (row, col) for row in range(rows) for col in range(cols)}


def _numbered_moves(typed: Sequence[tuple[str | None, str]], rules: Rules) -> list[Move]:
    """The moves for rows and columns that count from 1. A wrong one is named as it was typed."""
    sentences = (
        phrase("row {typed} is off the board, whose rows run from 1 to {last}"),
        phrase("column {typed} is off the board, whose columns run from 1 to {last}"),
    )
    for number, move in enumerate(typed, 1):
        for sentence, digits, last in zip(sentences, move, (rules.rows, rules.cols), strict=True):
            if digits is not None and not (len(digits) <= 9 and 1 <= int(digits) <= last):
                reason = tr(sentence, typed=brief(digits).strip("'"), last=last)
                raise IllegalMove(reason, number if len(typed) > 1 else None)
    return [(None if row is None else int(row) - 1, int(col) - 1) for row, col in typed]


def _lettered_moves(text: str, rules: Rules) -> Iterator[Move]:
    """Moves such as h8, and under gravity bare column letters."""
    number = 1
    for token in _TOKEN.finditer(text):
        letters, digits = token[1] or "", token[2] or ""
        if rules.gravity and rules.cols <= 26:  # no column has two letters: `ddc` is three moves
            yield from ((None, column_index(letter)) for letter in letters[:-1])
            number, letters = number + len(letters[:-1]), letters[-1:]
        if not 1 <= len(letters) <= 3 or len(digits) > 9 or not (digits or rules.gravity):
            column, cell = tr("a column letter, such as a"), tr("a column and row, such as a1")
            reason = _no_move(token[0], column if rules.gravity else cell)
            raise UnreadableMove(reason, None if token[0] == text.strip() else number)
        yield int(digits) - 1 if digits else None, column_index(letters)
        number += 1


def _no_move(token: str, example: str) -> str:
    """The complaint about a word that is no move."""
    return tr("{token} is not a move; write {example}", token=brief(token), example=example)


def as_cell(move: object) -> Cell:
    """A move that was given as one value. Text, sets and dicts would unpack too, but wrongly."""
    is_ordered = isinstance(move, tuple | list) or getattr(move, "ndim", None) == 1
    if not (is_ordered and isinstance(move, Collection) and len(move) == 2):
        raise WrongType(f"a move is (row, col), or under gravity a column, not {brief(move)}")
    row, col = move
    return row, col
