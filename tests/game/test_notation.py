"""Moves as numbers: Connect Four's columns, and the exercise's pairs."""

import pytest

from gomoku_fast import Board, IllegalMove, UnreadableMove
from gomoku_fast._game.notation import cell_names
from tests.commands import run

FOUR, WIDE, PLAIN = (6, 7, 4, True), (6, 12, 4, True), (4, 4, 3)


@pytest.mark.parametrize(
    ("rules", "text", "moves"),
    [
        *((FOUR, text, "d1 d2 e1 c1") for text in ("4453", "4 4 5 3", "4,4,5,3", " 44 5 3\n")),
        (FOUR, "4 4", "d1 d2"),
        (FOUR, "1 4", "d1"),
        (FOUR, "1,4 2,4", "d1 d2"),
        (WIDE, "12", "l1"),
        (WIDE, "12 1 12", "l1 a1 l2"),
        *(
            (PLAIN, text, "a1 b2 a3")
            for text in ("1,1 2,2 3,1", "(1, 1), (2, 2), (3, 1)", "1 1 2 2 3 1")
        ),
    ],
)
def test_numbers_as_moves(rules, text, moves):
    board = Board(*rules)
    board.play_text(text)
    assert cell_names(board.moves) == moves


@pytest.mark.parametrize(
    ("rules", "text", "error", "says"),
    [
        (PLAIN, "0 0", IllegalMove, "^row 0 is off the board, whose rows run from 1 to 4$"),
        (PLAIN, "1,1 2,9", IllegalMove, "^move 2: column 9 is off"),
        (PLAIN, "1 1 2", UnreadableMove, "^move 2: '2' is not a move"),
        (PLAIN, "4453", UnreadableMove, "only on a board with gravity"),
        (FOUR, "4483", IllegalMove, "^move 3: column 8 is off"),
        (FOUR, "2,4", IllegalMove, "would float"),
        (FOUR, "1,4 3,4", IllegalMove, "would float"),
        (WIDE, "4453", IllegalMove, "^column 4453 is off"),
    ],
)
def test_a_wrong_number_is_named_as_it_was_typed(rules, text, error, says):
    board = Board(*rules)
    with pytest.raises(error, match=says):
        board.play_text(text)
    assert board.moves == ()


def test_a_doubtful_pair_gets_a_note_and_the_columns_their_numbers():
    done = run("gomoku", "show", "--board", "connect-four", "--moves", "1 4")
    assert "which is d1; for those two columns, write a d" in done.stderr
    assert "\n   1  2  3  4  5  6  7\n" in done.stdout
