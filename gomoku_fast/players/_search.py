"""The player that asks the engine."""

from copy import copy
from dataclasses import dataclass
from typing import Any, Literal

from gomoku_fast._board import Board
from gomoku_fast._engine.engine import Engine
from gomoku_fast._engine.evaluation import DEFAULT_MOVE_TIME, Evaluation, move_limit
from gomoku_fast._game.linked_board import rules_of
from gomoku_fast._game.position import Position, checked_source
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.checks import seconds
from gomoku_fast.players._player import best_move


@dataclass(frozen=True)
class Advice:
    """A move, and the result under perfect play if the search proved it."""

    move: tuple[int, int]
    proved: Literal["black", "white", "draw"] | None


class SearchPlayer:
    """Looks ahead for `move_time` seconds a move, within a `memory` budget such as "200M".

    `nodes` replaces the clock by a number of positions: the same board and `seed` then always give
    the same move.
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
        self._nodes = move_limit(move_time, nodes).nodes
        seed = native_seed(None) if seed is None and nodes is None else seed
        self._engine = Engine(memory, seed=seed, book=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if "_thinker" in state:  # in the pickles of 1.0.0 and 1.1.0
            self._engine = vars(self).pop("_thinker")

    def choose(self, board: Board | Position) -> tuple[int, int]:
        """The best (row, col) found. A move that is forced or wins comes at once."""
        return best_move(self._evaluate(board, prove=False))

    def advise(self, board: Board | Position) -> Advice:
        """The best move found. Any time that is left goes into proving the result."""
        found = self._evaluate(board, prove=True)
        return Advice(best_move(found), found.proved)

    def _evaluate(self, board: Board | Position, prove: bool) -> Evaluation:
        """Think within this player's limit. Only with empty tables do nodes repeat a move."""
        nodes = self._nodes_under(rules_of(checked_source(board)).gravity)
        engine = copy(self._engine) if nodes or self._engine.is_busy else self._engine
        return engine.analyse(board, move_limit(self._move_time, nodes), top=1, prove=prove)

    def _nodes_under(self, gravity: bool) -> int | None:
        """The positions that a move may take, if they replace the clock."""
        return self._nodes


class Club(SearchPlayer):
    """The level below expert. Under gravity it takes more nodes to be clearly above casual."""

    def _nodes_under(self, gravity: bool) -> int:
        return 50_000 if gravity else 5000
