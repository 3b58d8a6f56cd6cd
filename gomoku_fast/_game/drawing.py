"""A board as text."""

from collections.abc import Callable
from typing import TypeAlias

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import cell_name, column_name
from gomoku_fast._game.stone import Stone

_SYMBOLS = {None: "."} | {stone: stone.symbol for stone in Stone}

Paint: TypeAlias = Callable[[str, tuple[int, int]], str]
"""Given the text of a cell and its (row, col), returns what to print for it."""


def draw_board(
    board: LinkedBoard, paint: Paint = lambda text, cell: text, numbered: bool = False
) -> str:
    """The board with its coordinates. [X] marks the last move, and (X) a winning line.

    If it is `numbered`, the columns have their numbers below them, in place of their letters.
    """
    marks = dict.fromkeys(board.winning_cells, "({})")
    if board.last_move:
        marks[board.last_move] = "[{}]"
    margin = len(str(board.rows))
    gap = " " if len(column_name(board.cols - 1)) > 2 else ""

    def heading(name_of: Callable[[int], object]) -> str:
        names = gap.join(f"{name_of(col):>2} "[:3] for col in range(board.cols))
        return f"{'':{margin}} {names}".rstrip()

    lines = [heading(column_name)]
    for row in reversed(range(board.rows)):
        cells = gap.join(
            paint(marks.get((row, col), " {} ").format(_SYMBOLS[board[row, col]]), (row, col))
            for col in range(board.cols)
        )
        lines.append(f"{row + 1:>{margin}} {cells} {row + 1}")
    has_room = numbered and board.cols < 100
    return "\n".join([*lines, heading(lambda col: col + 1) if has_room else lines[0]])


def winning_reason(board: LinkedBoard) -> str:
    """Why a game was won: the cells of its line from left to right, or Black's forbidden move."""
    if board.winning_cells or board.last_move is None:
        cells = sorted(board.winning_cells, key=lambda cell: cell[::-1])
        return " ".join(cell_name(*cell) for cell in cells)
    foul = board._foul_at(*board.last_move)
    return f"Black's {cell_name(*board.last_move)} is a forbidden {foul}"
