"""The Maker-Breaker search by itself: a wrong "holds" there would turn a win into a draw."""

import random
from collections import Counter
from functools import cache

import pytest

from gomoku_fast import Board
from gomoku_fast._runtime.control import Control
from gomoku_fast._solving.provers import can_block
from tests.models.gomoku import Model
from tests.solving.minimax import lines_by_cell
from tests.solving.positions import calm_position


def live_lines(board, for_mover):
    """The empty cells of each line that one side can still complete."""
    model = Model.of(board)
    lines = {rest | {cell} for cell, rests in lines_by_cell(model).items() for rest in rests}
    blocked = {cell for cell, colour in model.stones.items() if (colour == model.turn) != for_mover}
    return frozenset(line - frozenset(model.stones) for line in lines if not line & blocked)


@cache
def maker_wins(lines, maker_moves):
    if frozenset() in lines or not lines:
        return bool(lines)
    cells = frozenset().union(*lines)
    if maker_moves:
        return any(maker_wins(frozenset(line - {c} for line in lines), False) for c in cells)
    return all(maker_wins(frozenset(line for line in lines if c not in line), True) for c in cells)


@pytest.mark.parametrize("rules", [(5, 5, 4), (6, 7, 4), (4, 9, 4)], ids=str)
def test_agrees_with_minimax(rules):
    rng, answers = random.Random(3), Counter()
    for _ in range(40):
        board = calm_position(rng, *rules, False, rng.randint(10, 22))
        for on_move in (True, False):
            lines = live_lines(board, not on_move)
            if len(frozenset().union(*lines)) <= 11:
                holds = can_block(board, Control(), on_move)
                assert holds != maker_wins(lines, not on_move), board
                answers[holds] += 1
    maker_wins.cache_clear()
    assert answers.keys() == {True, False}


@pytest.mark.parametrize(
    "rules", [(3, 4, 3), (5, 6, 4), (4, 9, 4), (9, 9, 4), (15, 15, 5)], ids=str
)
def test_a_known_win_cannot_be_blocked(rules):
    assert not can_block(Board(*rules), Control(), False)


@pytest.mark.parametrize("rules", [(7, 7, 5), (9, 9, 7), (4, 30, 5), (15, 15, 10)], ids=str)
def test_a_proof_survives_every_first_move(rules):
    board = Board(*rules)
    assert can_block(board, Control(), False)
    for row, col in board.legal_moves():
        if row < 4 and row <= col < 4:
            board.play(row, col)
            assert can_block(board, Control(), True), board
            board.undo()
