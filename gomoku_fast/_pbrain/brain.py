"""The engine's decisions, within the manager's clocks and memory limit."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import Position
from gomoku_fast._game.rules import RULE_NAMES
from gomoku_fast._game.stone import Stone
from gomoku_fast._pbrain.points import board_for
from gomoku_fast._pbrain.settings import Settings
from gomoku_fast._runtime.budget import native_seed, process_overhead
from gomoku_fast.players._search import table_budget
from gomoku_fast.players._swap2 import SEARCHES, check_swap2, chosen_colour, even_stones
from gomoku_fast.players._thinker import Choice, Thinker, glance


class Brain:
    """Takes positions as points.py keeps them. A search is cut short once `hurry()` is true."""

    def __init__(self, settings: Settings, hurry: Callable[[], bool]) -> None:
        self._settings, self._hurry = settings, hurry
        self._thinkers: dict[int | None, Thinker] = {}  # at most one, by its memory limit

    def warm_up(self, empty: Position) -> None:
        """Do now what would otherwise slow the first move. The rule may not be known yet."""
        for rule in RULE_NAMES:
            glance(board_for(empty, rule), 0, 0, True)
        process_overhead()

    def move(self, position: Position) -> Cell:
        """The best move for the side to move."""
        with self._turn(position, searches=1) as (board, judge):
            return judge(board).move

    def swap2(self, position: Position) -> list[Cell]:
        """The stones to add to an opening: none to take Black, and one to take White."""
        if len(position.stones) not in (0, 3, 5):
            raise ValueError("a swap2 opening has no, three or five stones")
        with self._turn(position, SEARCHES) as (board, judge):
            check_swap2(board.rules)
            if not board.stone_count:
                return even_stones(board, 3, judge, random.Random())
            judged = judge(board)
            colour = chosen_colour(judged, may_defer=board.stone_count == 3)
            if colour is None:
                return even_stones(board, 2, judge, random.Random())
            return [judged.move] if colour is Stone.WHITE else []

    @contextmanager
    def _turn(
        self, position: Position, searches: int
    ) -> Iterator[tuple[LinkedBoard, Callable[[LinkedBoard], Choice]]]:
        """The real board, and a search that takes an equal share of the time for one move."""
        started = time.monotonic()
        board, thinker = board_for(position, self._settings.checked_rule()), self._thinker()
        seconds = self._settings.move_time()

        def judge(board: LinkedBoard) -> Choice:
            left = seconds - (time.monotonic() - started)
            return thinker.for_seconds(board, max(0.0, min(seconds / searches, left)))

        yield board, judge
        self._settings.spend(time.monotonic() - started)

    def _thinker(self) -> Thinker:
        """The search, with a table that fits the manager's memory limit."""
        limit = self._settings.max_memory
        if limit not in self._thinkers:
            self._thinkers.clear()
            self._thinkers[limit] = Thinker(native_seed(None), table_budget(limit), self._hurry)
        return self._thinkers[limit]
