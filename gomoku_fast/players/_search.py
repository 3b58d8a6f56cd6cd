"""The player that asks the engine."""

import math
import random
from copy import copy
from dataclasses import dataclass
from typing import Any, Literal

from gomoku_fast._board import Board
from gomoku_fast._engine.engine import Engine
from gomoku_fast._engine.evaluation import DEFAULT_MOVE_TIME, Evaluation, move_limit
from gomoku_fast._engine.oversize import is_oversize
from gomoku_fast._game.linked_board import LinkedBoard, rules_of
from gomoku_fast._game.position import Position, checked_source, stones_on
from gomoku_fast._game.stone import Stone
from gomoku_fast._patterns.search import DECIDED_SCORE
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.checks import seconds
from gomoku_fast.players._player import best_move, playable

_OPENING = 14  # stones, before which a level varies its moves
_RIVALS = 4  # of which it takes one
_NODES_TO_COMPARE = 200  # for each, at least
_MARGIN = 25  # by which its score may be below the best
_ROUGH_MARGIN, _ROUGH_NODES = 70, 100_000  # under gravity, for a search of fewer nodes
_SLOWER_BY = 2  # moves, in a decided game


@dataclass(frozen=True)
class Advice:
    """A move, and the result under perfect play if the search proved it."""

    move: tuple[int, int]
    proved: Literal["black", "white", "draw"] | None


class SearchPlayer:
    """Looks ahead for `move_time` seconds a move, within a `memory` budget such as "200M".

    `nodes` replaces the clock by a number of positions: on one of its `threads`, the same board
    and `seed` then always give the same move.
    """

    _seed: int | None = 0  # for the pickles of 1.1.0

    def __init__(
        self,
        *,
        move_time: float = DEFAULT_MOVE_TIME,
        nodes: int | None = None,
        memory: int | str | None = None,
        seed: int | None = None,
        threads: int | None = 1,
    ) -> None:
        self._move_time = seconds("move_time", move_time)
        self._nodes = move_limit(move_time, nodes).nodes
        self._seed = seed
        seed = native_seed(None) if seed is None and nodes is None else seed
        self._engine = Engine(memory, threads, seed, book=False)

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

    def _evaluate(self, board: Board | Position, prove: bool, top: int = 1) -> Evaluation:
        """Think within this player's limit. Only with empty tables do nodes repeat a move."""
        nodes = self._nodes_under(rules_of(checked_source(board)).gravity)
        nodes = nodes and max(nodes, _NODES_TO_COMPARE * (top - 1))
        engine = copy(self._engine) if nodes or self._engine.is_busy else self._engine
        return engine.analyse(board, move_limit(self._move_time, nodes), top, prove=prove)

    def _nodes_under(self, gravity: bool) -> int | None:
        """The positions that a move may take, if they replace the clock."""
        return self._nodes


class Level(SearchPlayer):
    """In the opening it takes any move that seems about as good as the best."""

    def choose(self, board: Board | Position) -> tuple[int, int]:
        """A good (row, col). With a seed, the same board gives the same move."""
        if stones_on(checked_source(board)) >= _OPENING or _is_urgent(playable(board)):
            return super().choose(board)
        rivals = self._evaluate(board, prove=False, top=_RIVALS).candidates
        is_rough = rules_of(board).gravity and (self._nodes_under(True) or math.inf) < _ROUGH_NODES
        best, margin = rivals[0], _ROUGH_MARGIN if is_rough else _MARGIN
        least = best.score - (_SLOWER_BY if abs(best.score) >= DECIDED_SCORE else margin)
        moves = [each.move for each in rivals if each.score >= least and each.proved == best.proved]
        return random.Random(None if self._seed is None else f"{self._seed} {moves}").choice(moves)


def _is_urgent(board: LinkedBoard) -> bool:
    """Whether a side could end the game with one stone. Such a move deserves no comparing."""
    moves = [] if is_oversize(board) else board.legal_moves()
    return not moves or any(board._winner_after(*m, side) is side for m in moves for side in Stone)


class Club(Level):
    """The level below expert. Under gravity it takes more nodes to be clearly above casual."""

    def _nodes_under(self, gravity: bool) -> int:
        return 50_000 if gravity else 5000
