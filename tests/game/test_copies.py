"""Copies and pickles keep the whole game, and threads cannot corrupt a board."""

import copy
import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from gomoku_fast import Board, MoveError, MoveStack
from tests.game.test_rules import assert_same
from tests.models.gomoku import Model

COPIERS = [copy.copy, copy.deepcopy] + [
    lambda original, protocol=protocol: pickle.loads(pickle.dumps(original, protocol))
    for protocol in (0, pickle.HIGHEST_PROTOCOL)
]


class NamedBoard(Board):
    def __init__(self, name):
        super().__init__(4, 5, 3, gravity=True)
        self.name = name


@pytest.mark.parametrize("copier", [*COPIERS, Board.copy])
def test_a_copy_keeps_the_turn_and_the_history(copier):
    board = NamedBoard("final")
    board.play_text("a b a")
    twin = copier(board)
    assert (type(twin), twin.name) == (NamedBoard, "final")
    assert_same(twin, Model.of(board))
    assert (twin.undo(), board.move_count) == ((1, 0), 3)


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_of_a_stack(copier):
    stack = MoveStack()
    stack.push(3, 4)
    assert (copier(stack).pop(), len(stack)) == ((3, 4), 1)


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ((3, (3, 3, 3, False), (), {}), "has format 3"),
        ((2, (3, 3, 3, False), (), {}), "must be a Position"),
        ((1, (3, 3, 3, False)), "damaged"),
        (None, "damaged"),
        ((1, (3, 3, 3, False), ((0, 0), (0, 0)), {}), "occupied"),
        ((1, (3, 3, 3, False), ((9, 0),), {}), "off the board"),
    ],
)
def test_an_altered_pickle_is_refused(state, message):
    with pytest.raises(ValueError, match=message):
        Board.__new__(Board).__setstate__(state)


def test_two_threads_cannot_corrupt_a_board():
    board = Board(3, 3, 3)

    def meddle(seed):
        rng = random.Random(seed)
        actions = [board.undo, lambda: board.play_random(rng), lambda: board.play_text("a1 c2")]
        for _ in range(1500):
            with suppress(MoveError, IndexError):
                rng.choice([*actions, board.count_games, board.copy])()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(meddle, range(3)))
    finally:
        sys.setswitchinterval(interval)
    assert_same(board, Model.of(board))
    while board.moves:
        board.undo()
    assert board.count_games("recursive") == 255168
