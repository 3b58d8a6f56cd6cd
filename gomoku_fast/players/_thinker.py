"""Runs the native engine on a board of any size."""

import math
from collections.abc import Callable
from typing import NamedTuple

from gomoku_fast._engines.needs import PACKED
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import loses_at_once
from gomoku_fast._runtime.budget import MEGABYTE
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.workers import run_workers
from gomoku_fast.players._engine import ENTRY_BYTES, Engine, Memory
from gomoku_fast.players._oversize import cropped, focus, winning_move
from gomoku_fast.players._tables import engine_for

DEFAULT_TABLE = 256 * MEGABYTE
WORKING_MEMORY = 7 * MEGABYTE  # the engine and its tables, on the largest board

_ENTRIES_A_SECOND = 2_000_000
_SMALLEST_TABLE = 1 << 16
_CELLS_OF_PLENTY = 25  # a board of so many has more positions than any table holds


class Choice(NamedTuple):
    """A move, and whether the mover provably wins (1), draws (0) or loses (-1)."""

    move: Cell
    outcome: int | None = None
    score: int = 0  # the search's opinion for the mover; 200 is a factor e in the odds


class Candidate(NamedTuple):
    """A move as the search sees it."""

    choice: Choice  # whose outcome is that of this very move
    line: tuple[Cell, ...]  # the play that it expects, from this move on


class _Limits(NamedTuple):
    """What one request may spend, and on what."""

    clock: Control
    nodes: int | None
    moves: int  # the most candidates
    prove: bool


def _consult(board: LinkedBoard, ask: Callable[[LinkedBoard], list[Candidate]]) -> list[Candidate]:
    """The engine's candidates. On too large a board there is only one."""
    if PACKED.is_met_by(board.rules):
        return ask(board)
    choice = _choice_in_part(board, lambda part: ask(part)[0].choice.move)
    return [Candidate(choice, (choice.move,))]


def _choice_in_part(board: LinkedBoard, choose: Callable[[LinkedBoard], Cell]) -> Choice:
    """A win, a block, or else the move that is chosen in one part of the board."""
    if win := winning_move(board, board.turn):
        return Choice(win, 1)
    if (block := winning_move(board, board.turn.opponent)) and not loses_at_once(board, block):
        return Choice(block)
    part, (bottom, left) = cropped(board)
    row, col = choose(part)
    if board.gravity:  # the column's stones may end below the part
        return Choice(next(cell for cell in board.legal_moves() if cell[1] == left + col))
    move = bottom + row, left + col  # stones beyond the part may make it a forbidden one
    return Choice(focus(board) if loses_at_once(board, move) else move)


def glance(board: LinkedBoard, seed: int, blur: int, wary: bool) -> Cell:
    """A move without search. A larger `blur` is more random; only the `wary` see forks coming."""

    def ask(held: LinkedBoard) -> list[Candidate]:
        move = engine_for(held, seed, shapes_only=True).glance(seed, blur, wary)
        return [Candidate(Choice(move), (move,))]

    return _consult(board, ask)[0].choice.move


def _best_in_turn(
    engine: Engine, control: Control, memory: Memory, limits: _Limits
) -> list[Candidate]:
    """The best move, then the best of the others, and so on. The first gets half of the effort."""
    found: list[Candidate] = []
    others = limits.moves - 1
    while len(found) <= others:
        shares = others - len(found) + 1 if found else min(2, limits.moves)
        nodes = limits.nodes and max(1, limits.nodes // (2 * others if found else shares))
        seconds, skipped = limits.clock.seconds_left / shares, [each.line[0] for each in found]
        if not (best := engine.think(control, memory, seconds, nodes, limits.prove, skipped)):
            break
        move, outcome, score, _, line = best
        if found and outcome != 1:  # a longer search has preferred the move before
            score = min(score, found[-1].choice.score)
        found.append(Candidate(Choice(move, outcome, score), line))
    return sorted(found, key=lambda each: each.choice.outcome != 1)


class Thinker:
    """Searches, and keeps its table of at most `table_bytes` from one timed move to the next.

    A search is cut short once `hurry()` is true.
    """

    def __init__(
        self, seed: int, table_bytes: int = DEFAULT_TABLE, hurry: Callable[[], bool] = bool
    ) -> None:
        self._hurry = hurry
        self._seed = seed
        self._table_bytes = table_bytes
        self._kept: list[tuple[int, Memory]] = []  # taken out while in use: threads never share

    def __reduce__(self) -> tuple[type["Thinker"], tuple[int, int]]:
        return Thinker, (self._seed, self._table_bytes)

    def for_nodes(self, board: LinkedBoard, nodes: int, prove: bool = False) -> Choice:
        """The choice after so many positions, which depends on nothing but the arguments."""
        return self.candidates(board, 1, nodes=nodes, prove=prove)[0].choice

    def for_seconds(self, board: LinkedBoard, seconds: float, prove: bool = False) -> Choice:
        """The choice when the time is up, or sooner if more search cannot change it."""
        return self.candidates(board, 1, seconds, prove=prove)[0].choice

    def candidates(
        self,
        board: LinkedBoard,
        most: int,
        seconds: float = math.inf,
        nodes: int | None = None,
        prove: bool = True,
    ) -> list[Candidate]:
        """Up to `most` sensible moves, the best first, within `nodes` or else `seconds`.

        The outcome of the first is also that of the position.
        """
        if nodes is not None:
            memory = Memory(self._table_size(board, nodes))
            return self._think(board, memory, _Limits(Control(), nodes, most, prove))
        clock, wanted = Control(seconds), self._table_size(board, seconds * _ENTRIES_A_SECOND)
        try:
            size, memory = self._kept.pop()
        except IndexError:
            size = 0
        if 2 * size <= wanted:
            memory = Memory(0)  # lets go of the old table first
            size, memory = wanted, Memory(wanted)
        try:
            return self._think(board, memory, _Limits(clock, None, most, prove))
        finally:
            self._kept[:] = [(size, memory)]

    def _table_size(self, board: LinkedBoard, entries: float) -> int:
        """The bytes for a table that should hold so many entries, or all positions of a board."""
        entries = min(entries, 3 ** min(board.rows * board.cols, _CELLS_OF_PLENTY))
        return int(min(self._table_bytes, max(_SMALLEST_TABLE, entries * ENTRY_BYTES)))

    def _think(self, board: LinkedBoard, memory: Memory, limits: _Limits) -> list[Candidate]:
        """Search on a worker thread, so that this one hears Ctrl-C."""
        control = Control()  # no deadline: the engine finishes a trivial endgame regardless

        def tick() -> None:
            if self._hurry():
                control.stop()

        def ask(held: LinkedBoard) -> list[Candidate]:
            engine = engine_for(held, self._seed)
            return run_workers(
                control, lambda _: _best_in_turn(engine, control, memory, limits), tick=tick
            )[0]

        return _consult(board, ask)
