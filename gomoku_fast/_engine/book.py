"""The opening books of Connect Four and Gomoku, which benchmarks/opening_book.py computes.

Each line has a position's moves in one word, or - for none, its result, a move that keeps that,
and the length of the game under perfect play, or - where that is not known. Under gravity a move
is a column number. The book of Gomoku has only Black's winning strategy.
"""

from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell, read_moves
from gomoku_fast._game.position import position_of
from gomoku_fast._game.rules import READY_BOARDS, Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._game.symmetry import symmetries
from gomoku_fast._runtime.errors import OutsideFailure
from gomoku_fast._runtime.language import tr
from gomoku_fast._solving.solver import Proof

FOLDER = Path(__file__).with_name("books")
HEADING = "gomoku-fast opening book, format 2"
NAMES = {Rules(**READY_BOARDS[name]): name for name in ("connect-four", "gomoku")}
_MOST_STONES = 30  # no book goes further

_Key: TypeAlias = tuple[frozenset[Cell], frozenset[Cell], Stone]


def board_after(moves: str, rules: Rules) -> LinkedBoard:
    """The board after the moves of one line."""
    board = LinkedBoard(rules.rows, rules.cols, rules.in_a_row, rules.gravity)
    board._play_all(read_moves(moves.replace("-", ""), rules, as_columns=True))
    return board


def _read(rules: Rules) -> dict[_Key, Proof]:
    """The proof of each position."""
    path = FOLDER / f"{NAMES[rules]}.txt"
    heading, *lines = path.read_text("ascii").splitlines() or [""]
    if heading != HEADING:
        raise OutsideFailure(tr("the opening book {path} has an unknown format", path=path))
    book = {}
    for moves, result, best, length in map(str.split, lines):
        *before, move = board_after(moves + best, rules).moves
        key = frozenset(before[::2]), frozenset(before[1::2]), list(Stone)[len(before) % 2]
        winner = None if result == "draw" else Stone(result)
        book[key] = Proof(winner, move, None if length == "-" else int(length))
    return book


_book = lru_cache(_read)


def look_up(board: LinkedBoard) -> Proof | None:
    """The book's proof of a position or of a mirror image. Its move need not be the quickest."""
    if (rules := board.rules) not in NAMES or board.stone_count > _MOST_STONES:
        return None
    position = position_of(board)
    for each in symmetries(rules):
        key = each.images(position.black, rules), each.images(position.white, rules), board.turn
        if proof := _book(rules).get(key):
            [move] = (cell for cell in board.legal_moves() if each.image(cell, rules) == proof.move)
            return proof._replace(move=move)
    return None
