"""Every engine takes set-up stones with either side to move, and agrees with the naive model."""

import json
import math
import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import pytest

import gomoku_fast as g
from gomoku_fast.players import SearchPlayer, make_player
from tests.commands import run
from tests.models.gomoku import Model, random_set_up

SEEDS = pytest.mark.parametrize("seed", range(16))
OUTCOMES = {"black": "black_wins", "white": "white_wins", "draw": "draws"}


def set_up(seed):
    rng = random.Random(seed)
    return random_set_up(rng, rng.randint(3, 4), 4, 3, gravity=seed % 2 == 1, empty=6)


def endings(result):
    rows = [(row, *outcome) for row in result.by_length for outcome in OUTCOMES.items()]
    return +Counter({(row.length, name): getattr(row, field) for row, name, field in rows})


def perfect_result(model):
    results = set()
    for move in model.legal_moves():
        model.play(*move)
        results.add(perfect_result(model))
        model.undo()
    best = [result for result in (model.turn, "draw", *results) if result in results]
    return best[0] if best else model.winner or "draw"


@SEEDS
def test_counts_estimates_and_random_play(seed):
    board = set_up(seed)
    expected, position = Model.of(board).count(), board.position
    for method in ("recursive", "gravity" if board.gravity else "sweep"):
        assert endings(g.count(position, method=method)) == expected
    assert endings(g.simulate(position, 5000, seed=1)).keys() == expected.keys()
    assert endings(g.simulate(position, 3, black="tactical", seed=1)).keys() <= expected.keys()
    estimate = g.estimate(position, runs=4, seed=1).log10_games
    assert estimate == pytest.approx(math.log10(expected.total()), abs=0.1)
    if not board.gravity:
        assert endings(g.chances(position)).keys() == expected.keys()
        assert endings(g.chances(position)).total() == 1


@SEEDS
def test_the_solver_and_the_players(seed):
    board = set_up(seed)
    expected = perfect_result(Model.of(board))
    assert g.solve(board.position).result == expected
    assert SearchPlayer(nodes=100_000).advise(board.position).proved == expected
    for name in ("random", "tactical"):
        assert make_player(name, seed=seed).choose(board.position) in board.legal_moves()


@SEEDS
def test_a_saved_game_keeps_its_start(seed, tmp_path):
    board = set_up(seed)
    board.play_random(random.Random(seed))
    g.save(board, tmp_path / "game.sgf")
    again = g.load(tmp_path / "game.sgf")
    assert (again.start, again.moves) == (board.start, board.moves)
    assert "XV[2]" in (tmp_path / "game.sgf").read_text()


def test_checkpoints_and_executors_tell_the_turns_apart(tmp_path):
    black = g.Position.parse("x.../.x../..../o...", in_a_row=3, turn="black")
    white = replace(black, turn=g.Stone.WHITE)
    assert g.count(black, checkpoint=tmp_path) == g.count(black) != g.count(white)
    with (
        ProcessPoolExecutor(1) as pool,
        pytest.warns(g.CheckpointWarning, match="another position"),
    ):
        assert g.count(white, checkpoint=tmp_path, executor=pool) == g.count(white)


@pytest.mark.parametrize(
    ("flags", "position"),
    [
        (
            "--board tic-tac-toe --moves b2a1c3 --ply 2",
            ".../.x./o.. 3x3, 3 in a row, black to move",
        ),
        ("--board 1x2 --turn white --moves a1", "o. 1x2, 5 in a row, black to move"),
        (
            "--position ZZ./... --turn White -k 3 --moves c1",
            "xx./..o 2x3, 3 in a row, black to move",
        ),
        (
            "--board connect-four",
            "......./" * 5 + "....... 6x7, 4 in a row, gravity, black to move",
        ),
    ],
)
def test_the_flags(flags, position):
    shown = json.loads(run("gomoku", "show", "--json", *flags.split()).stdout)
    assert (shown["position"], shown["rule"]) == (position, "freestyle")
    assert position.endswith(f"{shown['turn']} to move")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--board chess", "'chess' is not a board"),
        ("--board connect-four -k 5", "has 4 in a row, but you asked for 5"),
        ("--position x.. -m 2", "has 1 row, but you asked for 2"),
        ("--position x.. --load game.sgf", "--position or --load"),
        ("--moves h8 --ply 2", "only 1 move"),
    ],
)
def test_flags_that_disagree(flags, cause):
    done = run("gomoku", "show", *flags.split())
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
