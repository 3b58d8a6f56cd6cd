"""The library's `analyse`, and the suggestions behind `hint`."""

import random

import pytest

from gomoku_fast import Analysis, Board, BudgetExceeded, Position, analyse, solve
from gomoku_fast.players._adviser import Adviser, Allowance
from gomoku_fast.players._hints import find_hint
from gomoku_fast.players._thinker import Thinker
from tests.players.games import board_after
from tests.solving.positions import calm_position

BEGINNERS_LOSS = "a1 h8 c3 i9 e1 j10 a5 g7 k11 f6"  # move 7 overlooks an open three


def result_after(board, *moves):
    game = board.copy()
    for move in moves:
        game.play(*move)
    return solve(game).result


@pytest.mark.parametrize(
    ("size", "rule"),
    [((3, 3, 3), "freestyle"), ((4, 4, 4, True), "freestyle"), ((3, 4, 3, True), "standard")],
    ids=str,
)
def test_on_a_small_board_exactly_the_moves_that_change_the_result_are_mistakes(size, rule):
    rng, mistakes = random.Random(1), 0
    for _ in range(5):
        game, board = Board(*size, rule=rule), Board(*size, rule=rule)
        while not game.is_over:
            game.play_random(rng)
        for each in analyse(game, nodes=100_000).moves:
            assert each.proved_before == result_after(board) == result_after(board, each.best_move)
            assert each.proved_after == result_after(board, each.move)
            assert each.mistake == (each.proved_before != each.proved_after)
            board.play(*each.move)
            mistakes += each.mistake
        assert board.moves == game.moves
    assert mistakes


@pytest.mark.parametrize("rule", ["freestyle", "standard", "caro", "renju"])
def test_a_beginner_learns_which_move_lost(rule):
    board = Board(rule=rule)
    board.play_text(BEGINNERS_LOSS)
    moves = analyse(board, nodes=20_000).moves
    [mistake] = [each for each in moves if each.mistake]
    assert moves.index(mistake) in (4, 6)
    assert (mistake.proved_before, mistake.proved_after) == (None, "white")
    assert mistake.best_move != mistake.move
    assert moves[0].proved_after is None


def test_a_missed_win_is_a_mistake_even_if_nothing_is_proved_after_it():
    last = analyse(board_after("h8 a1 i8 a15 j8 g8 k8 o1 a8 l8"), nodes=2000).moves[-2]
    assert (last.mistake, last.best_move, last.proved_before) == (True, (7, 11), "black")


def test_a_forbidden_move_is_a_mistake():
    board = Board(rule="renju")
    board.play_text("h8 a1 i8 a15 j9 o1 j10 o15 j8")
    last = analyse(board, nodes=300).moves[-1]
    assert (last.mistake, last.proved_after) == (True, "white")


def test_a_board_beyond_the_solver_still_shows_the_missed_block():
    moves = analyse(board_after("a1 z9 b1 z20 c1 z30 d1 z40 e1", 70, 70), nodes=50).moves
    assert (moves[7].mistake, moves[7].best_move) == (True, (0, 4))


def test_a_set_up_start_with_white_to_move():
    board = Board.from_position(Position.parse(".../.x./...", in_a_row=3))
    assert analyse(board) == analyse(board.position) == Analysis(())
    board.play_text("b1")
    [move] = analyse(board).moves
    assert (move.proved_before, move.proved_after, move.mistake) == ("draw", "black", True)


def test_progress_rises_to_one_and_budgets_hold():
    board, shares = board_after(BEGINNERS_LOSS), []
    analyse(board, nodes=100, progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[-1], len(set(shares)) > 5, board.move_count) == (1.0, True, 10)
    with pytest.raises(BudgetExceeded, match="time limit"):
        analyse(board_after("h8 h9"), move_time=1000, time_limit=0.05)
    with pytest.raises(BudgetExceeded, match="time limit"):
        analyse(board_after("d", 7, 8, 4, True), nodes=10**12, time_limit=0.05)
    with pytest.raises(BudgetExceeded, match="memory"):
        analyse(board, memory="1M")


@pytest.mark.parametrize("option", [{"move_time": 0}, {"nodes": 0}, {"progress": 3}])
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        analyse(Board(), **option)


@pytest.mark.parametrize("rules", [(4, 4, 3, False), (5, 5, 4, False), (5, 6, 4, True)], ids=str)
@pytest.mark.parametrize("nodes", [20, 100_000])
def test_what_a_hint_calls_proved_is_true(rules, nodes):
    rng = random.Random(3)
    for _ in range(6):
        board = calm_position(rng, *rules, rules[0] * rules[1] - rng.randrange(4, 8))
        hint = find_hint(Adviser(board, Thinker(0)), board, Allowance(1, nodes))
        assert hint.proved or nodes == 20
        assert hint.proved in (None, result_after(board)), board
        assert hint.proved in (None, result_after(board, hint.suggestions[0].line[0])), board
        for line, proved, *_ in hint.suggestions:
            assert proved in (None, result_after(board, line[0])), board
            result_after(board, *line)  # the line can be played
