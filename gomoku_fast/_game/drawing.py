"""A board as text."""

from collections.abc import Callable
from typing import TypeAlias

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import cell_name, cell_names, column_name
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.language import phrase, tr

FOULS = (phrase("overline"), phrase("double four"), phrase("double three"))

Paint: TypeAlias = Callable[[str, tuple[int, int]], str]
"""Given the text of a cell and its (row, col), returns what to print for it."""


def letter_of(stone: Stone | None) -> str:
    """What a drawing has on a cell: X and O, or in Dutch the exercise's Z and W."""
    return "." if stone is None else tr("X") if stone is Stone.BLACK else tr("O")


def draw_board(
    board: LinkedBoard, paint: Paint = lambda text, cell: text, numbered: bool = False
) -> str:
    """The board with its coordinates. [X] marks the last move, and (X) a winning line.

    If it is `numbered`, the columns have their numbers below them, in place of their letters.
    """
    marks = dict.fromkeys(board.winning_cells, "({})")
    if board.last_move:
        marks[board.last_move] = "[{}]"
    letters = {stone: letter_of(stone) for stone in (None, *Stone)}
    margin = len(str(board.rows))
    gap = " " if len(column_name(board.cols - 1)) > 2 else ""

    def heading(name_of: Callable[[int], object]) -> str:
        names = gap.join(f"{name_of(col):>2} "[:3] for col in range(board.cols))
        return f"{'':{margin}} {names}".rstrip()

    lines = [heading(column_name)]
    for row in reversed(range(board.rows)):
        cells = gap.join(
            paint(marks.get((row, col), " {} ").format(letters[board[row, col]]), (row, col))
            for col in range(board.cols)
        )
        lines.append(f"{row + 1:>{margin}} {cells} {row + 1}")
    has_room = numbered and board.cols < 100
    return "\n".join([*lines, heading(lambda col: col + 1) if has_room else lines[0]])


def winning_reason(board: LinkedBoard) -> str:
    """Why a game was won: the cells of its line from left to right, or Black's forbidden move."""
    if board.winning_cells or board.last_move is None:
        return cell_names(sorted(board.winning_cells, key=lambda cell: cell[::-1]))
    foul = board._foul_at(*board.last_move)
    return tr(
        "Black's {cell} is a forbidden {foul}", cell=cell_name(*board.last_move), foul=tr(str(foul))
    )
