"""A board as text."""

from collections.abc import Callable
from typing import TypeAlias

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import column_name
from gomoku_fast._game.stone import Stone

_SYMBOLS = {None: "."} | {stone: stone.symbol for stone in Stone}

Paint: TypeAlias = Callable[[str, tuple[int, int]], str]
"""Given the text of a cell and its (row, col), returns what to print for it."""


def draw_board(board: LinkedBoard, paint: Paint = lambda text, cell: text) -> str:
    """The board with its coordinates. [X] marks the last move, and (X) a winning line."""
    marks = dict.fromkeys(board.winning_cells, "({})")
    if board.last_move:
        marks[board.last_move] = "[{}]"
    margin = len(str(board.rows))
    gap = " " if len(column_name(board.cols - 1)) > 2 else ""
    letters = gap.join(f"{column_name(col):>2} "[:3] for col in range(board.cols))
    lines = [f"{'':{margin}} {letters}".rstrip()]
    for row in reversed(range(board.rows)):
        cells = gap.join(
            paint(marks.get((row, col), " {} ").format(_SYMBOLS[board[row, col]]), (row, col))
            for col in range(board.cols)
        )
        lines.append(f"{row + 1:>{margin}} {cells} {row + 1}")
    return "\n".join([*lines, lines[0]])
