"""The best few moves of a search, and the lines that it expects after them."""

import random

import pytest

from gomoku_fast import Board, solve
from gomoku_fast.players._thinker import Thinker


def unfinished(rng, moves, *size, **rules):
    while True:
        board = Board(*size, **rules)
        while board.move_count < moves and not board.is_over:
            board.play_random(rng)
        if not board.is_over:
            return board


@pytest.mark.parametrize(
    ("size", "rules", "moves"),
    [
        ((3, 3, 3), {}, 2),
        ((4, 4, 3), {}, 3),
        ((5, 5, 4), {}, 10),
        ((4, 5, 4), {"gravity": True}, 8),
        ((7, 7, 5), {"rule": "renju"}, 24),
    ],
)
def test_lines_can_be_played_and_outcomes_are_true(size, rules, moves):
    rng, proofs = random.Random(1), 0
    for _ in range(15):
        board = unfinished(rng, moves, *size, **rules)
        found = Thinker(0).candidates(board, 3, nodes=6000)
        assert 1 <= len({each.choice.move for each in found}) == len(found) <= 3
        for (move, outcome, _), line in found:
            after = board.copy()
            after.play(*move)
            if outcome is not None:
                proofs += 1
                assert solve(after).winner is [None, board.turn, after.turn][outcome]
            assert line[0] == move
            for cell in line[1:]:
                after.play(*cell)
    assert (proofs > 0) == ("rule" not in rules)


def test_a_quiet_position_has_as_many_as_were_asked_for_in_order():
    board = Board()
    board.play_text("h8 h9 i9")
    found = Thinker(0).candidates(board, 4, nodes=20_000)
    scores = [each.choice.score for each in found]
    assert len(scores) == 4
    assert scores == sorted(scores, reverse=True)
    assert len(found[0].line) > 2


def test_a_forced_block_is_the_only_candidate():
    board = Board()
    board.play_text("a1 h8 a2 h9 a3 o15 a4")
    assert [each.choice.move for each in Thinker(0).candidates(board, 3, 0.05)] == [(4, 0)]
