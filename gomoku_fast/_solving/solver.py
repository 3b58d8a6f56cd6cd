"""Proofs for many positions, under any rule and within one budget."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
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
from gomoku_fast._runtime.limits import limit_met
from gomoku_fast._runtime.workers import run_workers
from gomoku_fast._solving.provers import (
    ProofTable,
    cells_that_matter,
    proof_table,
    prove,
    wins_in_time,
)
from gomoku_fast._solving.threat_search import ThreatSearch, Win

T = TypeVar("T")
Result: TypeAlias = Literal["black", "white"] | Literal["draw"]  # stubtest wants a union
ProofTask: TypeAlias = Callable[[], object]

ENDLESS = 2**63 - 1  # as a number of steps, nodes or bytes
ENDGAME = 30  # empty cells that can be searched in full under another rule than freestyle
PROMISING = 64  # cells in play, up to which a search in full has the better chances

_FEW_EMPTY = 49  # under freestyle, the threat prover is not worth setting up for so few cells
_LESSER_SHARE = 16  # the search with the worse chances gets so many times fewer steps
_HASTE_STEPS = 30_000  # for finding a quicker win than the last
_QUICK_STEPS = 10_000  # take too little time to need a thread, or to ask how much memory is free
_FURTHEST_WIN = 62  # in moves, of those that are proved under another rule than freestyle


class Proof(NamedTuple):
    """The winner under perfect play, and a move that keeps that: None once the game is over."""

    winner: Stone | None
    move: Cell | None
    length: int | None = None  # stones at the end: with gravity under the best play, else at most

    @property
    def result(self) -> Result:
        """The winner's colour, or "draw"."""
        return "draw" if self.winner is None else self.winner.value

    def worth_to(self, side: Stone) -> tuple[int, int]:
        """Sorts proofs from the quickest loss for one side to its quickest win."""
        sign = 0 if self.winner is None else 1 if self.winner is side else -1
        return sign, -sign * (self.length or 0)


class _NoWinFound(BudgetExceeded):
    """The threat prover has tried all that it can."""


