"""`solve_moves` and `best_line`: every move's result, and the lengths under gravity."""

import json
import random
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from gomoku_fast import Board, BudgetExceeded, Position, SolvedMoves, best_line, solve, solve_moves
from gomoku_fast._runtime.control import Control
from gomoku_fast._solving.provers import proof_table, wins_in_time
from tests.players.games import board_after, result_of
from tests.solving.positions import calm_position

CONNECT_FOUR = (6, 7, 4, True)
KNOWN = Path(__file__).with_name("connect-four-moves.jsonl").read_text().splitlines()


def endings(board):
    """Each move's (result, stones at the end), by playing out every game on the board itself."""

    def preference(ending):
        sign = {board.turn.value: 1, "draw": 0}.get(ending[0], -1)
        return sign, -sign * ending[1]

    def after(move):
        board.play(*move)
        ending = (result_of(board), board.stone_count) if board.is_over else best(board.position)
        board.undo()
        return ending

    @cache
    def best(_position):
        return max(map(after, board.legal_moves()), key=preference)

    return {move: after(move) for move in board.legal_moves()}, best(board.position)


def late_position(rng, empty, *size, **rules):
    """A game of moves that avoid an ending, with about so many cells left."""
    board = Board(*size, **rules)
    for _ in range(50 * board.empty_count):
        if board.empty_count > empty:
            board.play_random(rng)
            if board.is_over:
                board.undo()
    return board if board.empty_count <= empty else late_position(rng, empty, *size, **rules)


@pytest.mark.parametrize(
    ("size", "rule"),
    [
        *(((4, 5, 4), "freestyle"), ((3, 4, 3), "freestyle"), ((5, 6, 5), "freestyle")),
        *(((2, 9, 3), "freestyle"), ((3, 7, 4), "freestyle"), ((2, 23, 4), "freestyle")),
        *(((4, 5, 3), "standard"), ((4, 5, 3), "caro")),
    ],
    ids=str,
)
def test_results_and_lengths_under_gravity_agree_with_minimax(size, rule):
    rng, results = random.Random(1), Counter()
    for _ in range(12):
        board = late_position(rng, rng.randint(5, 9), *size, gravity=True, rule=rule)
        (expected, best), solved = endings(board), solve_moves(board)
        assert {each.move: (each.result, each.length) for each in solved.moves} == expected, board
        assert (solved.result, expected[solved.best_move]) == (best[0], best), board
        for move in best_line(board):
            board.play(*move)
        assert (result_of(board), board.stone_count) == best, board
        results.update(result for result, _ in expected.values())
    assert len(results) > 1


@pytest.mark.parametrize(
    "rules", [(2, 10, 4), (3, 8, 4), (2, 8, 3), (4, 6, 5), (1, 20, 3)], ids=str
)
def test_both_searches_give_the_same_lengths_on_low_boards(rules):
    rng, answers = random.Random(4), Counter()
    one_word, general = (proof_table(Control(), Board(*rules, True), w) for w in (True, False))
    for _ in range(40):
        board = calm_position(rng, *rules, True, rng.randint(9, 14))
        for moves in range(1, board.empty_count + 1):
            question = board, moves % 2 == 1, moves
            wins = [*wins_in_time(one_word, *question)][-1][0]
            assert wins == [*wins_in_time(general, *question)][-1][0], (board, moves)
            answers[wins] += 1
    assert answers[False]


@pytest.mark.parametrize("line", KNOWN, ids=lambda line: json.loads(line)["moves"])
def test_known_lengths_of_connect_four(line):
    known = json.loads(line)
    solved = solve_moves(board_after(" ".join(known["moves"]), *CONNECT_FOUR), memory="1G")
    found = {"abcdefg"[each.move[1]]: [each.result, each.length] for each in solved.moves}
    assert found == known["columns"]


@pytest.mark.parametrize("rule", ["freestyle", "standard"])
@pytest.mark.parametrize("moves", ["b2", "a1", "b2 b1", "a1 c3"])
def test_without_gravity_there_are_results_but_no_lengths(moves, rule):
    board = Board(3, 3, 3, rule=rule)
    board.play_text(moves)
    expected, (result, _) = endings(board)
    solved = solve_moves(board)
    assert [(each.move, each.result, each.length) for each in solved.moves] == [
        (move, expected[move][0], None) for move in board.legal_moves()
    ]
    assert solved.result == expected[solved.best_move][0] == result


def test_a_length_counts_the_set_up_stones():
    position = Position.parse("..../oo../xx..", in_a_row=3, gravity=True)
    solved = solve_moves(position)
    assert (solved.best_move, solved.moves[0].length) == ((0, 2), 5)


def test_a_winning_line_on_the_full_board_wins():
    board = board_after("h8 a1 i8 a15 h9 o1")
    for move in best_line(board, time_limit=60):
        board.play(*move)
    assert result_of(board) == "black"


def test_a_lost_side_still_blocks():
    board = Board(rule="standard")
    board.play_text("a1 h8 b1 i8 c1 j8 m3 k8")
    assert solve(board).best_move in [(7, 6), (7, 11)]


def test_a_finished_game_has_no_moves():
    board = board_after("a1", 65, 65, 1)
    assert (solve_moves(board), best_line(board)) == (SolvedMoves("black", None, ()), ())


@pytest.mark.parametrize("job", [solve_moves, best_line])
def test_budgets_hold(job):
    with pytest.raises(BudgetExceeded, match="time limit"):
        job(Board(*CONNECT_FOUR), time_limit=0.05)
    with pytest.raises(BudgetExceeded, match="memory"):
        job(Board(3, 3, 3), memory="1M")
    with pytest.raises(ZeroDivisionError):
        job(Board(), progress=lambda share: 1 / share)
