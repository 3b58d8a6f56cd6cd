"""The pattern board: its shapes against their definition, and its guards."""

import random
from array import array
from functools import cache

import pytest

from gomoku_fast import Board, Position, Rules
from gomoku_fast._patterns.board import PatternPosition, Patterns
from gomoku_fast._patterns.tables import pattern_position
from gomoku_fast._patterns.weights import WITH_GRAVITY
from gomoku_fast._runtime.control import Control
from tests.patterns.support import searched

AXES = ((0, 1), (1, 0), (1, 1), (-1, 1))
NAMES = [
    *("dead", "less", "less", "less", "two", "open two", "open two", "open two"),
    *("three", "open three", "open three", "four", "open four", "five"),
]
ONE_STONE_EARLIER = {
    "open four": "open three",
    "four": "three",
    "open three": "open two",
    "three": "two",
}


@cache
def shape(line, length, lookahead=3):
    """The shape through the middle of a line of x (own), . (empty) and o, by trying stones."""
    if "x" * length in line:
        return "five"
    if "x" * length not in line.replace(".", "x"):
        return "dead"
    empty = [place for place, cell in enumerate(line) if cell == "." and lookahead]
    after = [shape(f"{line[:place]}x{line[place + 1 :]}", length, lookahead - 1) for place in empty]
    if "five" in after:
        return "four" if after.count("five") == 1 else "open four"
    return next((earlier for later, earlier in ONE_STONE_EARLIER.items() if later in after), "less")


@pytest.mark.parametrize(
    ("rows", "cols", "length"),
    [(4, 3, 2), (5, 7, 3), (7, 6, 4), (9, 11, 5), (64, 2, 5), (9, 8, 6), (2, 64, 7), (9, 9, 8)],
)
def test_shapes_are_as_defined(rows, cols, length):
    rng, cells = random.Random(length), [(r, c) for r in range(rows) for c in range(cols)]
    marks = {cell: rng.choice("xxxx.....o") for cell in cells}
    marks |= {(r, c): "." for r, c in cells if r % length == 0 or c % length == 0}  # no line yet
    stones = [[cell for cell in cells if marks[cell] == mark] for mark in "xo"]
    for colour in (0, 1):
        start = Position(Rules(rows, cols, length), *stones[:: 1 - 2 * colour], "black")
        position = pattern_position(Control(), Board.from_position(start), 0)
        for (row, col), codes in zip(cells, array("I", position.codes()), strict=True):
            for axis, (up, right) in enumerate(AXES if marks[row, col] == "." else ()):
                steps = range(1 - length, length)
                line = (
                    marks.get((row + n * up, col + n * right), "o") if n else "x" for n in steps
                )
                found = NAMES[codes >> 16 * colour + 4 * axis & 15]
                assert found == shape("".join(line), length), (row, col, axis)


def test_a_search_leaves_the_shapes_as_they_were():
    board = Board.from_position(Position(Rules(), [(7, 7), (6, 8)], [(8, 8)]))
    position = pattern_position(Control(), board, 0)
    before = position.codes()
    searched(position, 5000)
    assert position.codes() == before


@pytest.mark.parametrize(
    ("diagram", "length", "cause"),
    [
        ("." * 65, 3, "rows and columns"),
        ("xoxo", 3, "over"),
        ("xxxoo.", 3, "over"),
        ("....", 4, "length"),
    ],
)
def test_a_board_that_does_not_suit_is_refused(diagram, length, cause):
    board = Board.from_position(Position.parse(diagram, in_a_row=length))
    with pytest.raises(ValueError, match=cause):
        PatternPosition(Control(), board, 0, Patterns(3, "freestyle", WITH_GRAVITY))


@pytest.mark.parametrize("length", [0, -1, 66])
def test_patterns_refuse_a_length_beyond_the_words(length):
    with pytest.raises(ValueError, match="line length"):
        Patterns(length, "freestyle", WITH_GRAVITY)
