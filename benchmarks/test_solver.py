"""The solver against other solvers, and on the boards with known values."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from gomoku_fast import Board, Engine, solve, solve_moves

KNOWN = Path(__file__).parents[1] / "tests/solving/connect-four-moves.jsonl"
GAMES = [json.loads(line)["moves"] for line in KNOWN.read_text().splitlines()]
QUIET_WINS = ["h8 i9 h7 h9 g9 g8", "h8 i10 h7 g9", "h8 i10 h7 h9", "h8 h9 i9 j10 i7 g8"]
LENGTHS = "Connect Four: each move's length, 30 positions"


def our_scores():
    """For each game, the score of each open column as Connect Four's solvers give it."""
    found = []
    for game in GAMES:
        board = Board(6, 7, 4, gravity=True)
        board.play_text(game)
        signs = {board.turn.value: 1, "draw": 0, board.turn.opponent.value: -1}
        moves = solve_moves(board).moves
        found.append({m.move[1]: signs[m.result] * ((44 - m.length) // 2) for m in moves})
    return found


def test_lengths_against_bitbully(benchmark, compare):
    bitbully = pytest.importorskip("bitbully")
    agent = bitbully.BitBully(opening_book=None)
    boards = [bitbully.Board([int(column) - 1 for column in game]) for game in GAMES]

    def its_scores():
        agent.reset_transposition_table()
        return [agent.score_all_moves(board) for board in boards]

    ours = benchmark.pedantic(our_scores, rounds=2)
    assert ours == compare(LENGTHS, "BitBully", its_scores, target=1)


@pytest.mark.skipif(not shutil.which("c4solver"), reason="Pascal Pons's c4solver is not installed")
def test_lengths_against_pons(benchmark, compare):
    def its_scores():
        lines = subprocess.check_output(["c4solver", "-a"], input="\n".join(GAMES), text=True)
        rows = (map(int, line.split()[1:]) for line in lines.splitlines())
        return [{col: score for col, score in enumerate(row) if score != -1000} for row in rows]

    ours = benchmark.pedantic(our_scores, rounds=2)
    assert ours == compare(LENGTHS, "Pons's solver", its_scores, target=1)


def test_against_open_spiel(benchmark, compare):
    game = pytest.importorskip("pyspiel").load_game("mnk", {"m": 4, "n": 4, "k": 3})
    minimax = pytest.importorskip("open_spiel.python.algorithms.minimax")
    ours = benchmark(lambda: solve(Board(4, 4, 3)))
    value, _ = compare(
        "solve, 4x4, 3 in a row",
        "OpenSpiel alpha-beta",
        lambda: minimax.alpha_beta_search(game),
        target=1000,
    )
    assert (ours.result, value) == ("black", 1)


@pytest.mark.parametrize(
    ("rules", "result", "seconds"),
    [
        ((5, 5, 4), "draw", 30),
        ((5, 6, 4), "black", 60),
        ((6, 6, 5), "draw", 60),
        ((7, 7, 5), "draw", 2.5),
        ((4, 6, 4, True), "white", 60),
        ((5, 6, 4, True), "draw", 60),
        ((6, 7, 4, True), "black", 60),
    ],
    ids=str,
)
def test_known_value(benchmark, rules, result, seconds):
    solution = benchmark.pedantic(lambda: solve(Board(*rules), memory="2G"), rounds=1)
    assert solution.result == result
    assert benchmark.stats.stats.min < seconds


def test_a_small_solve_on_a_lasting_engine(benchmark):
    engine, board = Engine(), Board(3, 3, 3)
    board.play_text("a1 b1 a2 b2")
    assert benchmark(engine.solve, board).best_move == (2, 0)
    assert benchmark.stats.stats.min < 100e-6


def test_two_threads_prove_faster_than_one(benchmark, compare):
    boards = [Board() for _ in QUIET_WINS]
    for board, moves in zip(boards, QUIET_WINS, strict=True):
        board.play_text(moves)

    def results(threads):
        return {solve(board, threads=threads).result for board in boards}

    ours = benchmark.pedantic(results, (2,), rounds=2)
    job = "prove quiet wins on 15x15, two threads"
    assert ours == compare(job, "one thread", lambda: results(1), target=1.6) == {"black"}
