"""The count under gravity as a job. What does not fit in memory is split by its first moves."""

import math
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeAlias

from gomoku_fast._core.errors import MemoryBudgetExceeded
from gomoku_fast._core.linked_board import LinkedBoard
from gomoku_fast._counting.branches import BranchingJob, count_after, next_cells, openings
from gomoku_fast._counting.gravity.growth import later_layers
from gomoku_fast._counting.gravity.layers import BYTES_PER_SOURCE, Layers
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.results import Tally, add_tallies

_SECONDS_PER_STATE = 8e-8
_SECONDS_PER_PROFILE = 4e-5  # spent in Python, so threads do not share it
_BYTES_PER_STATE = 22
_PROBE_SECONDS = 0.4  # by those figures
_HOPELESS_PROFILES = 10**15  # then one layer is probe enough
_MOST_SPLITS = 8  # first moves

_Stones: TypeAlias = tuple[tuple[int, int, int], ...]


class GravityJob(BranchingJob):
    """Plans by counting the first layers, and carries on from there if it is not split."""

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self._one_at_a_time = threading.Lock()  # a part uses all threads and memory
        self._counted: dict[_Stones, Tally] = {}
        self._too_early = -1  # positions with up to this many moves do not fit
        probe = Layers(board, setting)
        rooms = [len(column) for column in probe.columns]
        self._columns, self._is_symmetric = len(rooms), probe.is_symmetric
        is_hopeless = math.prod(room + 1 for room in rooms) > _HOPELESS_PROFILES
        seconds = 2 * _SECONDS_PER_PROFILE if is_hopeless else _PROBE_SECONDS
        fits = self._advance(probe, lambda: self._cost(probe.sizes, 1) > seconds)
        self._sizes: list[tuple[float, float]] = [*probe.sizes]
        if not probe.is_finished:
            self._sizes += later_layers(probe.sizes, rooms)
        self.parts = openings(board, 2) if setting.needs_parts else [()]
        self._probe = probe if fits and not setting.needs_parts else None

    def _cost(self, sizes: Sequence[tuple[float, float]], threads: int) -> float:
        """The seconds that layers of these (profiles, states) take."""
        return sum(p * _SECONDS_PER_PROFILE + s * _SECONDS_PER_STATE / threads for p, s in sizes)

    def _advance(self, layers: Layers, is_enough: Callable[[], bool]) -> bool:
        """Advance until the end, or until it is enough. False if the memory ran out."""
        with suppress(MemoryBudgetExceeded):
            while not (layers.is_finished or is_enough()):
                layers.advance()
            return True
        return False

    def count_position(self, board: LinkedBoard) -> Tally:
        """Count in one go if that fits, and otherwise by first moves."""
        with self._one_at_a_time:
            tally = self._count(board, 1.0)
            self.running_share = 0.0
            return tally

    def _count(self, board: LinkedBoard, share: float) -> Tally:
        """The tally of a position that makes up `share` of the running part.

        Once a position has not fitted, others with as few moves are split without trying.
        """
        key, before = self._key(board), self.running_share
        if key not in self._counted:
            tally = self._count_whole(board, share) if board.move_count > self._too_early else None
            if tally is None:
                self.running_share = before
                self._too_early = max(self._too_early, board.move_count)
            self._counted[key] = tally or self._count_split(board, share)
        self.running_share = before + share
        return self._counted[key]

    def _key(self, board: LinkedBoard) -> _Stones:
        """The same for all move orders, and on an even route for the mirror image too."""
        stones = [(number % 2, row, col) for number, (row, col) in enumerate(board.moves)]
        image = [(colour, row, board.cols - 1 - col) for colour, row, col in stones]
        return tuple(min(sorted(stones), sorted(stones if self.setting.route % 2 else image)))

    def _count_whole(self, board: LinkedBoard, share: float) -> Tally | None:
        """The tally, or None if it does not fit."""
        layers, self._probe = self._probe or Layers(board, self.setting), None
        before, whole = self.running_share, self._cost(self._sizes, 1)

        def report() -> bool:
            self.running_share = before + share * min(1.0, self._cost(layers.sizes, 1) / whole)
            return False

        return layers.tally() if self._advance(layers, report) else None

    def _count_split(self, board: LinkedBoard, share: float) -> Tally:
        """Add up the first moves."""
        if board.move_count - self.board.move_count >= _MOST_SPLITS:
            raise MemoryBudgetExceeded("this count does not fit its memory budget, even in parts")
        cells = next_cells(board)
        return add_tallies(
            (0, count_after(board, (cell,), lambda branch: self._count(branch, share / len(cells))))
            for cell in cells
        )

    def _unsplit_memory(self) -> float:
        """The peak of the count in one go."""
        per_profile = BYTES_PER_SOURCE * self._columns
        return max(p * per_profile + s * _BYTES_PER_STATE for p, s in self._sizes)

    def seconds(self, rough: bool = False) -> float:
        """A split about halves the memory, but the first one loses a symmetry that did so too."""
        excess = self._unsplit_memory() / max(1, self.setting.control.memory_limit)
        splits = max(
            math.ceil(math.log2(excess)) + (excess > 1 and self._is_symmetric),
            self.setting.needs_parts,
        )
        growth = math.pow(max(1.0, self._columns / 2), min(splits, _MOST_SPLITS))
        return self._cost(self._sizes, self.setting.threads) * growth

    def memory(self) -> int:
        """The widest layer, or the budget if the count has to be split."""
        wanted = min(self._unsplit_memory(), self.setting.control.memory_limit)
        return max(int(wanted), super().memory())
