"""The engine's decisions, within the manager's clocks and memory limit."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from gomoku_fast._engine.engine import Engine
from gomoku_fast._engine.evaluation import Candidate, Evaluation, Limit
from gomoku_fast._engine.swap2 import SEARCHES, check_swap2, chosen_colour, even_stones
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import Position
from gomoku_fast._game.stone import Stone
from gomoku_fast._patterns.tables import pattern_position
from gomoku_fast._pbrain.points import board_for
from gomoku_fast._pbrain.settings import Settings
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.control import Control

Report: TypeAlias = Callable[[Evaluation], object]

_HURRIED_SECONDS = 0.09  # for a search whose stop had come before it began, as in a script


class Brain:
    """Takes positions as points.py keeps them. `hurry()` says whether a stop is waiting."""

    def __init__(self, settings: Settings, hurry: Callable[[], bool]) -> None:
        self._settings, self._hurry = settings, hurry
        self._common: dict[tuple[int | None, int], Engine] = {}  # at most one, by its options
        self._stoppable: Engine | None = None

    def warm_up(self, position: Position) -> None:
        """Make the tables of the rule now, or they would slow the first move."""
        if rule := self._settings.rule:
            pattern_position(Control(), board_for(Position(position.rules), rule), 0)

    def stop(self) -> None:
        """End the search under way, from any thread."""
        if engine := self._stoppable:
            engine.stop()

    def evaluate(self, position: Position, top: int, report: Report) -> Evaluation:
        """The best moves for the side to move."""
        with self._turn(position) as (board, deadline):
            return self._search(board, deadline - time.monotonic(), top, report)

    def swap2(self, position: Position) -> list[Cell]:
        """The stones to add to an opening: none to take Black, and one to take White."""
        if len(position.stones) not in (0, 3, 5):
            raise ValueError("a swap2 opening has no, three or five stones")
        with self._turn(position) as (board, deadline):
            check_swap2(board.rules)
            share = (deadline - time.monotonic()) / SEARCHES

            def judge(board: LinkedBoard) -> Candidate:
                seconds = 0 if self._hurry() else min(share, deadline - time.monotonic())
                return self._search(board, seconds, 1, bool).candidates[0]

            if not board.stone_count:
                return even_stones(board, 3, judge, random.Random())
            judged = judge(board)
            colour = chosen_colour(judged, may_defer=board.stone_count == 3)
            if colour is None:
                return even_stones(board, 2, judge, random.Random())
            return [judged.move] if colour is Stone.WHITE else []

    @contextmanager
    def _turn(self, position: Position) -> Iterator[tuple[LinkedBoard, float]]:
        """The real board, and the time by which its move is due."""
        started = time.monotonic()
        board = board_for(position, self._settings.checked_rule())
        if board.is_over:
            raise ValueError("the game is over")
        yield board, started + self._settings.move_time()
        self._settings.spend(time.monotonic() - started)

    def _search(self, board: LinkedBoard, seconds: float, top: int, report: Report) -> Evaluation:
        """Ask the engine, within the manager's limits on nodes and depth too."""
        engine, settings, is_hurried = self._engine(), self._settings, self._hurry()
        seconds = max(1e-6, min(seconds, _HURRIED_SECONDS) if is_hurried else seconds)
        self._stoppable = None if is_hurried else engine

        def watch(found: Evaluation) -> None:
            report(found)
            if self._hurry():  # the stop may have come just before the engine began
                self.stop()
            if found.depth == settings.limit("max_depth"):
                engine.stop()

        limit = Limit(seconds, settings.limit("max_node"))
        return engine.analyse(board, limit, top, watch, prove=top > 1)

    def _engine(self) -> Engine:
        """The engine, with the manager's limits on memory and threads."""
        options = self._settings.limit("max_memory"), self._settings.limit("thread_num") or 1
        if options not in self._common:
            self._common.clear()
            self._common[options] = Engine(*options, seed=native_seed(None))
        return self._common[options]