class Solver:
    """Proves positions on private boards, or raises BudgetExceeded. It calls `tick` meanwhile.

    It keeps tables for the last rules that it saw, so each proof makes the later ones easier.
    """

    def __init__(self, control: Control, tick: ProofTask | None = None, threads: int = 1) -> None:
        self._control, self._tick, self._threads = control, tick, threads
        self._tables: dict[Rules, ProofTable] = {}
        self._threat_searches: dict[Rules, ThreatSearch] = {}
        self.step_limit = ENDLESS  # on the control's work
        self.between_turns: ProofTask = lambda: None  # is called when no search is running

    def forget(self) -> None:
        """Give back the memory of the tables."""
        self._tables.clear()
        self._threat_searches.clear()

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
        return self._ask(self._race(board))

    def force(self, board: LinkedBoard, winner: Stone, moves: int = ENDLESS) -> Proof:
        """The threat prover's proof that one colour wins, within so many moves of both sides."""
        if board.winner is winner:
            return self.prove(board)
        if board.is_over:
            raise BudgetExceeded("the game has ended otherwise")
        return self._ask(self._threat_turns(board, [winner], moves))

    def measure(self, board: LinkedBoard, proof: Proof) -> Proof:
        """Add the length. Under gravity it is exact, with the fastest win or the longest defence.

        Otherwise it is that of the quickest win that takes little work to find, if there is one.
        """
        if proof.winner and not board.gravity and not board.is_over:
            return self._hasten(board, proof.winner, proof)
        if proof.length is not None:
            return proof
        attacks, move, table = proof.winner is board.turn, proof.move, self._table_for(board)
        furthest = board.empty_count if LASTING_LINES.is_met_by(board.rules) else _FURTHEST_WIN
        endings = range(2 - attacks, min(board.empty_count, furthest) + 1, 2)
        low, high = 0, len(endings) - 1  # the game ends at one of these, in moves from now
        while low < high:
            middle = min(2 * low, (low + high) // 2)  # early endings are cheap to rule out
            wins, cell = self._ask(
                wins_in_time(table, board, attacks, endings[middle], self.step_limit)
            )
            low, high = (low, middle) if wins else (middle + 1, high)
            if wins == attacks:
                move = _move(board, cell)
        return Proof(proof.winner, move, board.stone_count + endings[low])

    def _hasten(self, board: LinkedBoard, winner: Stone, proof: Proof) -> Proof:
        """Look for ever shorter wins."""
        found = [proof]

        def shorten() -> None:
            length = found[-1].length or ENDLESS
            found.append(self.force(board, winner, length - board.stone_count - 2))

        while (found[-1].length or ENDLESS) > board.stone_count + 2:
            if not self.attempt(shorten, 0.5, _HASTE_STEPS):
                break
        return found[-1]

    def next_proof(self, board: LinkedBoard, earlier: Proof | None) -> Proof:
        """The proof of a position in a line of perfect play, which keeps to an earlier length."""
        if board.gravity:
            return self.measure(board, self.prove(board))
        if earlier and earlier.winner and earlier.length:
            with suppress(_NoWinFound):
                return self.force(board, earlier.winner, earlier.length - board.stone_count)
        return self.prove(board)

    def threat_search(self, board: LinkedBoard) -> ThreatSearch:
        """The one for a board's rules."""
        self._table_for(board)
        if board.rules not in self._threat_searches:
            self._threat_searches[board.rules] = ThreatSearch(self._control, board, self._threads)
        return self._threat_searches[board.rules]

    def _race(self, board: LinkedBoard) -> Iterator[Proof | None]:
        """The turns of a search in full and of the threat prover, where each suits the board."""
        in_full = self._turns_in_full(board)
        threats = self._threat_turns(board, [board.turn, board.turn.opponent], ENDLESS)
        if not LASTING_LINES.is_met_by(board.rules):
            shares = {in_full: 1, threats: 1} if board.empty_count <= ENDGAME else {threats: 1}
        elif board.gravity or board.empty_count <= _FEW_EMPTY:
            shares = {in_full: 1}
        else:
            yield next(in_full)
            is_open = cells_that_matter(board) > PROMISING
            shares = {threats: 1, in_full: 1} | {threats if is_open else in_full: _LESSER_SHARE}
        spent = dict.fromkeys(shares, 0.0)
        while spent:
            search, before = min(spent, key=spent.__getitem__), self._control.work_done
            try:
                yield next(search)
                spent[search] += (self._control.work_done - before) / shares[search]
            except _NoWinFound:
                del spent[search]
        raise BudgetExceeded(limit_met("endgame", ENDGAME))

    def _turns_in_full(self, board: LinkedBoard) -> Iterator[Proof | None]:
        """None after each turn of a search in full, and then its proof."""
        for answer in prove(self._table_for(board), board, self.step_limit):
            if answer is None:
                yield None
                continue
            winner = {1: board.turn, 0: None, -1: board.turn.opponent}[answer[0]]
            length = None if winner else board.rows * board.cols
            yield Proof(winner, _move(board, answer[1]), length)

    def _threat_turns(
        self, board: LinkedBoard, colours: list[Stone], moves: int
    ) -> Iterator[Proof | None]:
        """The same for the threat prover, and a win of one of the colours."""
        for win in self.threat_search(board).turns(board, colours, moves, self.step_limit):
            self.between_turns()
            yield win and _proof_of(board, win)
        raise _NoWinFound(tr("the threat prover finds no win"))

    def _ask(self, turns: Iterator[T | None]) -> T:
        """A search's answer. All but its first turns run on a worker, so Ctrl-C is heard."""
        control, quick = self._control, self._control.work_done + _QUICK_STEPS
        while control.work_done < quick:
            if answer := next(turns):
                return answer
        return self.on_worker(lambda: next(filter(None, turns)))

    def on_worker(self, work: Callable[[], T]) -> T:
        """Do some long work, within a share of the free memory if there is no budget."""
        control = self._control
        if control.memory_limit == ENDLESS:
            control.memory_limit = control.memory_used + new_control().memory_limit

        def go_on(_: int) -> T | Exception:
            try:
                return work()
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


def _proof_of(board: LinkedBoard, win: Win) -> Proof:
    """The threat prover's answer. Under gravity a length has to be exact, and its is not."""
    length = None if board.gravity else board.stone_count + win.moves
    return Proof(win.winner, _move(board, win.cell), length)


def _move(board: LinkedBoard, cell: int | None) -> Cell:
    """The (row, col) of a search's cell. Where any move will do: a block, or a central one."""
    if cell is not None:
        return divmod(cell, board.cols)
    centre, opponent = complex(board.rows - 1, board.cols - 1) / 2, board.turn.opponent

    def awkwardness(move: Cell) -> tuple[bool, bool, float]:
        blocks = board._winner_after(*move, opponent) is opponent
        return loses_at_once(board, move), not blocks, abs(complex(*move) - centre)

    return min(board.legal_moves(), key=awkwardness)
