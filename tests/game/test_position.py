"""Positions as values, as text, and as the start of a board."""

import copy
import dataclasses
import pickle
import random

import pytest

from gomoku_fast import Board, Position, Rules, Stone
from tests.models.gomoku import random_position, random_set_up

SMALL = Rules(3, 3, 3)
CORNERS = Position(SMALL, black=[(0, 0), (2, 2)], white=[(1, 1)])


def played(moves, *rules):
    board = Board(*rules)
    board.play_text(moves)
    return board


def test_a_position_is_a_frozen_value_whatever_the_order_of_the_moves():
    first, second = (played(moves, 3, 3, 3).position for moves in ("a1 b2 c3", "c3 b2 a1"))
    assert len({first, second, CORNERS}) == 1
    assert (first.rules, first.turn, first.stones[1, 1]) == (SMALL, Stone.WHITE, Stone.WHITE)
    assert first != dataclasses.replace(first, turn=Stone.BLACK)
    assert first != played("a1 b2 c3", 3, 3, 4).position
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.turn = Stone.BLACK


def test_a_board_from_a_position_has_no_moves_and_undo_stops_there():
    board = Board.from_position(CORNERS)
    assert (board.moves, board.last_move, board.stone_count, board.empty_count) == ((), None, 3, 6)
    board.play(0, 1)
    assert (board[0, 1], board.start) == (Stone.WHITE, CORNERS)
    for twin in (copy.deepcopy(board), pickle.loads(pickle.dumps(board)), board):
        assert (twin.undo(), twin.position) == ((0, 1), CORNERS)
        with pytest.raises(IndexError):
            twin.undo()


@pytest.mark.parametrize("seed", range(30))
def test_text_drawing_and_pickle_give_the_position_back(seed):
    rng = random.Random(seed)
    rules = rng.randint(1, 12), rng.choice([1, 2, 7, 30]), rng.randint(3, 6), rng.random() < 0.5
    position = random_set_up(rng, *rules, empty=rules[0] * rules[1] * 9 // 10).position
    assert Position.parse(str(position)) == pickle.loads(pickle.dumps(position)) == position
    assert eval(repr(position)) == position
    board = random_position(rng, *rules, empty=rules[0] * rules[1] // 2)
    assert Position.parse(str(board), in_a_row=rules[2], gravity=rules[3]) == board.position


@pytest.mark.parametrize(
    "text",
    [
        *("..x/.o./x..", "..X/.O./X../", ". . Z\n. W .\nZ . .\n", "\r\n ..z \r\n\r\n.w.\r\nz.."),
        *("|.|.|x|\n|.|o|.|\n|x|.|.|", "3 ..x\n2 .o.\n1 x..\n  abc", "..x/.o./x.. White to move"),
        "3x3, 3 in a row, after 3 moves\n a b c\n3 . . [X] 3\n2 . O . 2\n1 X . . 1\n a b c\n"
        "Moves: a1 b2 c3\nUnfinished: White (O) is to move.",
    ],
)
def test_a_diagram_as_people_paste_it(text):
    assert Position.parse(text, in_a_row=3) == CORNERS


def test_the_marked_last_move_tells_the_turn_of_a_game_that_white_started():
    board = Board.from_position(Position(SMALL, turn="white"))
    board.play_text("a1 b2")
    assert Position.parse(str(board), in_a_row=3).turn is board.turn is Stone.WHITE
    assert Position.parse(str(board), turn="black").turn is Stone.BLACK


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("x../...", {"gravity": True}, "a2 would float"),
        ("xxx/ooo", {"in_a_row": 3}, "both Black and White"),
        ("xx./...", {}, "give the turn"),
        ("o../...", {}, "give the turn"),
        ("x../..", {}, "row 2 from the top .* 2 cells"),
        ("x../.q.", {}, "row 2 from the top .* 'q'"),
        ("x../---/...", {}, "'-'"),
        ("3 x..\n1 ...", {}, "numbered from 2 down to 1"),
        ("x.. 2x3, 3 in a row", {}, "1 row,"),
        ("x.. white to move", {"turn": "black"}, "White to move, but you asked for Black"),
        ("... 3 in a row", {"in_a_row": 2}, "3 in a row, but you asked for 2"),
        ("a b\n..\na b\n\na b\n..\na b", {}, "more than one diagram"),
        ("...", {"turn": "red"}, "turn must be black or white"),
        ("...", {"rule": "go"}, "rule must be"),
        (" / ", {}, "no rows"),
        ("." * 1001, {}, "at most 1000"),
    ],
)
def test_a_diagram_that_cannot_be_is_refused_with_the_cause(text, options, cause):
    with pytest.raises(ValueError, match=cause):
        Position.parse(text, **options)


@pytest.mark.parametrize(
    ("black", "white", "cause"),
    [([(3, 0)], [], "off the board"), ([(0, 0)], [(0, 0)], "occupied"), (["a1"], [], "pairs")],
)
def test_stones_that_cannot_stand_are_refused(black, white, cause):
    with pytest.raises(ValueError, match=cause):
        Position(SMALL, black, white)


@pytest.mark.parametrize("turn", Stone)
def test_a_position_with_a_line_is_a_finished_game(turn):
    board = Board.from_position(Position.parse("ooo/x.x", in_a_row=3, turn=turn))
    assert (board.winner, board.winning_cells) == (Stone.WHITE, ((1, 0), (1, 1), (1, 2)))
    assert (board.legal_moves(), board.count_games()) == ([], 1)
