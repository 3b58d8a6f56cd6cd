"""A subclass of Board may use any name that Board did not have when the subclass was written."""

import copy
import json
import pickle
import random
from pathlib import Path

import numpy
import pytest

import gomoku_fast as g
from gomoku_fast.players import STRENGTHS, make_player

FIRST_RELEASE = json.loads((Path(__file__).parent / "stored/1.0.0/signatures.json").read_text())
PRIVATE_THEN = ("_play_all", "_play_drawn", "_copy_from")
LATER_NAMES = [
    name
    for name in dir(g.Board)
    if f"gomoku_fast.Board.{name}" not in FIRST_RELEASE
    and not name.startswith("__")
    and name not in PRIVATE_THEN
]


class Named(g.Board):
    """Sets attributes of its own, one before and one after the constructor."""

    def __init__(self, *names):
        for name in names[::2]:
            setattr(self, name, f"my {name}")
        super().__init__(3, 3, 3)
        for name in names[1::2]:
            setattr(self, name, f"my {name}")


Overriding = type("Overriding", (g.Board,), dict.fromkeys(LATER_NAMES, "mine"))


def played(board):
    board.play_text("b2 a1")
    board.play(2, 2)
    return board


def saved(board, folder):
    g.save(board, folder / "game.sgf", overwrite=True)
    return g.load(folder / "game.sgf").moves


USES = {
    "text": lambda board, _: (str(board), repr(board).split(" ", 1)[1]),
    "array": lambda board, _: numpy.asarray(board).tolist(),
    "random": lambda board, _: (board.play_random(random.Random(1)), board.undo()),
    "copy": lambda board, _: [each(board).moves for each in (copy.copy, copy.deepcopy)],
    "pickle": lambda board, _: pickle.loads(pickle.dumps(board)).moves,
    "save": saved,
    "count": lambda board, _: (board.count_games(), g.count(board), g.forecast(board).parts),
    "more": lambda board, _: (
        g.count_by_move(board),
        g.count_positions(board),
        g.perft(board, 3),
    ),
    "solve": lambda board, _: (g.solve(board), g.solve_moves(board), g.best_line(board)),
    "analyse": lambda board, _: g.analyse(board, nodes=100),
    "chances": lambda board, _: (g.chances(board), g.estimate(board, runs=2, seed=1)),
    "simulate": lambda board, _: [
        g.simulate(board, 3, black=name, seed=1) for name in ("random", "tactical")
    ],
    "players": lambda board, _: [
        make_player(name, seed=1, nodes=100).choose(board)
        for name in ("random", "tactical", "perfect", *STRENGTHS)
    ],
}


def test_the_later_names_are_found():
    assert {"start", "rules", "stone_count", "to_svg"} <= set(LATER_NAMES)
    assert not {"play", "rows", "moves"} & set(LATER_NAMES)


@pytest.mark.parametrize("name", LATER_NAMES)
def test_a_subclass_keeps_an_attribute_of_a_later_name(name):
    board = played(Named(name))
    for each in (board, board.copy(), pickle.loads(pickle.dumps(board))):
        assert (type(each), getattr(each, name)) == (Named, f"my {name}")


@pytest.mark.parametrize("use", USES)
def test_the_library_works_on_a_subclass_that_took_every_later_name(use, tmp_path):
    expected = USES[use](played(g.Board(3, 3, 3)), tmp_path)
    for board in (Named(*LATER_NAMES), Overriding(3, 3, 3)):
        assert USES[use](played(board), tmp_path) == expected


def test_a_name_that_a_subclass_leaves_alone_means_what_it_does_on_a_board():
    board, plain = played(Named()), played(g.Board(3, 3, 3))
    for name in LATER_NAMES:
        if not callable(getattr(plain, name)):
            assert getattr(board, name) == getattr(plain, name)
    with pytest.raises(AttributeError):
        plain.rule = "renju"
