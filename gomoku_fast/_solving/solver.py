"""Proofs for many positions, under any rule and within one budget."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from gomoku_fast._common.needs import LASTING_LINES, PACKED, require
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import loses_at_once, private_board
from gomoku_fast._game.rules import Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import new_control
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.workers import run_workers
from gomoku_fast._solving.provers import ProofTable, proof_table, prove, wins_in_time

T = TypeVar("T")
Result: TypeAlias = Literal["black", "white"] | Literal["draw"]  # stubtest wants a union
ProofTask: TypeAlias = Callable[[], object]

ENDLESS = 2**63 - 1  # as a number of steps, nodes or bytes

_QUICK_STEPS = 10_000  # take too little time to need a thread, or to ask how much memory is free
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

    def worth_to(self, side: Stone) -> tuple[int, int]:
        """Sorts proofs from the quickest loss for one side to its quickest win."""
        sign = 0 if self.winner is None else 1 if self.winner is side else -1
        return sign, -sign * (self.length or 0)


class Solver:
    """Proves positions on private boards, or raises BudgetExceeded. It calls `tick` meanwhile.

    It keeps a table for the last rules that it saw, so each proof makes the later ones easier.
    """

    def __init__(self, control: Control, tick: ProofTask | None = None) -> None:
        self._control, self._tick = control, tick
        self._tables: dict[Rules, ProofTable] = {}
        self.step_limit = ENDLESS  # on the control's work

    def forget(self) -> None:
        """Give back the memory of the table."""
        self._tables.clear()

    def attempt(self, task: ProofTask, share: float, most_steps: int = ENDLESS) -> bool:
        """Whether a task gets done in a share of the time and of the steps that are left."""
        control, step_limit = self._control, self.step_limit
        deadline, steps = time.monotonic() + control.seconds_left, step_limit - control.work_done
        if control.must_stop or steps <= 0:
            return False
        control.seconds_left *= share
        self.step_limit = control.work_done + min(math.ceil(share * steps), steps, most_steps)
        try:
            task()
        except (BudgetExceeded, MemoryError):
            return False
        finally:
            control.seconds_left, self.step_limit = deadline - time.monotonic(), step_limit
        return True

    def attempt_all(self, tasks: list[ProofTask]) -> list[ProofTask]:
        """Share the budget out, so that a hard task starves no easy one; gives those not done."""
        while True:
            shares = (1 / left for left in range(len(tasks), 0, -1))
            failed = [task for task in tasks if not self.attempt(task, next(shares))]
            if len(failed) == len(tasks):
                return failed
            tasks = failed

    def prove(self, board: LinkedBoard) -> Proof:
        """Who wins, and a move that keeps the result."""
        if board.is_over:
            return Proof(board.winner, None, board.stone_count)
        score, cell = self._ask(prove, board)
        if score == 0:
            return Proof(None, _move(board, cell), board.rows * board.cols)
        return Proof(board.turn if score > 0 else board.turn.opponent, _move(board, cell))

    def measure(self, board: LinkedBoard, proof: Proof) -> Proof:
        """Under gravity, add the length, and take the fastest win or the longest defence."""
        if proof.length is not None or not board.gravity:
            return proof
        attacks, move = proof.winner is board.turn, proof.move
        furthest = board.empty_count if LASTING_LINES.is_met_by(board.rules) else _FURTHEST_WIN
        endings = range(2 - attacks, min(board.empty_count, furthest) + 1, 2)
        low, high = 0, len(endings) - 1  # the game ends at one of these, in moves from now
        while low < high:
            middle = min(2 * low, (low + high) // 2)  # early endings are cheap to rule out
            wins, cell = self._ask(wins_in_time, board, attacks, endings[middle])
            low, high = (low, middle) if wins else (middle + 1, high)
            if wins == attacks:
                move = _move(board, cell)
        return Proof(proof.winner, move, board.stone_count + endings[low])

    def prove_fully(self, board: LinkedBoard) -> Proof:
        """The proof, with the length if the board has gravity."""
        return self.measure(board, self.prove(board))

    def _ask(
        self, search: Callable[..., Iterator[T | None]], board: LinkedBoard, *question: object
    ) -> T:
        """A native search's answer. All but its first turns run on a worker, so Ctrl-C is heard."""
        control, quick = self._control, self._control.work_done + _QUICK_STEPS
        turns = search(self._table_for(board), board, *question, self.step_limit)
        while control.work_done < quick:
            if answer := next(turns):
                return answer
        if control.memory_limit == ENDLESS:
            control.memory_limit = control.memory_used + new_control().memory_limit

        def go_on(_: int) -> T | Exception:
            try:
                return next(filter(None, turns))
            except (BudgetExceeded, MemoryError) as error:  # which would stop the whole job
                return error

        if isinstance(ending := run_workers(control, go_on, tick=self._tick)[0], Exception):
            raise ending
        return ending

    def _table_for(self, board: LinkedBoard) -> ProofTable:
        """The table for a board's rules, which replaces that for any others."""
        if (table := self._tables.get(board.rules)) is None:
            require(tr("the solver"), board.rules, [PACKED])
            self.forget()
            table = self._tables[board.rules] = proof_table(self._control, board)
        return table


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
