"""Boards that are too large for the engine, which then sees only a part of them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from gomoku_fast._common.needs import PACKED
from gomoku_fast._common.packed import LARGEST_SIDE
from gomoku_fast._engine.evaluation import WIN_SCORE, Candidate, Evaluation
from gomoku_fast._game.linked_board import LinkedBoard, rules_of
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import (
    Position,
    checked_source,
    loses_at_once,
    position_of,
    private_board,
)
from gomoku_fast._game.stone import Stone
from gomoku_fast._patterns.search import DECIDED_SCORE
from gomoku_fast._solving.solver import Proof


def is_oversize(board: LinkedBoard | Position) -> bool:
    """Whether the engine can see only a part of a board."""
    return not PACKED.is_met_by(rules_of(checked_source(board)))


def evaluate_in_part(
    source: LinkedBoard | Position, evaluate: Callable[[LinkedBoard], Evaluation]
) -> Evaluation:
    """One candidate: a win, a block, or else the best move in one part of the board."""
    board = source if isinstance(source, LinkedBoard) else private_board(source)  # a copy is dear
    if board.is_over:
        return Evaluation((), 0, 0, Proof(board.winner, None).result)
    if win := winning_move(board, board.turn):
        result, length = Proof(board.turn, win).result, len(position_of(board).stones) + 1
        return Evaluation((Candidate(win, WIN_SCORE - 1, result, length, (win,)),), 0, 0, result)
    if (block := winning_move(board, board.turn.opponent)) and not loses_at_once(board, block):
        return Evaluation((Candidate(block, 0, None, None, (block,)),), 0, 0, None)
    part, (bottom, left) = cropped(board)
    found, move, score = evaluate(part), focus(board), 0
    for best in found.candidates:
        score = max(-DECIDED_SCORE, min(best.score, DECIDED_SCORE))
        move = _outside(board, (bottom + best.move[0], left + best.move[1]))
    return replace(found, candidates=(Candidate(move, score, None, None, (move,)),), proved=None)


def _outside(board: LinkedBoard, move: Cell) -> Cell:
    """A move of the part on the whole board, where it may fall further or be forbidden."""
    if board.gravity:
        return min(board.legal_moves(), key=lambda cell: abs(cell[1] - move[1]))
    return focus(board) if loses_at_once(board, move) else move


def winning_move(board: LinkedBoard, stone: Stone) -> Cell | None:
    """A legal move by which `stone` would win, if it were to move."""
    if board.gravity:
        cells = board.legal_moves()
    else:
        near = {each for cell in position_of(board).stones for each in board.neighbours(*cell)}
        cells = [focus(board), *sorted(each for each in near if each and board[each] is None)]
    return next((cell for cell in cells if board._winner_after(*cell, stone) is stone), None)


def focus(board: LinkedBoard) -> Cell:
    """A move that is not forbidden, if possible, near the last stone or else the centre."""
    any_stone = min(position_of(board, 0).stones, default=None)
    row, col = board.last_move or any_stone or (board.rows // 2, board.cols // 2)
    if board.gravity:
        return min(board.legal_moves(), key=lambda cell: abs(cell[1] - col))
    empty = (cell for cell in _outwards(board, row, col) if board[cell] is None)
    return (
        next((cell for cell in empty if not loses_at_once(board, cell)), None)
        or board.legal_moves()[0]
    )


def _outwards(board: LinkedBoard, row: int, col: int) -> Iterator[Cell]:
    """The cells of the board, from this one outwards."""
    for distance in range(max(board.rows, board.cols)):
        for side, step in product((-distance, distance), range(-distance, distance + 1)):
            for cell in ((row + side, col + step), (row + step, col + side)):
                if 0 <= cell[0] < board.rows and 0 <= cell[1] < board.cols:
                    yield cell


def cropped(board: LinkedBoard) -> tuple[LinkedBoard, Cell]:
    """As much of a board around its focus as the engine can hold, and its bottom left cell."""
    whole, (focus_row, focus_col) = position_of(board), focus(board)
    rows, cols = min(board.rows, LARGEST_SIDE), min(board.cols, LARGEST_SIDE)
    bottom = max(0, min(focus_row - rows // 2, board.rows - rows))
    left = max(0, min(focus_col - cols // 2, board.cols - cols))

    def within(stones: frozenset[Cell]) -> list[Cell]:
        shifted = ((row - bottom, col - left) for row, col in stones)
        return [(row, col) for row, col in shifted if 0 <= row < rows and 0 <= col < cols]

    rules = replace(whole.rules, rows=rows, cols=cols)
    part = Position(rules, within(whole.black), within(whole.white), whole.turn)
    return private_board(part), (bottom, left)
