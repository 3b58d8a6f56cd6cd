"""Cells as people write them: a column letter and a row number, with a1 bottom left."""

import re
from string import ascii_lowercase
from typing import TypeAlias

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import UnreadableMove

Cell: TypeAlias = tuple[int, int]
"""A (row, col), from 0, with row 0 at the bottom."""

_ROW_AND_COLUMN = re.compile(r"\s*([0-9]{1,9})(?:\s*,\s*|\s+)([0-9]{1,9})\s*")
_COLUMN_NUMBER = re.compile(r"\s*([0-9]{1,9})\s*")
_TOKEN = re.compile(r"([a-zA-Z]+)([0-9]*)|[^\s,]+")
_NAMED_UP_TO = 10**9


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


def off_board_message(row: int | None, col: int, rows: int, cols: int) -> str:
    """Say that a cell, or a column if `row` is None, is not on the board."""
    if row is None:
        what = f"column {column_name(col) or 0}"
    elif -1 <= row < _NAMED_UP_TO and 0 <= col < _NAMED_UP_TO:
        what = cell_name(row, col)
    else:
        what = f"({brief(row)}, {brief(col)})"
    last = cell_name(rows - 1, cols - 1)
    return f"{what} is off the board, which runs from a1 to {last}"


def read_moves(text: str, cols: int, gravity: bool) -> list[tuple[int | None, int]]:
    """The (row, col) of each move in `text`. The row is None for a bare column under gravity."""
    if pair := _ROW_AND_COLUMN.fullmatch(text):
        return [(int(pair[1]) - 1, int(pair[2]) - 1)]
    if gravity and (number := _COLUMN_NUMBER.fullmatch(text)):
        return [(None, int(number[1]) - 1)]
    moves: list[tuple[int | None, int]] = []
    for token in _TOKEN.finditer(text):
        letters, digits = token[1] or "", token[2] or ""
        if gravity and cols <= 26:  # no column has two letters, so `ddc` is three moves
            moves += [(None, column_index(letter)) for letter in letters[:-1]]
            letters = letters[-1:]
        if not 1 <= len(letters) <= 3 or len(digits) > 9 or not (digits or gravity):
            example = "a column letter, such as a" if gravity else "a column and row, such as a1"
            alone = token[0] == text.strip()
            reason = f"{brief(token[0])} is not a move; write {example}"
            raise UnreadableMove(reason, None if alone else len(moves) + 1)
        moves.append((int(digits) - 1 if digits else None, column_index(letters)))
    return moves
