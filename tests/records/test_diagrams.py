"""Diagrams in files: our own drawings, other people's symbols, and several in one file."""

import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gomoku_fast import Position, RecordError, load
from gomoku_fast._records.loading import read_bytes
from gomoku_fast._records.record import Request
from tests.models.gomoku import random_position

SAMPLES = Path(__file__).with_name("samples")
CORNERS = Position.parse("..x/.o./x..", in_a_row=3)


@pytest.mark.parametrize(
    ("name", "diagram"),
    [
        ("diagram.txt", "..x/.o./x.. white to move"),
        ("diagram-ascii.txt", ".../.o./xx. white to move"),
        ("diagram-underscores.txt", "..x/.o./x.. white to move"),
        ("diagram-digits.txt", "......./" * 4 + "...o.../..oxx.. black to move"),
        ("diagram-box.txt", "......./......./...o.../..xx.../....o../......./......."),
        ("two-diagrams.txt", "x../.o./..."),
    ],
)
def test_samples(name, diagram):
    assert load(SAMPLES / name).position == Position.parse(diagram)


@pytest.mark.parametrize(
    "text",
    [
        *("--x\n-o-\nx--", "__x/_o_/x__", "|-|-|X|\n|-|O|-|\n|X|-|-|", "· · ●\n· ○ ·\n● · ·"),
        *("0 0 1\n0 2 0\n1 0 0", "001/020/100", "3 . . 1\n2 . 2 .\n1 1 . .\n  a b c"),
        "3 ┌─┬─●\n2 ├─○─┤\n1 ●─┴─┘",
    ],
)
def test_other_symbols(read, text):
    assert read(text, in_a_row=3).position == CORNERS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x|o|x\n- - -\no|x|o", "has '-'"),  # a ruler, and no row
        ("x0x\n0x0\nxx.", "has the number 0|has '0'"),  # an O, perhaps
        ("..1\n.0.\n1..", "has '0'"),
        ("0 0\n1 1\n2 2", "row 0 is off the board"),  # moves that count from 0
    ],
)
def test_a_doubtful_symbol_is_refused(read, text, cause):
    with pytest.raises(RecordError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "x../.o./...\n..x/.o./x..\n",
        f"x../.o./... 3x3, 3 in a row, black to move\n\n{CORNERS}",
        "x..\n.o.\n...\n\n..x\n.o.\nx..\n",
    ],
)
def test_two_diagrams_never_become_one(read, text):
    assert read(text, in_a_row=3).stone_count == 2
    assert read(text, game=2, in_a_row=3).position == CORNERS
    with pytest.raises(ValueError, match="more than one diagram"):
        Position.parse(text)


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.integers(1, 12), st.sampled_from([1, 2, 3, 4, 7, 30]), st.booleans(), st.integers())
def test_any_position_that_we_draw_can_be_loaded(rows, cols, gravity, seed):
    rng = random.Random(seed)
    empty = rng.randint(rows * cols // 2 + 1, rows * cols)
    board = random_position(rng, rows, cols, 4, gravity, empty=empty)
    for text in (str(board), str(board.position)):
        record = read_bytes(text.encode(), "", Request({"in_a_row": 4, "gravity": gravity}))
        assert (record.board.position, record.games_in_file) == (board.position, 1)
