"""The library's solve: known values, agreement with minimax, budgets and bad input."""

import dataclasses
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from gomoku_fast import Board, BudgetExceeded, Solution, Stone, solve
from gomoku_fast._runtime.control import Control
from gomoku_fast._solving.provers import proof_table, prove
from tests.solving.minimax import outcomes
from tests.solving.positions import calm_position

ONE_WORD_BOARDS = [(4, 6, 4), (5, 5, 4), (6, 7, 4), (7, 8, 5), (3, 8, 3), (15, 4, 4), (1, 32, 2)]
ONE_WORD_BOARDS += [(2, 15, 5), (3, 9, 4), (2, 12, 3)]  # low ones, which have rules of their own
SEVEN_FOURS = "j6 f11 j5 k5 g9 h8 g6 g8 i11 h11 g11 j8 g10 f5 j7 g5 k6 f7"


def position(moves, *rules):
    board = Board(*rules)
    board.play_text(moves)
    return board


def proved(board, control=None, one_word=True):
    """1, 0 or -1 for the mover, from the native search alone."""
    return [*prove(proof_table(control or Control(), board, one_word), board)][-1][0]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("rules", "result"),
    [
        ((3, 3, 3), "draw"),
        ((3, 4, 3), "black"),
        ((4, 4, 3), "black"),
        ((4, 4, 4), "draw"),
        ((4, 5, 4), "draw"),
        ((4, 6, 4), "draw"),
        ((5, 5, 4), "draw"),
        ((5, 6, 4), "black"),
        ((6, 5, 4), "black"),
        ((6, 6, 5), "draw"),
        ((7, 7, 5), "draw"),
        ((4, 4, 4, True), "draw"),
        ((4, 5, 4, True), "draw"),
        ((5, 5, 4, True), "draw"),
        ((5, 6, 4, True), "draw"),
        ((4, 6, 4, True), "white"),
        slow((6, 6, 4, True), "white"),
        slow((6, 7, 4, True), "black"),
        # Published by John Tromp, and by Christophe Steininger in his solver c4.
        ((4, 7, 4, True), "draw"),
        ((7, 5, 4, True), "draw"),
        slow((5, 7, 4, True), "draw"),
        slow((8, 5, 4, True), "draw"),
        slow((7, 6, 4, True), "black"),
        slow((5, 8, 4, True), "black"),
        slow((4, 8, 4, True), "white"),
        slow((4, 9, 4, True), "white"),
        # Published by Charatsidis (2017).
        slow((4, 8, 4), "draw"),
        slow((4, 9, 4), "black"),
        # Ours.
        slow((7, 8, 5), "draw"),
        slow((2, 15, 5, True), "draw"),
        ((1, 1, 1), "black"),
        ((1, 2, 2), "draw"),
        ((64, 64, 1), "black"),
        ((20, 64, 3), "black"),
        ((64, 64, 64), "draw"),
        ((1, 64, 3), "draw"),
        ((63, 1, 2, True), "draw"),
        ((64, 1, 2, True), "draw"),
        ((64, 64, 2, True), "black"),
        ((5, 5, 10**30), "draw"),
        ((5, 5, 10**30, True), "draw"),
    ],
    ids=str,
)
def test_known_values(rules, result):
    board = Board(*rules)
    solution = solve(board, memory="1G")
    assert solution.result == result
    assert solution.best_move in board.legal_moves()


@pytest.mark.parametrize("gravity", [False, True])
@pytest.mark.parametrize("in_a_row", [2, 3, 4, 5])
def test_agrees_with_minimax(in_a_row, gravity):
    rng = random.Random(in_a_row)
    for _ in range(60):
        rows, cols = rng.randint(1, in_a_row + 2), rng.randint(in_a_row - 1, in_a_row + 2)
        empty = rng.randint(1, 11 if gravity else 8)
        board = calm_position(rng, rows, cols, in_a_row, gravity, empty)
        while rows * cols - board.move_count > empty + 2 and not board.is_over:
            board.play_random(rng)
        if board.is_over:
            continue
        result, best_moves = outcomes(board)
        solution = solve(board)
        assert (solution.result, solution.best_move in best_moves) == (result, True), board


