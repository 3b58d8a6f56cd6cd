"""Runs the threat prover: its questions take turns, on any number of threads."""

import math
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.stone import Stone
from gomoku_fast._patterns.board import PatternPosition
from gomoku_fast._patterns.search import ENTRY_BYTES, Search, TranspositionTable
from gomoku_fast._patterns.tables import pattern_position
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.workers import run_workers
from gomoku_fast._solving.threats import (
    ATTACKS_OF_STYLE,
    LONGEST_PROOF,
    ThreatProver,
    ThreatTables,
    Transcript,
)

_FIRST_TURN, _SHARED_TURN, _LONGEST_TURN = 256, 10_000, 4_000_000  # steps
_OUTSIDER_SHARE = 12  # the colour whose win looks dearer gets a turn that is so many times shorter
_MOVER_ODDS = 30  # the mover's win has to look so many times dearer for that
_ANY_MOVE = len(ATTACKS_OF_STYLE) - 1  # the style that tries them all
_ENDLESS = 1 << 62
_RIVALS = 3  # moves that it scores in full, or it would seldom look beyond its first choice


class Win(NamedTuple):
    """A proved win, the mover's cell or None if any will do, and the most moves to the end."""

    winner: Stone
    cell: int | None
    moves: int


def _alike(style: int, rule: str) -> list[int]:
    """The styles that try the same moves as this one. Under renju some add quiet moves."""
    same = [other for other, each in enumerate(ATTACKS_OF_STYLE) if each == ATTACKS_OF_STYLE[style]]
    return [style] if rule == "renju" else same


class ThreatSearch:
    """Looks for wins under one set of rules, and keeps all that it finds."""

    def __init__(self, control: Control, board: LinkedBoard, threads: int) -> None:
        self._control, self._threads = control, threads
        self.tables = ThreatTables(control, board.rows * board.cols)
        self._cols = board.cols
        self.progress = 0.0  # of a long proof: the share of the first defences that is refuted
        self.written = 0.0  # and the share whose proof is written

    def turns(
        self, board: LinkedBoard, colours: list[Stone], moves: int, step_limit: int
    ) -> Iterator[Win | None]:
        """None after each turn, and then a win of one of the colours within so many moves.

        It ends without one if more work would not help. The control's work is held to a limit.
        """
        crews: dict[Stone, list[ThreatProver]] = {colour: [] for colour in colours}
        costs = dict.fromkeys(product(range(len(ATTACKS_OF_STYLE)), colours), 0.0)
        turn, moves = _FIRST_TURN, min(moves, LONGEST_PROOF)
        while costs:
            for style, colour in filter(costs.__contains__, list(costs)):
                rival = costs.get((style, colour.opponent), math.inf)
                odds = _MOVER_ODDS if colour is board.turn else 1 / _MOVER_ODDS
                steps = turn // _OUTSIDER_SHARE if costs[style, colour] > odds * rival > 0 else turn
                steps = min(steps, step_limit - self._control.work_done)
                crew = self._fill(crews[colour], board, colour, steps)
                cost, prover = self._take_turn(crew, style, moves, steps)
                if cost == 0:
                    yield Win(colour, *prover.proof)
                    return
                self._control.check()
                costs[style, colour] = cost or math.inf
                for other in _alike(style, board.rule) if cost is None else ():
                    costs.pop((other, colour), None)
                if steps == _LONGEST_TURN and style == _ANY_MOVE:
                    self.progress = max(self.progress, prover.progress)
                yield None
            turn = min(turn + turn // 2, _LONGEST_TURN)

    def write(self, board: LinkedBoard, winner: Stone, sink: Callable[[bytes], object]) -> None:
        """Give a Transcript's tokens for a win that has been proved."""
        control, [prover] = self._control, self._fill([], board, winner, 1)

        def give(tokens: bytes) -> None:
            self.written = max(self.written, prover.progress)
            sink(tokens)

        transcript = Transcript(control, self.tables, give)
        cost = prover.advance(control, _ANY_MOVE, LONGEST_PROOF, _ENDLESS, False, transcript)
        transcript.close()
        if cost != 0:
            control.check()
            raise BudgetExceeded("the proof could not be put together again")

    def _fill(
        self, crew: list[ThreatProver], board: LinkedBoard, attacker: Stone, steps: int
    ) -> list[ThreatProver]:
        """The provers for a turn. Only a long one is worth more threads."""
        if steps <= 0:
            raise BudgetExceeded("the solver has used up its steps")
        size = self._threads if steps >= _SHARED_TURN else 1
        while len(crew) < size:
            position = pattern_position(self._control, board, 0)
            attacks = attacker is board.turn
            crew.append(ThreatProver(self._control, self.tables, position, attacks, self._advise))
        return crew[:size]

    def _advise(self, position: PatternPosition, nodes: int) -> int:
        """The best cell by alpha-beta, in the position that a prover has reached.

        The table is new. A winner's score grows with depth, so an old one would favour old moves.
        """
        control, search = self._control, Search()
        table = TranspositionTable(control, min(nodes * ENTRY_BYTES, control.memory_left // 8))
        search.begin(control, position, table, _RIVALS, True)
        while not search.is_final and search.deepen(control, nodes):
            pass
        row, col = next(iter(search.scored_moves()))
        return row * self._cols + col

    def _take_turn(
        self, crew: list[ThreatProver], style: int, moves: int, steps: int
    ) -> tuple[float | None, ThreatProver]:
        """The least cost that is left after a turn, and the prover that has it."""
        control, before = self._control, sum(prover.steps for prover in crew)
        self.tables.begin_turn()

        def work(number: int) -> float | None:
            return crew[number].advance(control, style, moves, steps // len(crew), len(crew) > 1)

        costs = run_workers(control, work, len(crew)) if len(crew) > 1 else [work(0)]
        control.report_work(max(1, sum(prover.steps for prover in crew) - before))
        cost = 0 if 0 in costs else None if None in costs else costs[0]
        return cost, crew[costs.index(cost)]
