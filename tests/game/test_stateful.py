"""Every public method of Board and MoveStack, with sense and nonsense, against the model."""

import copy
import pickle
import random
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, settings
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
    @initialize(rules=st.tuples(*[st.integers(1, 4)] * 3, st.booleans()))
    def start(self, rules):
        self.board, self.model = Board(*rules), Model(*rules)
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

    @rule(text=st.text("abcD123 ,0\x00é", max_size=6) | nonsense)
    def play_text(self, text):
        with suppress(ValueError):
            self.board.play_text(text)
            for move in self.board.moves[len(self.model.moves) :]:
                assert move in self.model.legal_moves()
                self.model.play(*move)

    @precondition(lambda self: self.model.legal_moves())
    @rule(seed=st.integers(0, 99))
    def play_random(self, seed):
        move = self.board.play_random(random.Random(seed))
        assert move in self.model.legal_moves()
        self.model.play(*move)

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

    @precondition(lambda self: self.model.rows * self.model.cols - len(self.model.moves) <= 6)
    @rule(merging=st.booleans())
    def count(self, merging):
        method = ("gravity" if self.model.gravity else "sweep") if merging else "recursive"
        assert self.board.count_games(method) == self.model.count().total()

    @rule(first=anything, second=anything)
    def push(self, first, second):
        with suppress(ValueError):
            self.stack.push(first, second)
            self.pairs.append((first, second))

    @precondition(lambda self: self.pairs)
    @rule()
    def pop(self):
        assert self.stack.pop() == self.pairs.pop()

    @invariant()
    def agrees(self):
        assert_same(self.board, self.model)
        assert str(self.board).count("X") == (len(self.model.moves) + 1) // 2
        assert (list(self.stack), len(self.stack)) == (self.pairs, len(self.pairs))


TestBoardMachine = BoardMachine.TestCase
TestBoardMachine.settings = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

ARGUMENTS = {"play": (0, 0), "play_text": ("a1",), "neighbours": (0, 0), "__getitem__": ((0, 0),)}
MEMBERS = [name for name in dir(Board) if not name.startswith("_")]


@pytest.mark.parametrize("name", [*MEMBERS, "__getitem__", "__str__", "__repr__", "__reduce__"])
def test_a_subclass_that_skips_init_gets_an_error(name):
    with pytest.raises(TypeError, match="never set up"):
        getattr(NeverSetUp(), name)(*ARGUMENTS.get(name, ()))


@pytest.mark.parametrize("board", [NeverSetUp(), None, "3x3"], ids=range(3))
@pytest.mark.parametrize("name", ["count", "forecast", "estimate", "solve"])
def test_functions_refuse_what_is_no_board(name, board):
    with pytest.raises(TypeError, match="board"):
        getattr(gomoku_fast, name)(board)
