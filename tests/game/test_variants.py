"""Standard Gomoku, caro and renju, in every part of the library.

The two data files are our own. A naive model made them, and Rapfi agreed on the renju points.
"""

import math
import random
from pathlib import Path

import pytest

import gomoku_fast as g
from gomoku_fast._game.notation import cell_name
from gomoku_fast.players import STRENGTHS, SearchPlayer, make_player
from tests.counting.test_known import read_rows
from tests.game.test_rules import assert_same
from tests.models.gomoku import Model, random_set_up
from tests.test_set_up_positions import endings, perfect_result

# Both files are ours, from naive models. The engine Rapfi agreed on every forbidden point.
RENJU = read_rows(Path(__file__).with_name("renju.jsonl"))
COUNTS = read_rows(Path(__file__).with_name("variant-counts.jsonl"))
RULES = pytest.mark.parametrize("rule", ["standard", "caro", "free-caro", "renju"])


def renju(moves):
    board = g.Board(rule="renju")
    board.play_text(moves)
    return board


def endgame(rule, seed):
    rng = random.Random(seed)
    if rule == "renju":
        return random_set_up(rng, 5, 7, 5, empty=5, rule=rule)
    return random_set_up(rng, 3, 5, rng.randint(2, 3), seed % 3 == 0, empty=5, rule=rule)


def test_every_forbidden_point_and_its_reason():
    for row in RENJU:
        board = renju(row["moves"])
        found = {cell_name(*move): board._foul_at(*move) for move in board.forbidden_moves()}
        assert found == row["forbidden"], row["moves"]
        assert not found.keys() & set(row["false_threes"])


@pytest.mark.parametrize("row", COUNTS, ids=lambda row: "-".join(map(str, list(row.values())[:5])))
def test_known_counts(row):
    board = g.Board(*map(row.get, ("rows", "cols", "in_a_row", "gravity")), rule=row["rule"])
    board.play_text(row.get("moves", ""))
    for method in ("auto", "recursive") if int(row["games"]) < 10**7 else ("auto",):
        counted = g.count(board, method=method)
        outcomes = ("games", "black_wins", "white_wins", "draws")
        assert [str(getattr(counted, name)) for name in outcomes] == [row[n] for n in outcomes]


@RULES
@pytest.mark.parametrize("seed", range(8))
def test_random_play_against_the_model(rule, seed):
    rng = random.Random(seed)
    rules = (8, 8, 5) if rule == "renju" else (5, 7, rng.randint(3, 4), seed % 4 == 0)
    board, model = g.Board(*rules, rule=rule), Model(*rules, rule=rule)
    for _ in range(70):
        model.play(*board.play_random(rng))
        assert (board.winner and board.winner.value) == model.winner
        if board.is_over:
            assert board.undo() == model.undo()
    assert_same(board, model)


@RULES
@pytest.mark.parametrize("seed", range(12))
def test_endgames_against_the_model(rule, seed):
    board = endgame(rule, seed)
    expected, result = Model.of(board).count(), perfect_result(Model.of(board))
    for method in ("recursive", "positions"):
        assert endings(g.count(board, method=method)) == expected
    assert endings(g.simulate(board, 3000, seed=1)).keys() == expected.keys()
    estimate = g.estimate(board, runs=2, seed=1).log10_games
    assert estimate == pytest.approx(math.log10(expected.total()), abs=0.1)
    solution = g.solve(board)
    assert solution.result == SearchPlayer(move_time=60).advise(board).proved == result
    board.play(*solution.best_move)
    assert perfect_result(Model.of(board)) == result


@pytest.mark.parametrize(
    ("row", "winning_rules"),
    [
        (".xx.xxo.", {"freestyle", "standard", "caro", "free-caro"}),
        ("oxx.xxo.", {"freestyle", "standard"}),
        (".xx.xxx.", {"freestyle", "free-caro"}),
        ("oxx.xxxo", {"freestyle", "free-caro"}),
    ],
)
def test_which_lines_win(row, winning_rules):
    """As in the source of Piskvork, where only a line of exactly five can be closed."""
    for rule in ("freestyle", "standard", "caro", "free-caro"):
        board = g.Board.from_position(g.Position.parse(row, in_a_row=5, rule=rule, turn="black"))
        board.play(0, 3)
        assert bool(board.winner) == (rule in winning_rules) == bool(Model.of(board).winner)


def test_a_forbidden_move_is_legal_and_loses():
    board = renju("g8 a1 i8 a3 h7 a5 h9 a7")
    assert board.forbidden_moves() == [(7, 7)]
    assert (7, 7) in board.legal_moves()
    assert g.simulate(board, 3000, seed=1).by_length[9].white_wins > 0
    board.play(7, 7)
    assert (board.winner, board.winning_cells, board.forbidden_moves()) == (g.Stone.WHITE, (), [])
    assert g.count(board).by_length == (g.LengthCount(9, 0, 1, 0),)


@pytest.mark.parametrize("name", ["tactical", *STRENGTHS])
def test_no_player_takes_a_forbidden_point(name):
    for row in RENJU[:: len(RENJU) // 40]:
        board = renju(row["moves"])
        assert make_player(name, seed=1, nodes=300).choose(board) not in board.forbidden_moves()


def test_white_wins_by_a_four_that_black_may_not_block():
    board = renju("g8 e5 i8 f6 h7 i9 h9 o15 d4")  # g7 makes a four that only h8 can block
    assert g.solve(board).result == "white"
    assert SearchPlayer(nodes=2000).choose(board) == (6, 6)


@RULES
def test_the_search_beats_the_tactical_player_under_each_rule(rule):
    played = g.simulate(g.Board(rule=rule), 6, black="tactical", white="search", seed=1, nodes=3000)
    assert played.white_wins >= 5


@pytest.mark.parametrize(
    ("rule", "diagram", "move"),
    [
        ("standard", "xxx.xx..../........../xxxx.o..oo/..ooo...../.o..o.....", (2, 4)),
        ("caro", "oxxxx.o.../........../..xxxx..../........../o.o.o.o.o.", None),
    ],
)
def test_the_players_know_which_lines_win(rule, diagram, move):
    board = g.Board.from_position(g.Position.parse(diagram, rule=rule, turn="black"))
    chosen = make_player("tactical", seed=1).choose(board)
    board.play(*chosen)
    assert board.winner is g.Stone.BLACK
    assert move in (None, chosen)


def test_one_block_stops_an_open_four_under_caro():
    position = g.Position.parse("x.oooo..../........../.x...x...x", rule="caro", turn="black")
    assert make_player("tactical", seed=1).choose(position) == (2, 6)


def test_engines_that_need_freestyle_refuse():
    for method, gravity in (("sweep", False), ("gravity", True)):
        with pytest.raises(ValueError, match="needs the freestyle rule"):
            g.count(g.Board(4, 4, 3, gravity, rule="standard"), method=method)
    with pytest.raises(g.BudgetExceeded, match="found no win"):
        g.solve(g.Board(6, 6, 7, rule="standard"))
    assert SearchPlayer(nodes=500).advise(g.Board(rule="caro")).proved is None


@pytest.mark.parametrize("rules", [(15, 15, 4), (15, 15, 5, True)])
def test_renju_has_five_in_a_row_and_no_gravity(rules):
    with pytest.raises(ValueError, match="renju is played with"):
        g.Board(*rules, rule="renju")
