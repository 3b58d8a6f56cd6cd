"""`gomoku show`, and the --load flag that it shares with the other commands."""

import json

import pytest

from gomoku_fast import Board
from gomoku_fast._runtime.budget import process_overhead
from tests.terminal.support import call

TIC_TAC_TOE = ("-m", 3, "-n", 3, "-k", 3)


@pytest.mark.parametrize(
    ("moves", "result"),
    [
        ("", "unfinished"),
        ("a1 a2 b1 b2 c1", "black"),
        ("a1 a2 b1 b2 c3 c2", "white"),
        ("b2 a1 c1 a3 a2 c2 b1 b3 c3", "draw"),
    ],
)
def test_json(moves, result):
    done = call("gomoku", "show", *TIC_TAC_TOE, "--moves", moves, "--json")
    rules = {"rows": 3, "cols": 3, "in_a_row": 3, "gravity": False}
    board = Board(**rules)
    board.play_text(moves)
    now = {
        "rule": "freestyle",
        "recorded_result": None,
        "turn": board.turn.value,
        "position": str(board.position),
    }
    assert json.loads(done.stdout) == {**rules, **now, "moves": moves.split(), "result": result}


def test_text_is_plain_through_a_pipe():
    assert call("gomoku", "show", *TIC_TAC_TOE, "--moves", "a1 a2 b1 b2 c1").stdout == (
        "3x3, 3 in a row, after 5 moves\n"
        "   a  b  c\n"
        "3  .  .  .  3\n"
        "2  O  O  .  2\n"
        "1 (X)(X)[X] 1\n"
        "   a  b  c\n"
        "Moves: a1 a2 b1 b2 c1\n"
        "Black wins after 5 moves: a1 b1 c1.\n"
    )


def test_several_games(tmp_path):
    (tmp_path / "two.sgf").write_text("(;B[hh])(;B[aa])")
    first = call("gomoku", "show", "--load", "two.sgf", "--json", cwd=tmp_path)
    assert json.loads(first.stdout)["moves"] == ["h8"]
    assert "the first of its 2 games; --game" in first.stderr
    second = call("gomoku", "show", "--load", "two.sgf", "--game", 2, "--json", cwd=tmp_path)
    assert (json.loads(second.stdout)["moves"], second.stderr) == (["a15"], "")


def test_unread_psq_moves_are_noted(tmp_path):
    (tmp_path / "a.psq").write_text("Piskvorky 15x15\n8,8,0\n9;9\n7,7,0\n")
    assert "moves end at line 3" in call("gomoku", "show", "--load", tmp_path / "a.psq").stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--load", "missing"], "cannot read missing"),
        (["--load", "."], "cannot read ."),
        (["--load", "good", "-m", 9], "good: the game has 15 rows"),
        (["--load", "good", "--moves", "a1"], "not both"),
        (["--game", 2], "needs --load"),
        (["--load", "codes"], r"codes, line 1: move 1: '\x1b[2J' is not a cell"),
    ],
)
def test_bad_input(tmp_path, flags, message):
    (tmp_path / "good").write_text("(;SZ[15])")
    (tmp_path / "codes").write_text("(;B[\x1b[2J])")
    done = call("gomoku", "show", *flags, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize("text", ["Piskvorky 1000x1000\n1,1", '[GameType "61,1000"]\na1'])
def test_a_huge_board_in_a_file_is_not_built_beyond_the_budget(tmp_path, monkeypatch, text):
    (tmp_path / "huge").write_text(text)
    monkeypatch.setattr(Board, "from_position", lambda _: pytest.fail("the board was built"))
    budget = process_overhead() + (40 << 20)
    done = call("gomoku", "count", "--load", tmp_path / "huge", "--memory", budget)
    assert (done.returncode, "for its boards" in done.stderr) == (3, True)
