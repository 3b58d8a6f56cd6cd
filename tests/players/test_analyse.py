"""The library's `analyse`."""

import random

import pytest

from gomoku_fast import Analysis, Board, BudgetExceeded, Position, analyse, solve
from tests.players.games import board_after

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
            assert each.mistake <= (each.score < each.best_score)
            board.play(*each.move)
            assert bool(each.refutation) == ((each.mistake or each.doubtful) and not board.is_over)
            assert result_after(board, *each.refutation) == each.proved_after
            mistakes += each.mistake
        assert board.moves == game.moves
    assert mistakes


@pytest.mark.parametrize("rule", ["freestyle", "standard", "caro", "renju"])
def test_a_beginner_learns_which_move_lost(rule):
    board = Board(rule=rule)
    board.play_text(BEGINNERS_LOSS)
    moves = analyse(board, nodes=20_000).moves
    losing = next(each for each in moves if each.proved_after)
    assert moves.index(losing) in (4, 6)
    assert (losing.proved_before, losing.proved_after) == (None, "white")
    assert (losing.mistake, losing.doubtful) == (False, True)
    assert losing.best_move != losing.move
    assert losing.score < losing.best_score
    assert losing.refutation


def test_a_missed_win_is_only_doubtful_if_nothing_is_proved_after_it():
    last = analyse(board_after("h8 a1 i8 a15 j8 g8 k8 o1 a8 l8"), nodes=2000).moves[-2]
    assert (last.proved_before, last.proved_after, last.best_move) == ("black", None, (7, 11))
    assert (last.mistake, last.doubtful) == (False, True)


def test_a_large_drop_in_score_is_a_guess():
    first, second = analyse(board_after("a1 h8"), nodes=5000).moves
    assert (first.doubtful, first.mistake, first.proved_after) == (True, False, None)
    assert first.score < 0 < first.best_score
    assert (second.doubtful, second.refutation) == (False, ())


def test_a_move_that_loses_much_sooner_is_doubtful():
    start = Board.from_position(board_after("d f e d d d d e e b f b", 6, 7, 4, True).position)
    start.play_text("c")
    hasty = analyse(start, nodes=10**6).moves[-1]
    assert (hasty.proved_before, hasty.proved_after) == ("white", "white")
    assert (hasty.mistake, hasty.doubtful) == (False, True)
    assert (hasty.best_move, hasty.refutation) == ((0, 0), ((1, 2),))


def test_a_forbidden_move_is_marked():
    board = Board(rule="renju")
    board.play_text("h8 a1 i8 a15 j9 o1 j10 o15 j8")
    last = analyse(board, nodes=300).moves[-1]
    assert (last.mistake or last.doubtful, last.proved_after) == (True, "white")


def test_a_board_beyond_the_solver_still_shows_the_missed_block():
    moves = analyse(board_after("a1 z9 b1 z20 c1 z30 d1 z40 e1", 70, 70), nodes=50).moves
    assert (moves[7].doubtful, moves[7].best_move) == (True, (0, 4))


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
