"""Undo, redo, resign and load; renju's forbidden points; and the swap2 opening."""

import pytest

from gomoku_fast import Board, Stone, save
from gomoku_fast._cli.console.prompt import Prompt
from gomoku_fast._game.notation import cell_names
from gomoku_fast.players._game import Game, Thinking
from tests.cli.scripts import converse, menu, play, position
from tests.commands import run


@pytest.mark.parametrize(
    ("typed", "moves", "says"),
    [
        ("b2;undo", "", "Took back b2."),
        ("a1;b1;c1;undo;undo", "", "Took back a1."),
        ("a1;b1;c1;undo 1", "a1 b1", "Took back c1."),
        ("a1;b1;c1;undo 3;redo", "a1 b1 c1", "Played a1, b1 and c1 again."),
        ("a1;b1;c1;undo 1;undo;redo", "a1 b1", "Played a1 and b1 again."),
        ("a1;b1;c1;undo 3;redo 2", "a1 b1", "Played a1 and b1 again."),
        ("a1;b1;c1;undo 3;redo 1;redo", "a1 b1 c1", "Played b1 and c1 again."),
        ("a1;b1;c1;undo 1;undo 1;vooruit 2", "a1 b1 c1", "Played b1 and c1 again."),
        ("a1;b1;undo;redo 3", "", "from 1 to 2"),
        ("a1;b1;undo;c3;redo", "c3", "nothing to redo"),
        ("a1;undo 2", "a1", "from 1 to 1"),
        ("a1;resign;b2", "a1", "White (O) resigns, so Black wins."),
        ("a1;resign;undo;b2", "a1 b2", "undo the ending"),
    ],
)
def test_between_two_humans(typed, moves, says):
    board = position()
    assert says in play(board, *typed.split(";"))
    assert cell_names(board.moves) == moves


def test_a_resignation_is_saved(tmp_path):
    play(position("a1"), "resign", f"save {tmp_path / 'game.sgf'}")
    assert "PB[human]PW[human]" in (text := (tmp_path / "game.sgf").read_text())
    assert "RE[B+R]" in text


def test_load_asks_before_it_leaves_a_game(tmp_path):
    save(position("d d", (6, 7, 4, True)), tmp_path / "four.sgf")
    (tmp_path / "list.txt").write_text("c3")
    load = f"load {tmp_path}/"
    said = play(position("a1"), load + "none", load + "four.sgf", "no", "moves")
    assert ("cannot read" in said, "\na1\n" in said, "6x7" in said) == (True, True, False)
    assert "\nd1 d2 d3\n" in play(position("a1"), load + "four.sgf", "yes", "4", "moves")
    assert "3x3, 3 in a row, after 1 move." in play(position(), load + "list.txt")


@pytest.mark.parametrize(("answer", "winner"), [("", None), ("yes", Stone.WHITE)])
def test_a_forbidden_point_is_marked_explained_and_confirmed(answer, winner):
    board = Board(rule="renju")
    board.play_text("g8 a1 i8 a3 h7 a5 h9 a7")
    said = play(board, "h8", answer)
    assert "X  !  X" in said
    assert "h8 (double three)" in said
    assert "two open threes at once, which renju forbids Black" in said
    assert board.winner is winner


def swap2(first, second, *answers):
    board = Board(rule="standard")
    game = Game(board, first, second, Thinking(seed=1, nodes=500), swap2=True)
    said = converse(lambda d: Prompt(d, game).play_once(), answers)
    return board, said


def test_swap2_between_humans_and_undo_stops_at_the_opening():
    board, said = swap2(
        "human", "human", "h8", "h8", "i9", "j10", "add", "a1", "a2", "add", "white", "undo"
    )
    assert (board.move_count, board.turn) == (5, Stone.WHITE)
    assert "The first player takes White (O)." in said
    assert "no move of yours to undo" in said


def test_the_computer_takes_the_better_colour():
    _, said = swap2("human", "search", "h8", "a1", "i8")
    assert "Black (X): search. White (O): human." in said
    board, said = swap2("human", "search", "a1", "h8", "o15")
    assert ("Black (X): human. White (O): search." in said, board.move_count) == (True, 4)


def test_the_computer_opens_and_two_computers_finish():
    board, said = swap2("search", "human", "black")
    assert ("Black (X): human. White (O): search." in said, board.move_count) == (True, 4)
    assert swap2("tactical", "tactical")[0].is_over


@pytest.mark.parametrize(
    ("answer", "says"),
    [("renju", "5 in a row, renju."), ("ca", "caro."), ("c", "gravity."), ("sw", "Swap2:")],
)
def test_the_menu_offers_the_rules_beside_the_ready_sizes(answer, says):
    assert says in menu("human", "human", answer)


def test_the_exercises_h_is_not_taken_for_help():
    done = run("gomoku", "count", "-m", 3, "-h", 3)
    assert (done.returncode, done.stdout, "as in -k 3" in done.stderr) == (2, "", True)
    assert run("gomoku", "count", "-h").returncode == 0


def test_a_delay_comes_before_each_computer_move(monkeypatch):
    waits, board = [], position()
    monkeypatch.setattr("time.sleep", waits.append)
    converse(lambda d: Prompt(d, Game(board, "random", "random", Thinking()), 0.5).play_once(), [])
    assert waits == [0.5] * board.move_count
