"""Dr. NIM: perfect within his range, and honest beyond it."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from gomoku_fast._runtime.budget import new_control, parse_memory
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter
from nim._common.jobs import run_job
from nim._game.moves import Move
from nim._game.position import Position
from nim._public_game import Game, private_copy
from nim._solving.formula import by_formula
from nim._solving.solve import by_small_table, by_table
from nim._solving.solver import Solver

# In units of effort. They count work and not seconds, so his moves are the same on any machine.
_EXACT_RANGE = 200_000_000
_MINIATURE_RANGE = 15_000_000
_PERIOD = 4
_FLOORS = (1000, 96, 48, 32, 24, 16, 12, 8, 4)  # multiples of _PERIOD that no one move empties
_EQUAL_PILES = (8, 6, 4, 2)


@dataclass(frozen=True)
class Advice(Tabular):
    """A `move`. If it is `proved` to be perfect play, `winner` says who wins; otherwise None."""

    move: Move
    proved: bool
    winner: int | None


class DrNim:
    """Gives the same advice as `advise`, but keeps his table from move to move."""

    def __init__(self, *, memory: int | str | None = None) -> None:
        self._memory = None if memory is None else parse_memory(memory)
        self._table: tuple[Solver, Control] | None = None
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("a DrNim cannot be copied or pickled; make a new one")

    def advise(self, game: Game | Position, *, progress: Progress | None = None) -> Advice:
        """His move for the player whose turn it is. The game is not changed."""
        game, report = private_copy(game), reporter(progress)
        if game.is_over:
            raise ValueError("the game is over")
        if not game._extensions_matter():
            report(1.0)
            return _proved(*by_formula(game))
        with self._lock:
            with suppress(MemoryBudgetExceeded, MemoryError):
                if self._memory is None and (found := by_small_table(game)):
                    report(1.0)
                    return _proved(*found)
                if advice := self._prove(game, _EXACT_RANGE, report):
                    return advice
            return self._guess(game, report)

    def _prove(self, game: Game, most_effort: int, report: Progress) -> Advice | None:
        """Exact advice, or None if it needs a new table of more than `most_effort`."""
        if self._table is not None and self._table[0].covers(game):
            solver, control = self._table
        elif (solver := Solver(game)).effort <= most_effort:
            self._table = None
            control = new_control(None, self._memory)
        else:
            return None

        def job() -> Advice:
            if not solver.covers(game):
                solver.fill(control)
            return _proved(*by_table(game, solver))

        self._table = None  # a job that is cut short leaves its control stopped
        advice = run_job(control, job, solver.sets, report)
        self._table = solver, control
        return advice

    def _guess(self, game: Game, report: Progress) -> Advice:
        """The perfect move of the largest miniature that can be solved at once."""
        for miniature, real_pile in miniatures(game):
            with suppress(MemoryBudgetExceeded, MemoryError):
                if advice := self._prove(miniature, _MINIATURE_RANGE, report):
                    move = replace(advice.move, pile=real_pile[advice.move.pile])
                    return Advice(move, proved=False, winner=None)
        raise MemoryBudgetExceeded(tr("there is too little memory for Dr. NIM to think"))


def advise(
    game: Game | Position, *, memory: int | str | None = None, progress: Progress | None = None
) -> Advice:
    """Dr. NIM's move for the player whose turn it is, and whether it is proved to be perfect."""
    return DrNim(memory=memory).advise(game, progress=progress)


def _proved(winner: int, move: Move | None) -> Advice:
    """The advice that follows from perfect play."""
    assert move is not None, "the game is not over"
    return Advice(move, proved=True, winner=winner)


def miniatures(game: Game) -> Iterator[tuple[Game, list[int]]]:
    """Ever smaller likenesses, each with the real pile for each of its piles.

    Winners tend to repeat with period 4 in each large pile, and two equal piles tend to cancel,
    but that is not proved. Each likeness has only moves that are legal in `game`. The last has at
    most 16 piles of at most 7.
    """
    position = game.position
    steps = [(floor, _EQUAL_PILES[0]) for floor in _FLOORS]
    steps += [(_FLOORS[-1], equal) for equal in _EQUAL_PILES[1:]]
    for floor, equal in steps:
        sizes = [min(size, floor + size % _PERIOD) for size in position.piles]
        kept = _without_pairs(sizes, equal)
        yield Game(replace(position, piles=tuple(sizes[pile] for pile in kept))), kept


def _without_pairs(sizes: list[int], most_equal: int) -> list[int]:
    """The piles that stay when equal ones leave in pairs, down to `most_equal` of each size."""
    room = {size: min(piles, most_equal - piles % 2) for size, piles in Counter(sizes).items()}
    kept = []
    for pile, size in enumerate(sizes):
        if room[size]:
            room[size] -= 1
            kept.append(pile)
    return kept
