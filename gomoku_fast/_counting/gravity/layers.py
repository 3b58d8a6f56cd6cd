"""Advances all games from one position a move at a time, one profile of heights after another."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby

from gomoku_fast._counting.gravity.line_states import LineSet
from gomoku_fast._counting.gravity.profiles import Merger, Profile
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.lines import Line, Lines, lines_of
from gomoku_fast._counting.results import Tally
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.workers import run_workers

BYTES_PER_SOURCE = 400  # of Python objects, for each move out of a profile
_THREADS_FROM = 200  # states in the average profile


@dataclass(slots=True)
class _Target:
    """A profile to be built. Its empty cells are the bits of `empty`."""

    empty: int
    mirrored: int  # the empty cells of its mirror image; equal to `empty` if that is not merged
    sources: list[tuple[Profile, int, bool]] = field(default_factory=list)


class Layers:
    """If the position is symmetric, one of each two mirror-image profiles stands for both."""

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        lines = lines_of(board)
        self._setting = setting
        self.columns = [
            [cell for cell, _ in cells]
            for _, cells in groupby(enumerate(lines.cells), lambda item: item[1][1])
        ]
        mirror = None if setting.route % 2 else _mirror_cells(lines, board.cols)
        self.is_symmetric = mirror is not None
        self._mirror = mirror or list(range(len(lines.cells)))
        mover, opponent = (self._line_set(each) for each in (lines.mover, lines.opponent))
        self._mergers = [Merger(setting.control, mover, opponent) for _ in range(setting.threads)]
        everything = (1 << len(lines.cells)) - 1
        self._layer = [(everything, everything, Profile())]
        self._wins: list[int] = []
        self.sizes = [(1, 1)]  # (profiles, states) of each layer so far

    def _line_set(self, lines: list[Line]) -> LineSet:
        """The native form of one player's lines."""
        numbers = {line: number for number, line in enumerate(lines)}
        images = [numbers[_image(line, self._mirror)] for line in lines]
        return LineSet(self._setting.control, len(self._mirror), lines, images)

    @property
    def is_finished(self) -> bool:
        """Whether every game has ended."""
        return not self._layer or len(self._wins) == len(self._mirror)

    def tally(self) -> Tally:
        """The result, once finished."""
        return [sum(profile.ways for _, _, profile in self._layer), *self._wins]

    def advance_until(self, is_enough: Callable[[], bool]) -> bool:
        """Advance until it is enough, or to the end. False if the memory ran out."""
        with suppress(MemoryBudgetExceeded):
            while not (is_enough() or self.is_finished):
                self.advance()
            return True
        return False

    def advance(self) -> None:
        """Make one more move in every game. A profile is freed once its successors are built."""
        control = self._setting.control
        profiles, states = self.sizes[-1]
        threads = self._setting.threads if states > _THREADS_FROM * profiles else 1
        bookkeeping = BYTES_PER_SOURCE * profiles * len(self.columns)
        control.charge(bookkeeping)
        try:
            targets = self._targets()
            self._layer = []
            outcomes = run_workers(control, lambda number: self._build(number, targets), threads)
        finally:
            control.charge(-bookkeeping)
        if None in outcomes:
            raise MemoryBudgetExceeded("this count needs more memory than its budget allows")
        self._wins.append(sum(wins or 0 for wins in outcomes))
        self.sizes.append((len(self._layer), sum(profile.states for _, _, profile in self._layer)))

    def _targets(self) -> deque[_Target]:
        """The next layer's profiles, in an order that finishes with each source soon."""
        masks = [sum(1 << cell for cell in column) for column in self.columns]
        targets: dict[int, _Target] = {}
        for empty, mirrored, profile in self._layer:
            self._setting.control.check()
            for rest in filter(None, map(empty.__and__, masks)):
                cell = (rest & -rest).bit_length() - 1
                image = self._mirror[cell]
                after, mirrored_after = empty ^ 1 << cell, mirrored ^ 1 << image
                if after <= mirrored_after:
                    target = targets.setdefault(after, _Target(after, mirrored_after))
                    target.sources.append((profile, cell, False))
                if mirrored_after <= after and mirrored != empty:
                    target = targets.setdefault(mirrored_after, _Target(mirrored_after, after))
                    target.sources.append((profile, image, True))
        return deque(targets[empty] for empty in sorted(targets))

    def _build(self, thread: int, targets: deque[_Target]) -> int | None:
        """Build targets until none is left. Returns the games won, or None without memory."""
        wins, size, mover = 0, len(self._mirror) // 8 + 1, len(self._wins) % 2
        while True:
            try:
                target = targets.popleft()
            except IndexError:
                return wins
            try:
                empty = target.empty.to_bytes(size, "little")
                profile = self._mergers[thread].merge(target.sources, empty, mover)
            except MemoryBudgetExceeded:  # raising would stop the job, which can still be split
                targets.clear()
                return None
            won = sum(source.ways for source, _, _ in target.sources) - profile.ways
            wins += won if target.empty == target.mirrored else 2 * won
            if profile.states:
                self._layer.append((target.empty, target.mirrored, profile))


def _image(line: Line, mirror: list[int]) -> Line:
    """The mirror image of a line."""
    return tuple(sorted(mirror[cell] for cell in line))


def _mirror_cells(lines: Lines, cols: int) -> list[int] | None:
    """Each empty cell's mirror image, if mirroring changes neither the cells nor the lines."""
    numbers = {cell: number for number, cell in enumerate(lines.cells)}
    mirror = [numbers.get((row, cols - 1 - col), -1) for row, col in lines.cells]
    if -1 in mirror:
        return None
    players = (lines.mover, lines.opponent)
    same = all(sorted(_image(line, mirror) for line in each) == each for each in players)
    return mirror if same else None
