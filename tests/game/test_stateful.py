"""Every public method of Board and MoveStack, with sense and nonsense, against the model."""

import copy
import pickle
import random

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import gomoku_fast
from gomoku_fast import Board, MoveStack
from tests.game.test_rules import assert_same
from tests.models.gomoku import Model

small = st.integers(-1, 4)
nonsense = st.sampled_from([None, True, 1.0, "1", b"", (), [0], 2**31, 2**64, -(10**30), object()])
anything = small | nonsense


class NeverSetUp(Board):
    def __init__(self):
        pass


class BoardMachine(RuleBasedStateMachine):
    @initialize(
        rules=st.tuples(*[st.integers(1, 4)] * 3, st.booleans()),
        name=st.sampled_from(["freestyle", "standard", "caro", "free-caro"]),
    )
    def start(self, rules, name):
        self.board, self.model = Board(*rules, rule=name), Model(*rules, rule=name)
        self.stack, self.pairs = MoveStack(), []

    def is_cell(self, row, col):
        kinds = type(row) is type(col) is int
        return kinds and row in range(self.model.rows) and col in range(self.model.cols)

    @rule(row=anything, col=anything)
    def play(self, row, col):
        if self.is_cell(row, col) and (row, col) in self.model.legal_moves():
            self.board.play(row, col)
            self.model.play(row, col)
        else:
            with pytest.raises(ValueError, match=r"\w"):
                self.board.play(row, col)

    @rule(
        moves=st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=3),
        gap=st.sampled_from(["", " ", ", "]),
        letters=st.sampled_from(["abcde", "ABCDE"]),
    )
    def play_text(self, moves, gap, letters):
        text = gap.join(f"{letters[col]}{row + 1}" for row, col in moves)
        after = copy.deepcopy(self.model)
        for move in moves:
            if move not in after.legal_moves():
                with pytest.raises(gomoku_fast.IllegalMove):
                    self.board.play_text(text)
                return
            after.play(*move)
        self.board.play_text(text)
        self.model = after

    @rule(text=st.sampled_from(["a1 ?", "a1 \x00", "é1", "a1 b2!", "1 2 3 x-"]) | nonsense)
    def play_what_is_no_move(self, text):
        assume(not (text == "1" and self.model.gravity))  # there it is a column
        with pytest.raises(ValueError, match=r"not a move|must be a str"):
            self.board.play_text(text)

    @rule()
    def start_again_from_the_position(self):
        self.board, old = Board.from_position(self.board.position), self.model
        rules = (old.rows, old.cols, old.in_a_row, old.gravity)
        self.model = Model(*rules, set_up=old.stones, first=old.turn, rule=old.rule)

    @precondition(lambda self: self.model.legal_moves())
    @rule(seed=st.integers(0, 99))
    def play_random(self, seed):
        move = self.board.play_random(random.Random(seed))
        assert move in self.model.legal_moves()
        self.model.play(*move)

    @rule(seed=st.integers(0, 99))
    def play_out(self, seed):
        winner = self.board.playout(random.Random(seed))
        assert self.model.legal_moves() or (winner and winner.value) == self.model.winner

    @rule()
    def read_as_arrays(self):
        signs = {cell: 1 if side == "black" else -1 for cell, side in self.model.stones.items()}
        assert {cell: sign for cell, sign in np.ndenumerate(self.board) if sign} == signs
        assert list(map(tuple, np.argwhere(self.board.legal_mask()))) == self.model.legal_moves()

    @rule()
    def undo(self):
        if self.model.moves:
            assert self.board.undo() == self.model.undo()
        else:
            with pytest.raises(IndexError):
                self.board.undo()

    @rule(row=anything, col=anything)
    def read(self, row, col):
        if self.is_cell(row, col):
            around = [(row + i, col + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
            found = set(self.board.neighbours(row, col)) - {None}
            assert found == {cell for cell in around if self.is_cell(*cell)}
        else:
            with pytest.raises((IndexError, TypeError)):
                self.board.neighbours(row, col)
            with pytest.raises((IndexError, TypeError)):
                self.board.__getitem__((row, col))

    @rule(
        copier=st.sampled_from([copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
    )
    def carry_on_with_a_copy(self, copier):
        self.board, self.stack = copier(self.board), copier(self.stack)

    @rule(field=st.integers(0, 3), value=anything | st.lists(st.tuples(anything, anything)))
    def alter_a_pickle(self, field, value):
        state, twin = list(self.board.__reduce__()[2]), Board.__new__(Board)
        state[field] = value
        try:
            twin.__setstate__(tuple(state))
        except (TypeError, ValueError):
            return
        assert_same(twin, Model.of(twin))

    @rule()
    def set_up_twice(self):
        with pytest.raises(TypeError):
            self.board.__init__(2, 2, 2)

    @precondition(lambda self: self.model.rows * self.model.cols - len(self.model.stones) <= 6)
    @rule(merging=st.booleans())
    def count(self, merging):
        method = ("gravity" if self.model.gravity else "sweep") if merging else "recursive"
        method = "positions" if merging and self.model.rule != "freestyle" else method
        assert self.board.count_games(method) == self.model.count().total()

    @precondition(lambda self: self.model.rows * self.model.cols <= 6)
    @rule()
    def count_towers(self):
        model = self.model
        if model.gravity and model.rule == "freestyle" and min(model.cols, model.in_a_row) > 1:
            assert self.board.count_games("towers") == model.count().total()
        else:
            with pytest.raises(ValueError, match="towers needs"):
                self.board.count_games("towers")

    @rule(first=anything, second=anything)
    def push(self, first, second):
        if all(type(n) is int and -(2**63) <= n < 2**63 for n in (first, second)):
            self.stack.push(first, second)
            self.pairs.append((first, second))
        else:
            with pytest.raises(ValueError, match="must be"):
                self.stack.push(first, second)

    @precondition(lambda self: self.pairs)
    @rule()
    def pop(self):
        assert self.stack.pop() == self.pairs.pop()

    @invariant()
    def agrees(self):
        assert_same(self.board, self.model)
        assert str(self.board).count("X") == list(self.model.stones.values()).count("black")
        assert (list(self.stack), len(self.stack)) == (self.pairs, len(self.pairs))


TestBoardMachine = BoardMachine.TestCase
TestBoardMachine.settings = settings(
    max_examples=100,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

ARGUMENTS = {"play": (0, 0), "play_text": ("a1",), "neighbours": (0, 0), "__getitem__": ((0, 0),)}
FUNCTIONS = ["count", "forecast", "count_by_move", "count_positions", "chances", "estimate"]
FUNCTIONS += ["solve", "solve_moves", "best_line", "analyse"]
MEMBERS = [name for name in dir(Board) if name[0] != "_" and name != "from_position"]


@pytest.mark.parametrize("name", [*MEMBERS, "__getitem__", "__str__", "__repr__", "__reduce__"])
def test_a_subclass_that_skips_init_gets_an_error(name):
    with pytest.raises(TypeError, match="never set up"):
        getattr(NeverSetUp(), name)(*ARGUMENTS.get(name, ()))


@pytest.mark.parametrize("board", [NeverSetUp(), None, "3x3"], ids=range(3))
@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_refuse_what_is_no_board(name, board):
    with pytest.raises(TypeError, match="board"):
        getattr(gomoku_fast, name)(board)
