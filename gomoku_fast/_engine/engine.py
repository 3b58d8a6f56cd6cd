"""The public engine, which keeps its tables from one question to the next."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gomoku_fast._engine import book as opening_book
from gomoku_fast._engine.deliberation import Deliberation, Question
from gomoku_fast._engine.evaluation import Evaluation, Limit
from gomoku_fast._engine.oversize import evaluate_in_part, is_oversize
from gomoku_fast._engine.searcher import LARGEST_TABLE, THREAD_BYTES, Searcher
from gomoku_fast._game.linked_board import LinkedBoard, rules_of
from gomoku_fast._game.position import Position, charge_boards, position_of, private_board
from gomoku_fast._runtime import checks
from gomoku_fast._runtime.budget import (
    DEFAULT_TIME_LIMIT,
    MEGABYTE,
    format_memory,
    native_seed,
    new_control,
    parse_memory,
    thread_count,
)
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import BudgetExceeded, MemoryBudgetExceeded, TimeLimitExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.pickles import unpack_state
from gomoku_fast._solving.solve import Solution
from gomoku_fast._solving.solver import ENDLESS, Proof, Solver

_SHARED_BYTES = 4 * MEGABYTE  # the pattern tables and the network, which no one engine pays for
_SMALLEST_TABLES = 1 << 18  # bytes
_ONE_SECOND = Limit()


class Engine:
    """Finds the best moves of any position, and proves what it can.

    `memory` is a budget for the whole process, such as "500M". The `seed` varies the choice among
    moves that are about as good. It answers one question at a time; a second thread waits its turn.
    A copy or a pickle has the same options, and empty tables.
    """

    def __init__(
        self,
        memory: int | str | None = None,
        threads: int | None = 1,
        seed: int | None = None,
        *,
        book: bool = True,
    ) -> None:
        threads = thread_count(threads)
        table_bytes = None if memory is None else _table_bytes(memory, threads)
        seed = 0 if seed is None else native_seed(seed)
        self.__setstate__((1, table_bytes, threads, seed, checks.flag("book", book)))

    def __getstate__(self) -> tuple[object, ...]:
        return 1, *self._options

    def __setstate__(self, state: object) -> None:
        self._options = unpack_state(state, "Engine", 1, 4)
        table_bytes, threads, seed, self._has_book = self._options
        self._control = Control(memory=table_bytes and table_bytes + threads * THREAD_BYTES)
        search_bytes = LARGEST_TABLE if table_bytes is None else table_bytes // 4 * 3
        self._searcher = Searcher(self._control, threads, seed, search_bytes)
        self._solver = Solver(self._control, threads=threads)
        self._solved: tuple[LinkedBoard, Proof] | None = None  # the last answer of `solve`
        self._turn, self._is_busy = threading.RLock(), False

    @property
    def is_busy(self) -> bool:
        """Whether it is answering a question."""
        return self._is_busy

    def analyse(
        self,
        board: LinkedBoard | Position,
        limit: Limit = _ONE_SECOND,
        top: int | None = 3,
        report: Callable[[Evaluation], object] | None = None,
        *,
        prove: bool = True,
    ) -> Evaluation:
        """The `top` best moves, or all legal moves for None. A finished game has none.

        `report` gets each better Evaluation, on the caller's thread. Without `prove`, no time is
        spent only to prove a result, so a forced or winning move comes at once.
        """
        checks.instance("limit", limit, Limit)
        top = ENDLESS if top is None else checks.whole_number("top", top, 1)
        question = Question(
            limit, top, checks.flag("prove", prove), checks.callback("report", report)
        )
        with self._job(limit.seconds):
            if is_oversize(board):
                found = evaluate_in_part(board, lambda part: self._think(part, question.for_part()))
                if report is not None:
                    report(found)
                return found
            return self._think(private_board(board), question)

    def solve(
        self, board: LinkedBoard | Position, *, time_limit: float | None = DEFAULT_TIME_LIMIT
    ) -> Solution:
        """As the function `solve`, but with all that this engine has proved before."""
        time_limit = None if time_limit is None else checks.seconds("time_limit", time_limit)
        with self._job(time_limit):
            if is_oversize(board):
                charge_boards(Control(memory=self._control.memory_left), rules_of(board), 1)
            own = private_board(board)
            try:
                proof = self._solver.prove(own)
            except TimeLimitExceeded:
                if self._control.seconds_left <= 0:
                    raise
                raise BudgetExceeded(tr("the engine was stopped before it had a proof")) from None
            self._solved = None if own.is_over else (own, proof)
        return Solution(proof.result, proof.move)

    def stop(self) -> None:
        """End the question under way, from any thread. `analyse` then returns what it has."""
        self._control.stop()

    @contextmanager
    def _job(self, seconds: float | None) -> Iterator[None]:
        """Have the tables to oneself, with a fresh clock."""
        with self._turn:
            if self._is_busy:
                raise RuntimeError("a report cannot put another question to the same engine")
            self._control.restart(seconds)
            self._is_busy, self._solver.step_limit = True, ENDLESS
            try:
                yield
            finally:
                self._is_busy = False

    def _think(self, board: LinkedBoard, question: Question) -> Evaluation:
        """The evaluation of a private board that can be packed."""
        if board.is_over:
            return Evaluation((), 0, 0, Proof(board.winner, None).result)
        if self._control.memory_left < self._searcher.bytes_to_begin(board, question.limit):
            self._solver.forget()
        question = question._replace(top=min(question.top, board.empty_count))
        self._searcher.begin(board, question.limit, question.top, question.prove)
        look_up = opening_book.look_up if self._has_book else lambda _: None
        solved, known = self._solved or (None, None)
        known = known if solved and position_of(solved) == position_of(board) else None
        tools = self._control, self._searcher, self._solver, look_up
        return Deliberation(board, question, *tools).run(known)


def _table_bytes(memory: int | str, threads: int) -> int:
    """The bytes that tables may take if the whole process is to stay within `memory`."""
    spare = new_control(memory=memory).memory_left - _SHARED_BYTES - threads * THREAD_BYTES
    if spare <= _SMALLEST_TABLES:
        budget = format_memory(parse_memory(memory))
        raise MemoryBudgetExceeded(
            tr("a memory budget of {budget} leaves no room for a search", budget=budget)
        )
    return spare
