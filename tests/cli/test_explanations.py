"""`gomoku analyse`, and `analyse`, `hint` and the perfect player at the console."""

import json

import pytest

from gomoku_fast import Board, load, save
from gomoku_fast.players import _perfect
from tests.cli.scripts import menu, play, position
from tests.commands import interrupt
from tests.terminal.support import call

LOST = "b2 b1 a1 c3 a3 a2 c1"
ANALYSE = ("gomoku", "analyse", "--board", "tic-tac-toe")


def test_json():
    moves = json.loads(call(*ANALYSE, "--moves", LOST, "--json").stdout)["moves"]
    assert [move["move"] for move in moves] == LOST.split()
    assert [move["mistake"] for move in moves] == [number == 1 for number in range(7)]
    assert moves[1].pop("best_line")[0] == moves[1]["best_move"]
    assert moves[1].pop("best_move") in ("a1", "a3", "c1", "c3")
    assert len(moves[1].pop("refutation")) == 5
    assert moves[1].pop("score") < 0 == moves[1].pop("best_score")
    assert moves[1] == {
        "move": "b1",
        "proved_before": "draw",
        "proved_after": "black",
        "mistake": True,
        "doubtful": False,
    }


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        (LOST, "White lost the game with move 2, b1."),
        ("b2 b1", "White has had a lost position since move 2, b1."),
        ("b2 b1 b3", "Move 3: Black had a proved win, and b3 turned it into a draw."),
        ("b2 a1", "No mistake was proved."),
        ("", "No moves have been made."),
    ],
)
def test_words(moves, words):
    assert words in call(*ANALYSE, "--moves", moves).stdout


def test_a_game_that_was_lost_before_the_proof_blames_no_move():
    flags = ("gomoku", "analyse", "--nodes", 2000, "--moves", "a1 h8 c3 i9 e1 j10 a5 g7 k11 f6")
    said = " ".join(call(*flags).stdout.split())
    assert "Move 7, doubtful: Black played a5, after which White can force a win." in said
    assert "No mistake was proved. Black was lost after move 7, a5, and perhaps earlier." in said
    assert "?? " not in said.partition("is doubtful.")[2]


def test_the_commented_game_keeps_its_result_and_date(tmp_path):
    source, notes = tmp_path / "game.sgf", tmp_path / "notes.sgf"
    source.write_text("(;GM[4]SZ[15]DT[2019-03-04]RE[W+R];B[hh]C[mine];W[ii])")
    call("gomoku", "analyse", "--nodes", 10, "--load", source, "--output", notes)
    assert all(text in notes.read_text() for text in ("DT[2019-03-04]", "RE[W+R]", "C[mine"))


def test_the_hint_command():
    flags = ("gomoku", "hint", "--board", "tic-tac-toe", "--moves", "a1 a2 b1 b2", "--json")
    found = json.loads(call(*flags, "--top", "all").stdout)
    assert (len(found["candidates"]), found["proved"]) == (5, "black")
    best = {"move": "c1", "score": 29_999, "proved": "black", "length": 5, "line": ["c1"]}
    assert found["candidates"][0] == best
    assert len(json.loads(call(*flags).stdout)["candidates"]) == 3
    assert call(*flags, "--top", 0).returncode == call(*flags, "--top", "x").returncode == 2
    assert "Black wins after 1 move" in call("gomoku", "tip", "-k", 1, "--moves", "a1").stdout
    flags = ("gomoku", "hint", "--moves", "h8", "--nodes", 200_000, "--json")
    assert call(*flags).stdout == call(*flags).stdout


def test_the_commented_game_keeps_its_players_and_replaces_no_file_unasked(tmp_path):
    source, notes = tmp_path / "game.sgf", tmp_path / "notes.sgf"
    save(position(LOST), source, black="A]B[aa")
    assert call(*ANALYSE, "--load", source, "--output", notes).returncode == 0
    assert load(notes).moves == position(LOST).moves
    assert r"PB[A\]B\[aa]" in notes.read_text()
    assert ";W[bc]C[White played b1, after which Black can force a win." in notes.read_text()
    again = call(*ANALYSE, "--load", source, "--output", source)
    assert (again.returncode, again.stdout, "--overwrite" in again.stderr) == (2, "", True)
    assert call(*ANALYSE, "--load", source, "--output", source, "--overwrite").returncode == 0
    assert source.read_text() == notes.read_text()


def test_ctrl_c():
    status, errors = interrupt("gomoku", "analyse", "--moves", "h8 h9", "--move-time", 100)
    assert (status, errors.strip()) == (130, "Interrupted.")


def test_analyse_after_a_game_and_save_with_the_comments(tmp_path):
    first, second = tmp_path / "first.sgf", tmp_path / "second.sgf"
    said = play(position(LOST), "analyse", f"save {first}", "undo", f"save {second}")
    assert said.index("Type analyse") < said.index("White lost the game with move 2, b1.")
    assert "C[White played b1" in first.read_text()
    assert "C[" not in second.read_text()


def test_hint_keeps_proofs_and_guesses_apart():
    said = play(position("h8 a1 i8 a15 h9 o1 i9 o15", (15, 15, 5)), "hint")
    assert "proved: wins in " in said
    said = play(position("h7", (15, 15, 5)), "hint")
    assert said.count("guess: a score of") == 3


def test_hint_tells_white_that_the_book_refutes_every_answer_to_h8():
    assert play(position("h8", (15, 15, 5)), "hint").count("proved: you lose") == 3


def test_hint_gives_lengths_under_gravity():
    said = play(position("d d e e", (6, 7, 4, True)), "hint")
    assert "proved: you win on move 7" in said


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(_perfect, "_HASTY_SECONDS", 0.01)


@pytest.mark.usefixtures("hasty")
def test_the_menu_asks_for_another_board_if_perfect_cannot_play():
    said = menu("human", "perfect", "gomoku", "tic", "a1")
    assert said.index("Sorry, the perfect player cannot") < said.index("White (O) played b2.")


@pytest.mark.usefixtures("hasty")
def test_perfect_is_refused_before_the_first_move(tmp_path):
    done = call("gomoku", "play", "--white", "perfect")
    assert (done.returncode, done.stdout) == (3, "")
    save(Board(), tmp_path / "large.sgf")
    said = play(position(), f"load {tmp_path / 'large.sgf'}", "a1", white="perfect")
    assert said.index("Sorry, the perfect player cannot") < said.index("White (O) played b2.")
