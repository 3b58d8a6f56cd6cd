"""The player that searches."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from gomoku_fast._board import Board
from gomoku_fast._engines.needs import LASTING_LINES, suits
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position
from gomoku_fast._runtime.budget import format_memory, native_seed, new_control, parse_memory
from gomoku_fast._runtime.checks import seconds, whole_number
from gomoku_fast._runtime.errors import BudgetExceeded, MemoryBudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast._solving.solve import solve
from gomoku_fast.players._player import playable
from gomoku_fast.players._thinker import DEFAULT_TABLE, WORKING_MEMORY, Choice, Thinker

DEFAULT_MOVE_TIME = 1.0


@dataclass(frozen=True)
class Advice:
    """A move, and the result under perfect play if the search proved it."""

    move: tuple[int, int]
    proved: Literal["black", "white", "draw"] | None


def table_budget(memory: int | str | None) -> int:
    """The bytes that the table may take if the whole process is to stay within `memory`."""
    if memory is None:
        return DEFAULT_TABLE
    spare = new_control(memory=memory).memory_left - WORKING_MEMORY
    if spare <= 0:
        budget = format_memory(parse_memory(memory))
        raise MemoryBudgetExceeded(
            tr("a memory budget of {budget} leaves no room for a search", budget=budget)
        )
    return spare


class SearchPlayer:
    """Looks ahead for `move_time` seconds a move, within a `memory` budget such as "200M".

    `nodes` replaces the clock by a number of positions: the same board and `seed` then always
    give the same move.
    """

    def __init__(
        self,
        *,
        move_time: float = DEFAULT_MOVE_TIME,
        nodes: int | None = None,
        memory: int | str | None = None,
        seed: int | None = None,
    ) -> None:
        self._move_time = seconds("move_time", move_time)
        self._nodes = None if nodes is None else whole_number("nodes", nodes, 1)
        if seed is None and nodes is not None:
            seed = 0
        self._thinker = Thinker(native_seed(seed), table_budget(memory))

    def choose(self, board: Board | Position) -> tuple[int, int]:
        """The best (row, col) found. A move that is forced or wins comes at once."""
        return self._search(playable(board), prove=False).move

    def advise(self, board: Board | Position) -> Advice:
        """The best move found. Any time that is left goes into proving the result."""
        if not suits(playable(board).rules, [LASTING_LINES]):  # the search's own proofs need that
            with suppress(BudgetExceeded):
                solution = solve(board, time_limit=self._move_time / 2)
                is_lost = solution.winner is board.turn.opponent
                move = None if is_lost else solution.best_move
                return Advice(move or self.choose(board), solution.result)
        move, outcome, _ = self._search(playable(board), prove=True)
        if outcome is None:
            return Advice(move, None)
        winner = board.turn if outcome > 0 else board.turn.opponent
        return Advice(move, winner.value if outcome else "draw")

    def _search(self, board: LinkedBoard, prove: bool) -> Choice:
        """Search within this player's limit."""
        if self._nodes is None:
            return self._thinker.for_seconds(board, self._move_time, prove)
        return self._thinker.for_nodes(board, self._nodes, prove)
