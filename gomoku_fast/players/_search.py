"""The player that searches."""

from dataclasses import dataclass
from typing import Literal

from gomoku_fast._board import Board
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position
from gomoku_fast._runtime.budget import format_memory, native_seed, new_control, parse_memory
from gomoku_fast._runtime.checks import seconds, whole_number
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast.players._adviser import Adviser, Allowance, Opinion
from gomoku_fast.players._player import playable
from gomoku_fast.players._thinker import DEFAULT_TABLE, WORKING_MEMORY, Thinker

DEFAULT_MOVE_TIME = 1.0

_SMALLEST_TABLES = 1 << 18  # bytes


@dataclass(frozen=True)
class Advice:
    """A move, and the result under perfect play if the search proved it."""

    move: tuple[int, int]
    proved: Literal["black", "white", "draw"] | None


def table_budget(memory: int | str | None, taken: int = 0) -> int:
    """The bytes that tables may take if the whole process is to stay within `memory`."""
    if memory is None:
        return DEFAULT_TABLE
    spare = new_control(memory=memory).memory_left - WORKING_MEMORY - taken
    if spare <= _SMALLEST_TABLES:
        budget = format_memory(parse_memory(memory))
        raise MemoryBudgetExceeded(
            tr("a memory budget of {budget} leaves no room for a search", budget=budget)
        )
    return spare


def table_budgets(memory: int | str | None, taken: int = 0) -> tuple[int, int]:
    """The bytes for the search and for the solver, beside those that are already `taken`."""
    spare = table_budget(memory, taken)
    return (spare, spare) if memory is None else (spare // 2, spare // 2)


class SearchPlayer:
    """Looks ahead for `move_time` seconds a move, within a `memory` budget such as "200M".

    Where the solver may answer in that time, it goes first. `nodes` replaces the clock by a number
    of positions: the same board and `seed` then always give the same move.
    """

    _solver_bytes = DEFAULT_TABLE  # for the pickles of the first release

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
        search_bytes, self._solver_bytes = table_budgets(memory)
        self._thinker = Thinker(native_seed(seed), search_bytes)

    def choose(self, board: Board | Position) -> tuple[int, int]:
        """The best (row, col) found. A move that is forced or wins comes at once."""
        return self._opinion(board, prove=False).move

    def advise(self, board: Board | Position) -> Advice:
        """The best move found. Any time that is left goes into proving the result."""
        return Advice(*self._opinion(board, prove=True)[:2])

    def _opinion(self, board: Board | Position, prove: bool) -> Opinion:
        """Think within this player's limit."""
        own = playable(board)
        adviser = Adviser(own, self._thinker, self._solver_bytes)
        return adviser.opinion(own, Allowance(self._move_time, self._nodes_on(own)), prove)

    def _nodes_on(self, board: LinkedBoard) -> int | None:
        """The positions that a move may take, if they replace the clock."""
        return self._nodes


class Club(SearchPlayer):
    """The level below expert. Under gravity it takes more nodes to be clearly above casual."""

    def _nodes_on(self, board: LinkedBoard) -> int:
        return 50_000 if board.gravity else 5000
