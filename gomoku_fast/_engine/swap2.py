"""The computer's part in a swap2 opening, which is meant to leave neither colour an advantage."""

import random
from collections.abc import Callable
from typing import TypeAlias

from gomoku_fast._engine.evaluation import Candidate
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import private_board
from gomoku_fast._game.rules import Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.language import tr

SEARCHES = 14  # the most that one decision takes

_SLIGHT_LEAD = 80  # a score at which the side to move wins about three games in five
_SPREAD = 3  # the opening's stones lie at most this far from one cell

BestMove: TypeAlias = Callable[[LinkedBoard], Candidate]  # gives the best move of a position


def check_swap2(rules: Rules) -> None:
    """Refuse rules under which the opening's five stones could end the game."""
    if rules.in_a_row < 4 or rules.rows * rules.cols < 7:
        raise ValueError(
            tr("swap2 needs four or more in a row, on a board of at least seven cells")
        )


def even_stones(board: LinkedBoard, stones: int, judge: BestMove, rng: random.Random) -> list[Cell]:
    """The most even of some random ways to add so many stones, near those on the board."""
    tries = [_random_stones(board, stones, rng) for _ in range(SEARCHES - 1)]
    return list(min(tries, key=lambda after: abs(judge(after).score)).moves[-stones:])


def _random_stones(board: LinkedBoard, stones: int, rng: random.Random) -> LinkedBoard:
    """A copy of the board, with so many more stones close together."""
    after = private_board(board)
    moves = after.legal_moves()
    row, col = rng.choice([cell for cell in moves if _has_company(after, cell)] or moves)
    for _ in range(stones):
        moves = after.legal_moves()
        near = [(r, c) for r, c in moves if max(abs(r - row), abs(c - col)) <= _SPREAD]
        after.play(*rng.choice(near or moves))
    return after


def _has_company(board: LinkedBoard, cell: Cell) -> bool:
    """Whether a cell is next to a stone."""
    return any(other and board[other] for other in board.neighbours(*cell))


def chosen_colour(judged: Candidate, may_defer: bool) -> Stone | None:
    """The colour to take with White to move, or None to add two stones and let the other choose."""
    if may_defer and abs(judged.score) < _SLIGHT_LEAD:
        return None
    return Stone.WHITE if judged.score >= 0 else Stone.BLACK
