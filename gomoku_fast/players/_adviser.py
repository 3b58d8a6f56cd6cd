"""Combines the solver, where it can answer in time, with the search."""

import time
from collections.abc import Callable
from typing import NamedTuple, Self, TypeVar

from gomoku_fast._engines.needs import LASTING_LINES, PACKED, suits
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._runtime.control import Control
from gomoku_fast._solving.solver import Proof, Result, Solver, after
from gomoku_fast.players._book import look_up
from gomoku_fast.players._reach import solver_share
from gomoku_fast.players._thinker import DEFAULT_TABLE, Candidate, Choice, Thinker

T = TypeVar("T")

SURE_SCORE = 10_000  # from here on the search has seen a win, though perhaps not every defence

_BRIEF_SECONDS = 0.05
_BRIEF_NODES = 50_000
_MOST_NODES = 2**62


class Allowance:
    """What one decision may still spend: a number of `nodes`, or else `seconds` from now."""

    def __init__(self, seconds: float, nodes: int | None = None) -> None:
        self._deadline, self.nodes = time.monotonic() + seconds, nodes

    @property
    def seconds(self) -> float:
        """The time that is left."""
        return max(self._deadline - time.monotonic(), 1e-9)

    def take(self, share: float, *, brief: bool = False) -> Self:
        """A share of the time that is left, or of the nodes, which each step gets afresh."""
        seconds = self.seconds * share
        nodes = self.nodes and max(1, int(min(self.nodes, _MOST_NODES) * share))
        if brief:
            seconds, nodes = min(seconds, _BRIEF_SECONDS), nodes and min(nodes, _BRIEF_NODES)
        return type(self)(seconds, nodes)


class Opinion(NamedTuple):
    """A move, the position's result if that is proved, and otherwise the search's score."""

    move: Cell
    proved: Result | None
    score: int = 0


def result_of(board: LinkedBoard, choice: Choice) -> Result | None:
    """What the search has proved."""
    if choice.outcome is None:
        return None
    winner = board.turn if choice.outcome > 0 else board.turn.opponent
    return winner.value if choice.outcome else "draw"


class Adviser:
    """Judges positions with the rules of `board`, for one thread.

    The solver keeps up to `memory` bytes of proofs, and calls `tick` while it works.
    """

    def __init__(
        self,
        board: LinkedBoard,
        thinker: Thinker,
        memory: int = DEFAULT_TABLE,
        *,
        book: bool = False,
        tick: Callable[[], object] | None = None,
    ) -> None:
        self._thinker, self._book, self._tick = thinker, book, tick
        self._rules_board, self._memory = board, memory
        self._solver: Solver | None = None

    def attempt(self, work: Callable[[Solver], T], allowance: Allowance) -> T | None:
        """What the solver gets done within the allowance, or None."""
        if not suits(self._rules_board.rules, [PACKED]):
            return None
        if self._solver is None:
            self._solver = Solver(self._rules_board, Control(memory=self._memory))
        seconds = allowance.seconds if allowance.nodes is None else None
        return self._solver.attempt(work, seconds, allowance.nodes, self._tick)

    def prove(self, board: LinkedBoard, allowance: Allowance) -> Proof | None:
        """The proof from the book or the solver, or None."""
        return self._from_book(board) or self.attempt(lambda solver: solver.prove(board), allowance)

    def search(
        self, board: LinkedBoard, most: int, allowance: Allowance, prove: bool = True
    ) -> list[Candidate]:
        """The search's best moves."""
        return self._thinker.candidates(board, most, allowance.seconds, allowance.nodes, prove)

    def opinion(self, board: LinkedBoard, allowance: Allowance, prove: bool = True) -> Opinion:
        """The best move found. Without `prove`, no time is spent only to prove the result."""
        share = solver_share(board, prove)
        if share and (proof := self.prove(board, allowance.take(share))):
            return Opinion(self.best_move(board, proof, allowance), proof.result)
        choice = self.search(board, 1, allowance, prove)[0].choice
        return Opinion(choice.move, result_of(board, choice), choice.score)

    def best_move(self, board: LinkedBoard, proof: Proof, allowance: Allowance) -> Cell:
        """Of the moves that keep a proved result, one that wins soon or troubles the opponent."""
        assert proof.move is not None
        if self._from_book(board):  # any other move would leave the book too early
            return proof.move
        if board.gravity and proof.winner is not None:
            measured = self.attempt(
                lambda solver: solver.measure(board, proof), allowance.take(0.8)
            )
            if measured and measured.move:
                return measured.move
        choice = self.search(board, 1, allowance.take(0.5, brief=True))[0].choice
        if proof.winner is board.turn.opponent or result_of(board, choice) == proof.result:
            return choice.move
        if proof.winner is None or not suits(board.rules, [LASTING_LINES]):
            check = self.prove(after(board, choice.move), allowance)
            if check and check.winner is proof.winner:
                return choice.move
        return proof.move

    def _from_book(self, board: LinkedBoard) -> Proof | None:
        """The book's proof, if this adviser may read it."""
        return look_up(board) if self._book else None
