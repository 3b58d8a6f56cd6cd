"""Proofs for many positions of one board, under any rule and within one budget."""

from collections.abc import Callable
from copy import copy
from typing import Literal, NamedTuple, Self, TypeAlias, TypeVar

from gomoku_fast._engines.needs import LASTING_LINES, PACKED, require, suits
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import loses_at_once, private_board
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.workers import run_workers
from gomoku_fast._solving.any_rule import prove_under_any_rule, wins_in_time_under_any_rule
from gomoku_fast._solving.gravity import gravity_table
from gomoku_fast._solving.rounds import prove, wins_in_time

T = TypeVar("T")
Result: TypeAlias = Literal["black", "white"] | Literal["draw"]  # stubtest wants a union

_ENDLESS = 2**63 - 1
_FURTHEST_WIN = 62  # in moves, of those that are proved under another rule than freestyle


class Proof(NamedTuple):
    """The winner under perfect play, and a move that keeps that: None once the game is over."""

    winner: Stone | None
    move: Cell | None
    length: int | None = None  # stones at the end, if the winner hurries and the loser holds out

    @property
    def result(self) -> Result:
        """The winner's colour, or "draw"."""
        return "draw" if self.winner is None else self.winner.value


class Solver:
    """Proves positions with the rules of `board`. Its methods raise BudgetExceeded.

    They run native code, so call them on a worker thread. Where the one-word gravity search
    applies, each proof makes the later ones easier.
    """

    def __init__(self, board: LinkedBoard, control: Control) -> None:
        require(tr("the solver"), board.rules, [PACKED])
        self._control, self._steps = control, _ENDLESS
        self._is_freestyle = suits(board.rules, [LASTING_LINES])
        self._table = gravity_table(control, board) if self._is_freestyle else None

    def attempt(
        self,
        work: Callable[[Self], T],
        seconds: float | None = None,
        steps: int | None = None,
        tick: Callable[[], object] | None = None,
    ) -> T | None:
        """What `work` proves on a worker thread within these limits, or None."""
        hurried = copy(self)
        hurried._control = Control(seconds, self._control.memory_left)
        hurried._steps = _ENDLESS if steps is None else min(steps, _ENDLESS)

        def work_or_give_up(_: int) -> T | None:
            try:
                return work(hurried)
            except (BudgetExceeded, MemoryError):
                return None

        return run_workers(hurried._control, work_or_give_up, tick=tick)[0]

    def prove(self, board: LinkedBoard) -> Proof:
        """Who wins, and a move that keeps the result."""
        if board.is_over:
            return Proof(board.winner, None, board.stone_count)
        if self._is_freestyle:
            score, cell = prove(board, self._control, self._table, self._steps)
        else:
            score, cell = prove_under_any_rule(private_board(board), self._control, self._steps)
        return Proof({1: board.turn, 0: None, -1: board.turn.opponent}[score], _move(board, cell))

    def measure(self, board: LinkedBoard, proof: Proof) -> Proof:
        """Under gravity, add the length, and take the fastest win or the longest defence."""
        if proof.length is not None or not board.gravity:
            return proof
        if proof.winner is None:
            return proof._replace(length=board.rows * board.cols)
        attacks, move = proof.winner is board.turn, proof.move
        furthest = board.empty_count if self._is_freestyle else _FURTHEST_WIN
        endings = range(2 - attacks, min(board.empty_count, furthest) + 1, 2)
        low, high = 0, len(endings) - 1  # the game ends at one of these, in moves from now
        while low < high:
            middle = min(2 * low, (low + high) // 2)  # early endings are cheap to rule out
            wins, cell = self._wins_in_time(board, attacks, endings[middle])
            low, high = (low, middle) if wins else (middle + 1, high)
            if wins == attacks:
                move = _move(board, cell)
        return Proof(proof.winner, move, board.stone_count + endings[low])

    def prove_fully(self, board: LinkedBoard) -> Proof:
        """The proof, with the length if the board has gravity."""
        return self.measure(board, self.prove(board))

    def _wins_in_time(
        self, board: LinkedBoard, mover_attacks: bool, moves: int
    ) -> tuple[bool, int | None]:
        """Whether the attacker wins within so many moves, and the cell for a mover who succeeds."""
        control, steps = self._control, self._steps
        if self._is_freestyle:
            return wins_in_time(board, control, mover_attacks, moves, self._table, steps)
        own = private_board(board)
        return wins_in_time_under_any_rule(own, control, mover_attacks, moves, steps)


def after(board: LinkedBoard, move: Cell) -> LinkedBoard:
    """A copy of the board with one more move."""
    following = private_board(board)
    following.play(*move)
    return following


def _move(board: LinkedBoard, cell: int | None) -> Cell:
    """The (row, col) of a search's cell. Where any move will do: a block, or a central one."""
    if cell is not None:
        return divmod(cell, board.cols)
    centre, opponent = complex(board.rows - 1, board.cols - 1) / 2, board.turn.opponent

    def awkwardness(move: Cell) -> tuple[bool, bool, float]:
        blocks = board._winner_after(*move, opponent) is opponent
        return loses_at_once(board, move), not blocks, abs(complex(*move) - centre)

    return min(board.legal_moves(), key=awkwardness)
