"""The opening book of Connect Four, which benchmarks/opening_book.py computes.

Each line has a position's moves as column numbers, or - for none, its result, a column that
keeps that, and the length of the game under perfect play, or - where that is not known.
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

PATH = Path(__file__).with_name("book.txt")
HEADING = "gomoku-fast opening book of Connect Four, format 2"
RULES = Rules(**READY_BOARDS["connect-four"])


def board_after(columns: str) -> LinkedBoard:
    """The board after the moves of one line."""
    board = LinkedBoard(RULES.rows, RULES.cols, RULES.in_a_row, RULES.gravity)
    board._play_all([(None, int(column) - 1) for column in columns.strip("-")])
    return board


def _read() -> dict[Position, Proof]:
    """The proof of each position, and of its mirror image."""
    heading, *lines = PATH.read_text("ascii").splitlines() or [""]
    if heading != HEADING:
        raise OutsideFailure(tr("the opening book {path} has an unknown format", path=PATH))
    book = {}
    for columns, result, best, length in map(str.split, lines):
        position, col = position_of(board_after(columns)), int(best) - 1
        winner, row = None if result == "draw" else Stone(result), columns.count(best)
        proof = Proof(winner, (row, col), None if length == "-" else int(length))
        book[position.mirrored()] = proof._replace(move=(row, RULES.cols - 1 - col))
        book[position] = proof
    return book


_book = lru_cache(maxsize=1)(_read)


def look_up(board: LinkedBoard) -> Proof | None:
    """The book's proof of a position, if it has one. Its move need not be the quickest."""
    return _book().get(position_of(board)) if board.rules == RULES else None