@pytest.mark.parametrize("rules", [(15, 15, 5, False), (9, 9, 5, True), (3, 64, 5, True)], ids=str)
def test_late_positions_on_large_boards_agree_with_minimax(rules):
    rng = random.Random(1)
    board = Board(*rules)
    rows, cols = rules[:2]
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    while len(cells) > 9:  # two by two along a row, shifted by two in the next: never a line
        legal = set(board.legal_moves())
        colour = board.move_count % 2
        fitting = [c for c in cells if c in legal and (c[1] // 2 + c[0]) % 2 == colour]
        move = fitting[0] if fitting else rng.choice(sorted(legal))
        board.play(*move)
        cells.remove(move)
    result, best_moves = outcomes(board)
    solution = solve(board)
    assert (solution.result, solution.best_move in best_moves) == (result, True)


def test_both_gravity_searches_agree_beyond_the_reach_of_minimax():
    rng, scores = random.Random(2), Counter()
    for rules in ONE_WORD_BOARDS * 8:
        board = calm_position(rng, *rules, True, 17)
        score = proved(board)
        assert proved(board, one_word=False) == score, board
        scores[score] += 1
    assert scores.keys() == {-1, 0, 1}


@pytest.mark.parametrize(
    ("moves", "rules", "winner"),
    [
        ("", (5, 6, 4), Stone.BLACK),
        ("", (6, 6, 5), None),
        ("", (4, 6, 4, True), Stone.WHITE),
        ("h8 a1 i8 a15 h9 o1", (15, 15, 5), Stone.BLACK),
        ("a1 h8 a15 i8 o1 h9 o15", (15, 15, 5), Stone.WHITE),
        ("h8 a1 i8 a15 h9 o1 i9", (15, 15, 5), Stone.BLACK),
        ("bh60 a1 bg60 a64 bh59 bl1", (64, 64, 5), Stone.BLACK),
    ],
)
def test_best_moves_play_out_to_the_proved_result(moves, rules, winner):
    board = position(moves, *rules)
    while not board.is_over:
        solution = solve(board, time_limit=60)
        assert solution.winner is winner
        board.play(*solution.best_move)
    assert board.winner is winner


def test_a_table_that_cannot_grow_gives_the_same_result():
    assert proved(Board(5, 6, 4), Control(memory=1_250_000)) == 1
    assert proved(Board(4, 6, 4, True), Control(memory=40_000)) == -1
    assert proved(Board(4, 4, 4, rule="standard"), Control(memory=40_000)) == 0


@pytest.mark.parametrize("rule", ["standard", "renju"])
def test_a_long_chain_of_fours_is_found_under_the_exact_rules(rule):
    board = Board(rule=rule)
    board.play_text(SEVEN_FOURS)
    assert solve(board, time_limit=60).result == "black"


def test_a_finished_game_has_no_move():
    assert solve(position("a1 b1 a2 b2 a3", 3, 3, 3)) == Solution("black", None)
    assert solve(position("a1 b1", 1, 2, 2)) == Solution("draw", None)
    assert solve(position("a1", 65, 65, 1)) == Solution("black", None)


def test_the_result_is_frozen_and_the_board_unchanged():
    board = position("b2 a2", 3, 3, 3)
    solution = solve(board)
    assert board.moves == ((1, 1), (1, 0))
    with pytest.raises(dataclasses.FrozenInstanceError):
        solution.result = "draw"


def test_threads_may_share_a_board():
    board = Board(5, 6, 4)
    with ThreadPoolExecutor(3) as pool:
        assert {solution.result for solution in pool.map(solve, [board] * 3)} == {"black"}


@pytest.mark.parametrize("rules", [(15, 15, 5), (8, 8, 5), (64, 64, 6), (7, 8, 4, True)], ids=str)
def test_no_proof_in_time_is_an_error(rules):
    with pytest.raises(BudgetExceeded, match="time limit"):
        solve(Board(*rules), time_limit=0.1)


def test_limits_of_size_and_memory():
    with pytest.raises(BudgetExceeded, match="at most 64"):
        solve(Board(3, 65, 3))
    with pytest.raises(BudgetExceeded, match="memory"):
        solve(Board(3, 3, 3), memory="1M")
    with pytest.raises(BudgetExceeded, match="deeper"):
        proved(Board(1, 64, 3, True), Control(60, 105_000))


def test_progress_ends_at_one_and_may_stop_the_job():
    shares = []
    solve(Board(3, 3, 3), progress=shares.append)
    assert shares[-1] == 1.0
    assert set(shares[:-1]) <= {0.0}
    with pytest.raises(ZeroDivisionError):
        solve(Board(), progress=lambda share: 1 / share)


@pytest.mark.parametrize(
    "options", [{"time_limit": -1}, {"time_limit": "1"}, {"memory": "lots"}, {"progress": 3}]
)
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        solve(Board(3, 3, 3), **options)


def test_only_a_real_board_is_solved():
    with pytest.raises(TypeError, match="board"):
        solve("h8")
    with pytest.raises(TypeError, match="__init__"):
        solve(Board.__new__(Board))
