"""The move prompt, and the offer after a game."""

import re

import pytest

from gomoku_fast import Board, load
from tests.cli.scripts import play, position

CONNECT_FOUR = (6, 7, 4, True)
BLACK_WINS = "a1 a2 b1 b2 c1"


@pytest.mark.parametrize("typed", ["h9", "H9", " h9 ", "h 9", "9 8", "9,8", "9, 8"])
def test_ways_to_type_a_move(typed):
    board = Board()
    assert "1 move made. Black (X) played h9.\nMove 2, White (O):" in play(board, typed)
    assert board.moves == ((8, 7),)


def test_a_column_is_enough_under_gravity():
    board = Board(*CONNECT_FOUR)
    play(board, "d", "D", "4", "d4")
    assert board.moves == ((0, 3), (1, 3), (2, 3), (3, 3))


@pytest.mark.parametrize(
    ("rules", "typed", "cause"),
    [
        ((3, 3, 3), "a1", "a1 is already occupied"),
        ((3, 3, 3), "d1", "off the board"),
        ((3, 3, 3), "0 0", "off the board"),
        ((3, 3, 3), "-1 2", "not a move"),
        ((3, 3, 3), "", "type a move such as b2"),
        ((3, 3, 3), "b2 c3", "more than one move"),
        ((3, 3, 3), "moves 2", "nothing after it"),
        ((3, 3, 3), "save", "needs a file name"),
        ((3, 3, 3), "\x1b[A", r"'\x1b[A' is not a move"),
        pytest.param((3, 3, 3), "9" * 50_000, "not a move", id="long"),
        ((2, 3, 3, True), "a", "column a is full"),
        (CONNECT_FOUR, "c3", "would float"),
        (CONNECT_FOUR, "bad", "more than one move"),
    ],
)
def test_a_wrong_answer_is_explained_and_changes_nothing(rules, typed, cause):
    board = position("a1 a2", rules)
    said = play(board, typed)
    assert cause in said
    assert (said.count("Sorry"), said.count("Move 3, Black")) == (1, 2)
    assert board.moves == ((0, 0), (1, 0))


def test_undo_takes_back_a_move_and_its_reply_repeatedly():
    board = Board()
    said = play(board, "a1", "o15", "undo", "UNDO", "undo", white="random")
    assert said.count("Took back") == 2
    assert said.count("no move of yours to undo") == 1
    assert board.moves == ()


def test_undo_leaves_the_opponents_first_move():
    board = Board()
    assert "no move of yours" in play(board, "undo", black="random")
    assert board.move_count == 1


@pytest.mark.parametrize(
    ("black", "white", "left"),
    [("human", "random", 4), ("random", "human", 3), ("human", "human", 3)],
)
def test_undoing_the_ending_returns_to_a_humans_turn(black, white, left):
    board = position(BLACK_WINS)
    said = play(board, "undo", black=black, white=white)
    assert "Black wins after 5 moves: a1 b1 c1." in said
    assert board.move_count == left


def test_a_win_on_the_first_move_can_be_undone():
    board = Board(2, 2, 1)
    assert "Took back a1." in play(board, "a1", "undo")
    assert not board.is_over


def test_a_draw_is_announced():
    said = play(position(), *["b2", "a1", "c1", "a3", "a2", "c2", "b1", "b3", "c3"])
    assert "It is a draw: the board is full after 9 moves." in said


@pytest.mark.parametrize("answer", ["yes", "ja", "J", "rematch"])
def test_rematch(answer):
    board = position(BLACK_WINS)
    assert "'c3' is not a choice" in play(board, "c3", answer, "b2")
    assert board.moves == ((1, 1),)


@pytest.mark.parametrize("answer", ["no", "nee", "", "quit"])
def test_no_rematch(answer):
    board = position(BLACK_WINS)
    play(board, answer, "yes")
    assert board.is_over


def test_swapping_colours():
    said = play(position(BLACK_WINS), "swap colours", white="tactical")
    assert "Black (X): tactical. White (O): human." in said
    assert said.endswith("Move 2, White (O): \n")


def test_help_board_and_moves():
    said = play(position("a1 b2"), "help", "board", "moves")
    assert all(f"\n  {word} " in said for word in ("undo", "hint", "count", "save", "quit"))
    assert said.count("2 moves made") == 2
    assert "\na1 b2\n" in said


def test_save_asks_before_it_replaces(tmp_path):
    path = tmp_path / "My Game é.sgf"
    said = play(position("a1"), f"save {path}", "b2", f'save "{path}"', "what", "")
    assert "Not saved" in said
    assert load(path).move_count == 1
    play(position(BLACK_WINS), f"SAVE {path}", "ja")
    assert load(path).is_over


@pytest.mark.parametrize(("side", "name"), [(3, "no/folder.sgf"), (3, "."), (53, "big.sgf")])
def test_a_failed_save_keeps_the_game(tmp_path, side, name):
    board = Board(side, side)
    assert "Sorry, cannot save" in play(board, "a1", f"save {tmp_path / name}", "b2")
    assert board.move_count == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("computer", ["random", "tactical", "casual"])
def test_a_rematch_is_a_new_game_and_a_seed_repeats_the_series(computer):
    def games():
        said = play(Board(9, 9), *["moves", "yes"] * 3, "moves", black=computer, white=computer)
        return re.findall(r"^[a-z][0-9]+ [a-z0-9 ]+$", said, re.MULTILINE)

    series = games()
    assert len(series) == 4
    assert len(set(series)) > 1
    assert series == games()


def test_the_random_computer_moves_through_play_random():
    class Watched(Board):
        def play_random(self, rng=None):
            drawn.append(super().play_random(rng))

    drawn, board = [], Watched(3, 3, 3)
    play(board, black="random", white="random")
    assert tuple(drawn) == board.moves != ()


def test_against_the_computer_the_board_is_drawn_once_a_turn():
    said = play(Board(), "a1", "o15", white="random")
    assert said.count("\n15 ") == said.count("Black (X):") - 1 == 3
    assert re.findall(r"(\d+) moves? made", said) == list("01234")


@pytest.mark.parametrize("rule", ["freestyle", "renju"])
def test_the_board_its_hint_and_the_prompt_fit_one_screen(rule):
    board = Board(rule=rule)
    board.play_text("g8 a1 i8 a3 h7 a5 h9 a7")
    screen = play(board, "hint").splitlines()[-24:]
    assert max(map(len, screen)) < 80
    assert sum(line.split()[:3] == ["a", "b", "c"] for line in screen) == 2
    assert {" 1 ", " 2 ", " 3 "} <= {line[n : n + 3] for line in screen[:17] for n in range(3, 48)}


def test_the_banner_says_how_to_get_a_real_opponent():
    assert "moves at random. A real opponent" in play(Board(), white="random")
    assert "at random" not in play(Board(), white="club")
