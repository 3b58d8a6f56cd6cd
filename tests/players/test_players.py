"""What holds for every player, and for those that do not search."""

import copy
import pickle
import random
from collections import Counter

import pytest

from gomoku_fast import Board, IllegalMove, simulate
from gomoku_fast.players import STRENGTHS, Player, RandomPlayer, TacticalPlayer, make_player
from tests.models.gomoku import random_position
from tests.players.games import board_after, play_out, winning_moves

THINKERS = ["tactical", "search", *STRENGTHS]
NAMES = ["random", *THINKERS]
ODD_RULES = [
    *((1, 1, 1), (1, 1, 5), (1, 9, 3), (9, 1, 3), (2, 2, 2), (4, 4, 1), (3, 5, 10**30)),
    *((2, 64, 64), (64, 2, 7), (2, 65, 4), (70, 2, 66), (7, 9, 6), (8, 8, 8)),
]


def quick(name, seed=1):
    return make_player(name, seed=seed, nodes=50)


@pytest.mark.parametrize("name", NAMES)
def test_a_player_leaves_the_board_alone(name):
    board = board_after("h8 i9 h9")
    player = quick(name)
    assert isinstance(player, Player)
    assert player.choose(board) in board.legal_moves()
    assert board.moves == ((7, 7), (8, 8), (8, 7))


@pytest.mark.parametrize("name", NAMES)
def test_a_finished_game_or_no_board_is_refused(name):
    with pytest.raises(IllegalMove, match="the game is over"):
        quick(name).choose(board_after("a1", 3, 3, 1))
    with pytest.raises(TypeError, match="board must be a Board"):
        quick(name).choose("h8")
    with pytest.raises(TypeError, match="never set up"):
        quick(name).choose(Board.__new__(Board))


@pytest.mark.parametrize("name", NAMES)
def test_a_seed_repeats_the_game_and_others_vary_it(name):
    def opening(seed):
        board, player = board_after("h8"), quick(name, seed)
        while board.move_count < 8:
            board.play(*player.choose(board))
        return board.moves

    assert opening(0) == opening(0)
    assert len({opening(seed) for seed in range(5)}) > 1


@pytest.mark.parametrize("name", NAMES)
def test_a_player_can_be_copied_and_pickled(name):
    board, player = board_after("h8 i9"), quick(name)
    twins = [copy.deepcopy(player), pickle.loads(pickle.dumps(player))]
    assert {twin.choose(board) for twin in twins} == {player.choose(board)}


@pytest.mark.parametrize("name", ["random", "beginner", "tactical", "search"])
@pytest.mark.parametrize("gravity", [False, True])
def test_games_on_odd_boards_are_played_to_the_end(name, gravity):
    for rules in ODD_RULES:
        board = Board(*rules, gravity)
        play_out(board, quick(name), RandomPlayer(1))
        assert board.is_over


@pytest.mark.parametrize("name", THINKERS)
def test_no_win_in_one_and_no_needed_block_is_missed(name):
    rng, seen = random.Random(3), Counter()
    player = make_player(name, nodes=1)
    for _ in range(100):
        rows, cols = rng.choice([(5, 6), (6, 5), (7, 8), (2, 65), (65, 2)])
        rules = (rows, cols, rng.randrange(3, 8), rng.random() < 0.4)
        board = random_position(rng, *rules, empty=rng.randrange(2, rows * cols))
        wins, move = winning_moves(board), player.choose(board)
        if wins:
            assert move in wins, board
            seen["wins"] += 1
            continue
        board.play(*move)
        for danger in winning_moves(board):  # excusable only if the move was a block too
            below = board.gravity and danger == (move[0] + 1, move[1])
            if not below:
                board.undo()
                board.play(*danger)
                assert winning_moves(board), board
                seen["forks"] += 1
                break
    assert seen["wins"] > 20
    assert seen["forks"]


@pytest.mark.parametrize("name", THINKERS)
def test_a_line_far_from_the_last_move_is_seen_on_a_large_board(name):
    board = board_after("a1 gr200 b1 gr198 d1 gr196 e1", 200, 200)
    assert quick(name).choose(board) == (0, 2)
    board.play_text("gr194")
    assert quick(name).choose(board) == (0, 2)


def test_random_is_uniform():
    player = RandomPlayer(0)
    for board in (board_after("a1 b2", 3, 3, 3), board_after("a a", 2, 5, 4, True)):
        legal = board.legal_moves()
        drawn = Counter(player.choose(board) for _ in range(1000 * len(legal)))
        assert sorted(drawn) == legal
        assert all(880 < times < 1120 for times in drawn.values())


def test_tactical_blocks_an_open_three_and_makes_an_open_four():
    assert TacticalPlayer(0).choose(board_after("g8 a1 h8 a15 i8")) in [(7, 5), (7, 9)]
    assert TacticalPlayer(0).choose(board_after("g8 a1 h8 a15 i8 o1")) in [(7, 5), (7, 9)]


def test_tactical_does_not_lift_the_opponent_to_a_win():
    board = board_after("a b c a g b g c", 6, 7, 4, True)
    assert all(TacticalPlayer(seed).choose(board) != (0, 3) for seed in range(20))


@pytest.mark.match
def test_tactical_beats_random():
    wins = 0
    for seed in range(100):
        wins += play_out(Board(), TacticalPlayer(seed), RandomPlayer(seed)) == "black"
        wins += play_out(Board(), RandomPlayer(seed), TacticalPlayer(seed)) == "white"
    assert wins >= 198


@pytest.mark.parametrize(("weaker", "stronger"), [("beginner", "casual"), ("casual", "club")])
@pytest.mark.match
def test_the_strengths_are_in_order(weaker, stronger):
    wins = 0
    for seed in range(4):
        weak, strong = make_player(weaker, seed=seed), make_player(stronger, seed=seed)
        wins += play_out(Board(), strong, weak) == "black"
        wins += play_out(Board(), weak, strong) == "white"
    assert wins >= 6


@pytest.mark.match
@pytest.mark.parametrize("board", [Board(), Board(6, 7, 4, True)], ids=repr)
@pytest.mark.parametrize(
    "name", ["beginner", *(pytest.param(n, marks=pytest.mark.slow) for n in STRENGTHS[1:])]
)
def test_a_level_plays_many_different_games(name, board):
    games = simulate(board, 200, black=name, white=name, seed=1, nodes=1000, keep=True)
    assert len({(frozenset(moves[::2]), frozenset(moves[1::2])) for moves in games.moves}) >= 180


@pytest.mark.parametrize("name", ["beginner", "casual"])
def test_the_same_moves_do_not_meet_the_same_answers(name):
    level, games = make_player(name), set()
    for _ in range(12):
        play_out(board := Board(), TacticalPlayer(1), level)
        games.add(board.moves)
    assert len(games) > 3


@pytest.mark.parametrize("name", ["human", "", None, ["random"]])
def test_an_unknown_name_lists_the_players(name):
    with pytest.raises(ValueError, match="choose from random, tactical, search, beginner"):
        make_player(name)


@pytest.mark.parametrize("seed", range(4))
def test_tactical_stops_an_open_two_on_the_bottom_row(seed):
    board = Board(6, 7, 4, gravity=True)
    board.play_text("d d e")
    assert TacticalPlayer(seed).choose(board) in [(0, 2), (0, 5)]
