"""The lasting part of the search: its table, and a Search for each thread."""

from gomoku_fast._engine.evaluation import Limit
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.rules import Rules
from gomoku_fast._patterns.search import ENTRY_BYTES, Search, TranspositionTable
from gomoku_fast._patterns.tables import pattern_position
from gomoku_fast._runtime.budget import MEGABYTE
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.workers import in_background, run_workers
from gomoku_fast._solving.solver import ENDLESS

THREAD_BYTES = 3 * MEGABYTE  # for a pattern board and its moves, on the largest board
LARGEST_TABLE = 256 * MEGABYTE  # without a budget

_ENTRIES_A_SECOND = 2_000_000
_SMALLEST_TABLE = 1 << 16
_CELLS_OF_PLENTY = 25  # a board of so many has more positions than any table holds
_SOLO_NODES = 3000  # a search this short is over before a new thread could help
_QUICK_SECONDS, _QUICK_NODES = 0.1, 100_000  # Ctrl-C can wait so long, so no worker is needed


class Searcher:
    """All threads search the same position, and help the first through the table."""

    def __init__(self, control: Control, threads: int, seed: int, table_limit: int) -> None:
        self._control, self._threads, self._seed = control, threads, seed
        self._table_limit, self._table_bytes = table_limit, 0
        self._rules: Rules | None = None
        self._searches: list[Search] = []

    @property
    def main(self) -> Search:
        """The search whose moves count."""
        return self._searches[0]

    @property
    def nodes(self) -> int:
        """The positions that all threads have searched."""
        return sum(search.nodes for search in self._searches)

    def bytes_to_begin(self, board: LinkedBoard, limit: Limit) -> int:
        """The most memory that `begin` may ask for."""
        return self._larger_table(board, limit) + self._threads * THREAD_BYTES

    def begin(self, board: LinkedBoard, limit: Limit, top: int, prove: bool) -> None:
        """Take on a position, with a table that suits the limit."""
        size = self._larger_table(board, limit)
        if size or board.rules != self._rules:  # a history is of no use under other rules
            self._rules, self._searches = board.rules, [Search() for _ in range(self._threads)]
        if size:  # the old table goes first
            self._table, self._table_bytes = TranspositionTable(self._control, 0), 0
            self._table, self._table_bytes = TranspositionTable(self._control, size), size
        self._table.grow_older()
        for search in self._searches:
            position = pattern_position(self._control, board, self._seed)
            search.begin(self._control, position, self._table, top, not prove)

    def _larger_table(self, board: LinkedBoard, limit: Limit) -> int:
        """The bytes of a table for the positions of one search, or 0 if the present one will do."""
        timed = self._threads * _ENTRIES_A_SECOND * (limit.seconds or ENDLESS)
        positions = 3 ** min(board.rows * board.cols, _CELLS_OF_PLENTY)
        entries = min(timed, limit.nodes or ENDLESS, positions)
        size = int(min(self._table_limit, max(_SMALLEST_TABLE, entries * ENTRY_BYTES)))
        return size if size >= 2 * self._table_bytes else 0

    def deepen(self, node_limit: int) -> bool:
        """Search one move deeper, and say whether the deadline and the nodes let that finish."""
        control, main, left = self._control, self.main, node_limit - self.nodes
        helpers = self._searches[1:] if main.nodes > _SOLO_NODES and left > _QUICK_NODES else []
        share = left // (1 + len(helpers))
        helping = Control()

        def help_main(number: int) -> None:
            helper, limit = helpers[number], helpers[number].nodes + share
            while not helper.is_final and helper.deepen(helping, limit):
                pass

        for helper in helpers:
            helper.follow(main)
        with in_background(helping, help_main, len(helpers)):
            if left <= _QUICK_NODES or control.seconds_left <= _QUICK_SECONDS:
                return main.deepen(control, main.nodes + share)
            return run_workers(control, lambda _: main.deepen(control, main.nodes + share))[0]
