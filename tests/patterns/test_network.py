"""The network against its definition, and what it is worth."""

import random
from array import array
from itertools import product

import pytest

from gomoku_fast import Board, Stone
from gomoku_fast._patterns.board import HEAD_NUMBERS, Network, PatternPosition, Patterns
from gomoku_fast._patterns.tables import FORMAT, pattern_position, read_network
from gomoku_fast._patterns.weights import WITH_GRAVITY
from gomoku_fast._runtime.control import Control
from tests.patterns.support import searched

CHANNELS, HALF, HIDDEN, DEEP, ROWS = 64, 32, 64, 32, 121 * 122 // 2
BLUR = 5  # what the seed and the rounding may add to an opinion


def arm(board, cell, step, colour):
    """The number of the arm from a cell, with `colour` as the digit 1."""
    cells = [(cell[0] + far * step[0], cell[1] + far * step[1]) for far in range(1, 5)]
    stones = [board[r, c] for r, c in cells if 0 <= r < board.rows and 0 <= c < board.cols]
    digits = [0 if stone is None else 1 if stone is colour else 2 for stone in stones]
    return sum(3**place * (1 + digit) for place, digit in enumerate(digits))


def pooled(board, halves):
    """The channels of all empty cells, with those of the mover first."""
    sums = []
    for colour in (board.turn, board.turn.opponent):
        cells = []
        for cell in board.legal_moves():
            rows = []
            for up, right in ((0, 1), (1, 0), (1, 1), (-1, 1)):
                low, high = sorted(arm(board, cell, (w * up, w * right), colour) for w in (1, -1))
                start = HALF * (high * (high + 1) // 2 + low)
                rows.append(halves[start : start + HALF])
            cells.append([max(0, sum(column)) for column in zip(*rows, strict=True)])
        sums += map(sum, zip(*cells, strict=True))
    return sums


def layer(inputs, weights, units):
    return [
        max(0, sum(value * weights[units * row + unit] for row, value in enumerate([*inputs, 1])))
        for unit in range(units)
    ]


def opinion(board, head, halves):
    hidden = layer(pooled(board, halves), head, HIDDEN)
    deep = layer(hidden, head[(CHANNELS + 1) * HIDDEN + (HIDDEN + 1) * CHANNELS :], DEEP)
    worth = head[-HIDDEN - DEEP :]
    return sum(value * weight for value, weight in zip(hidden + deep, worth, strict=True))


@pytest.fixture(scope="module")
def weights():
    rng = random.Random(0)
    head = array("f", [rng.uniform(-0.05, 0.05) for _ in range(HEAD_NUMBERS)])
    halves = array("h", rng.choices(range(-450, 451), k=HALF * ROWS))
    for long, short in product((0, 1, 4, 13, 40), repeat=2):  # arms without a stone
        start = HALF * (max(long, short) * (max(long, short) + 1) // 2 + min(long, short))
        halves[start : start + HALF] = array("h", [-3] * HALF)
    return head, halves


@pytest.mark.parametrize(("rows", "cols"), [(15, 15), (7, 9), (2, 64), (64, 2), (64, 64)])
@pytest.mark.parametrize("stones", [6, 7])
def test_an_opinion_is_as_defined_before_and_after_a_search(weights, rows, cols, stones):
    board, rng = Board(rows, cols), random.Random(rows)
    board.play(rows - 1, cols - 1)
    while board.move_count < stones:
        board.play_random(rng)
    patterns = Patterns(5, "freestyle", WITH_GRAVITY)
    position = PatternPosition(Control(), board, 0, patterns, Network(*weights))
    expected = opinion(board, *weights)
    assert 2 * BLUR < abs(expected) < 5000
    for nodes in (0, 2000, 0):
        score = searched(position, nodes)[1]
        assert nodes or score == pytest.approx(expected, abs=BLUR)


@pytest.mark.parametrize(
    "data", [b"gomoku-fast network 1\n", FORMAT + bytes(4 * HEAD_NUMBERS + 2 * HALF * ROWS - 2)]
)
def test_another_file_is_refused(data):
    with pytest.raises(ValueError, match="network"):
        read_network(data)


@pytest.mark.match
def test_the_network_beats_the_shapes_alone():
    wins = 0
    for seed, colour in product(range(15), Stone):
        board = Board()
        board.play_text(f"b2 {'efg'[seed % 3]}{2 + seed // 3}")
        while not board.is_over:
            position = pattern_position(Control(), board, seed, board.turn is not colour)
            board.play(*searched(position, 1000)[0])
        wins += board.winner is colour
    assert wins > 19
