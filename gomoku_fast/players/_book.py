"""The opening book of Connect Four, which benchmarks/opening_book.py computes.

Each line has a position's moves as column numbers, or - for none, its result and a best column.
"""

from functools import lru_cache
from pathlib import Path

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position, position_of
from gomoku_fast._game.rules import READY_BOARDS, Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.errors import OutsideFailure
from gomoku_fast._runtime.language import tr
from gomoku_fast._solving.solver import Proof

PATH = Path(__file__).with_name("_book.txt")
HEADING = "gomoku-fast opening book of Connect Four, format 1"
RULES = Rules(**READY_BOARDS["connect-four"])


def board_after(columns: str) -> LinkedBoard:
    """The board after the moves of one line."""
    board = LinkedBoard(RULES.rows, RULES.cols, RULES.in_a_row, RULES.gravity)
    board._play_all([(None, int(column) - 1) for column in columns.strip("-")])
    return board


def _read() -> dict[Position, tuple[Stone | None, int]]:
    """The winner and a best column of each position, and of its mirror image."""
    heading, *lines = PATH.read_text("ascii").splitlines() or [""]
    if heading != HEADING:
        raise OutsideFailure(tr("the opening book {path} has an unknown format", path=PATH))
    book = {}
    for columns, result, best in map(str.split, lines):
        position = position_of(board_after(columns))
        winner = None if result == "draw" else Stone(result)
        book[position.mirrored()] = winner, RULES.cols - int(best)
        book[position] = winner, int(best) - 1
    return book


_book = lru_cache(maxsize=1)(_read)


def look_up(board: LinkedBoard) -> Proof | None:
    """The book's proof of a position, if it has one."""
    if board.rules != RULES or (entry := _book().get(position_of(board))) is None:
        return None
    return Proof(entry[0], next(move for move in board.legal_moves() if move[1] == entry[1]))
