"""The linked board against its peers: the recursion, tic-tac-toe, and play with undo."""

import random

import pytest

from gomoku_fast import Board, count
from gomoku_fast._counting.recursive import count_as_the_exercise

TIC_TAC_TOE_GAMES = 255168
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


@pytest.mark.parametrize(
    ("name", "count_games", "target"),
    [
        ("the plain recursion", lambda board: count_as_the_exercise(board, None), 1),
        ("with the last five", lambda board: count(board, method="recursive", threads=1).games, 2),
    ],
)
def test_recursion_on_one_thread(benchmark, compare, pointer_baseline, name, count_games, target):
    ours = benchmark.pedantic(count_games, (Board(4, 3, 3),), rounds=3)
    job = f"{name}, 4x3, 3 in a row"
    theirs = compare(job, "pointer.cpp", lambda: pointer_baseline("count", 4, 3, 3), target=target)
    assert ours == int(theirs) == 151188768


def count_open_spiel(state):
    if state.is_terminal():
        return 1
    return sum(count_open_spiel(state.child(action)) for action in state.legal_actions())


def count_easy_ai(game):
    if game.is_over():
        return 1
    games = 0
    for move in game.possible_moves():
        game.make_move(move)
        game.switch_player()
        games += count_easy_ai(game)
        game.switch_player()
        game.unmake_move(move)
    return games


def count_plain(cells, stone, left):
    games = 0
    for cell in range(9):
        if not cells[cell]:
            cells[cell] = stone
            won = any(cells[a] == cells[b] == cells[c] == stone for a, b, c in LINES)
            games += 1 if won or left == 1 else count_plain(cells, 3 - stone, left - 1)
            cells[cell] = 0
    return games


def test_tic_tac_toe(benchmark, compare):
    game = pytest.importorskip("pyspiel").load_game("tic_tac_toe")
    easy_ai = pytest.importorskip("easyAI.games").TicTacToe([None, None])
    job = "count_games(), 3x3"
    answers = {
        benchmark(lambda: Board(3, 3, 3).count_games()),
        compare(job, "OpenSpiel", lambda: count_open_spiel(game.new_initial_state()), target=1000),
        compare(job, "easyAI", lambda: count_easy_ai(easy_ai)),
        compare(job, "plain Python", lambda: count_plain([0] * 9, 1, 9)),
    }
    assert answers == {TIC_TAC_TOE_GAMES}


def test_play_and_undo(benchmark, compare):
    state = pytest.importorskip("pyspiel").load_game("mnk(m=15,n=15,k=5)").new_initial_state()
    board, rng = Board(), random.Random(1)
    while not board.is_over:
        board.play_random(rng)
    moves, board = board.moves, Board()
    actions = [(number % 2, row * 15 + col) for number, (row, col) in enumerate(moves)]

    def ours():
        for _ in range(100):
            for row, col in moves:
                board.play(row, col)
            won = board.is_over
            for _ in moves:
                board.undo()
        return won, board.move_count

    def theirs():
        for _ in range(100):
            for _, action in actions:
                state.apply_action(action)
            won = state.is_terminal()
            for player, action in reversed(actions):
                state.undo_action(player, action)
        return won, len(state.history())

    job = f"play and undo, {100 * len(moves):,} moves"
    assert benchmark(ours) == compare(job, "OpenSpiel mnk", theirs, target=30) == (True, 0)
