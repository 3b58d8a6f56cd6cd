"""The search player: its proofs, its limits and its manners."""

import dataclasses
import math
import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from gomoku_fast import Board, BudgetExceeded, solve
from gomoku_fast.players import Advice, SearchPlayer, TacticalPlayer
from tests import commands
from tests.models.gomoku import random_position
from tests.players.games import board_after, perfect_result, play_out, result_of


@pytest.mark.parametrize("colour", ["black", "white"])
@pytest.mark.parametrize("limit", [{"nodes": 1}, {"move_time": 1e-9}, {}])
def test_it_never_loses_tic_tac_toe(colour, limit):
    board, player, results = Board(3, 3, 3), SearchPlayer(seed=1, **limit), Counter()

    def try_every_line():
        if board.is_over:
            results[result_of(board)] += 1
            return
        ours = board.turn.value == colour
        for move in [player.choose(board)] if ours else board.legal_moves():
            board.play(*move)
            try_every_line()
            board.undo()

    try_every_line()
    assert set(results) == {colour, "draw"}


@pytest.mark.parametrize("gravity", [False, True])
def test_proofs_and_their_moves_agree_with_minimax(gravity):
    rng, proved = random.Random(gravity), Counter()
    for _ in range(150):
        rules = (rng.randrange(2, 6), rng.randrange(3, 7), rng.randrange(2, 6), gravity)
        board, known = random_position(rng, *rules, empty=rng.randrange(1, 9)), {}
        advice = SearchPlayer(nodes=20_000).advise(board)
        assert advice.proved == perfect_result(board, known), board
        board.play(*advice.move)
        assert advice.proved == perfect_result(board, known), board
        proved[advice.proved] += 1
    assert len(proved) == 3


@pytest.mark.parametrize("rules", [(6, 7, 4, False), (5, 9, 4, False), (4, 5, 4, True)])
def test_proofs_on_a_small_budget_agree_with_the_solver(rules):
    rng, proofs = random.Random(5), 0
    for _ in range(40):
        board = random_position(rng, *rules, empty=rules[0] * rules[1] - rng.randrange(3, 9))
        advice = SearchPlayer(nodes=rng.choice([30, 300, 10_000])).advise(board)
        if advice.proved:
            board.play(*advice.move)
            assert solve(board, memory="100M").result == advice.proved, board
            proofs += 1
    assert proofs >= 10


def first_proved_win(seed):
    """A game on 15x15, up to where the search has a proved win that is not yet a four."""
    board, search, tactical = Board(), SearchPlayer(nodes=5000, seed=seed), TacticalPlayer(seed)
    while not (advice := search.advise(board)).proved:
        board.play(*advice.move)
        board.play(*tactical.choose(board))
    board.play(*advice.move)
    return board, advice.proved


@pytest.mark.parametrize("seed", range(3))
def test_a_proved_win_stands_against_every_reply(seed):
    board, winner = first_proved_win(seed)
    assert winner == "black"
    for reply in board.legal_moves():
        game = board.copy()
        game.play(*reply)
        assert SearchPlayer(nodes=10**6).advise(game).proved == "black", game
    assert play_out(board, SearchPlayer(nodes=10**5), SearchPlayer(nodes=10**5)) == "black"


@pytest.mark.parametrize("in_a_row", [5, 6, 7, 12])
def test_two_open_threes_are_found_for_any_line_length(in_a_row):
    board, run = Board(30, 30, in_a_row), range(1, in_a_row - 2)
    crossing = [(8, 8 + step) for step in run] + [(8 + step, 8) for step in run]
    idle = [(29 - 3 * (number % 2), number * 3 // 2) for number in range(len(crossing))]
    for black, white in zip(crossing, idle, strict=True):
        board.play(*black)
        board.play(*white)
    assert SearchPlayer(nodes=1000).advise(board).proved == "black"
    assert play_out(board, SearchPlayer(nodes=1000), SearchPlayer(nodes=1000)) == "black"


def test_a_loss_is_proved_and_still_resisted():
    advice = SearchPlayer().advise(board_after("g8 a1 h8 a15 i8 o1 j8"))
    assert advice in (Advice((7, 5), "black"), Advice((7, 10), "black"))
    with pytest.raises(dataclasses.FrozenInstanceError):
        advice.proved = None


def test_an_open_game_is_not_called_proved():
    for board in (Board(), board_after("h8 h9"), Board(6, 7, 4, True), Board(100, 100, 3)):
        assert SearchPlayer(nodes=3000).advise(board).proved is None


def test_a_board_without_room_for_a_line_is_a_proved_draw():
    assert SearchPlayer().advise(Board(15, 15, 16)).proved == "draw"


def test_nodes_make_the_move_depend_on_the_board_alone():
    board, used = board_after("h8 i9 g9 i7"), SearchPlayer(nodes=5000, move_time=1e-9)
    used.choose(board_after("h8 i9"))
    assert used.choose(board) == used.advise(board).move == SearchPlayer(nodes=5000).choose(board)


def test_one_timed_player_serves_several_threads_and_boards():
    player = SearchPlayer(move_time=0.01)
    boards = [board_after("c1 d1", side, 7, 4 + side % 2, side > 8) for side in range(5, 13)] * 2
    with ThreadPoolExecutor(4) as pool:
        moves = list(pool.map(player.choose, boards))
    assert all(move in board.legal_moves() for move, board in zip(moves, boards, strict=True))
    assert pickle.loads(pickle.dumps(player)).choose(boards[0]) in boards[0].legal_moves()


def test_endless_limits_are_accepted():
    for limit in ({"move_time": math.inf}, {"nodes": 10**30}):
        assert SearchPlayer(**limit).advise(Board(3, 4, 3)).proved == "black"


@pytest.mark.parametrize(
    "option",
    [
        *({"move_time": bad} for bad in (0, -1, math.nan, "1", None)),
        *({"nodes": bad} for bad in (0, 1.5, True)),
        *({"memory": "lots"}, {"seed": "x"}),
    ],
)
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        SearchPlayer(**option)


def test_too_small_a_memory_budget_is_refused():
    with pytest.raises(BudgetExceeded, match="memory budget of 1M"):
        SearchPlayer(memory="1M")


def test_ctrl_c_ends_a_search():
    script = """
from gomoku_fast import Board
from gomoku_fast.players import SearchPlayer
board = Board()
board.play_text("a1 o15")
try:
    SearchPlayer(move_time=1000).choose(board)
except KeyboardInterrupt:
    raise SystemExit(130)
"""
    assert commands.interrupt_script(script)[0] == 130
