"""The count under gravity as a job. What does not fit in memory is split by its first moves."""

import math
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from gomoku_fast._core.errors import MemoryBudgetExceeded
from gomoku_fast._core.linked_board import LinkedBoard
from gomoku_fast._counting.branches import BranchingJob, next_cells, openings
from gomoku_fast._counting.gravity.growth import later_layers
from gomoku_fast._counting.gravity.layers import BYTES_PER_SOURCE, Layers
from gomoku_fast._counting.job import Setting, replay
from gomoku_fast._counting.results import Tally, add_tallies

_SECONDS_PER_STATE = 8e-8
_SECONDS_PER_PROFILE = 4e-5  # spent in Python, so threads do not share it
_BYTES_PER_STATE = 22
_PROBE_SECONDS = 0.4  # by those figures
_HOPELESS_PROFILES = 10**15  # then one layer is probe enough
_MOST_SPLITS = 8  # first moves


class GravityJob(BranchingJob):
    """Plans by counting the first layers, and carries on from there if it is not split."""

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self._one_at_a_time = threading.Lock()  # a part uses all threads and memory
        probe = Layers(board, setting)
        rooms = [len(column) for column in probe.columns]
        self._columns = len(rooms)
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
            tally = self._count_whole(board) or self._count_split(board, 1.0)
            self.running_share = 0.0
            return tally

    def _count_whole(self, board: LinkedBoard, share: float = 1.0) -> Tally | None:
        """The tally, or None if it does not fit. It makes up `share` of the running part."""
        layers, self._probe = self._probe or Layers(board, self.setting), None
        before, whole = self.running_share, self._cost(self._sizes, 1)

        def report() -> bool:
            self.running_share = before + share * min(1.0, self._cost(layers.sizes, 1) / whole)
            return False

        fits = self._advance(layers, report)
        self.running_share = before + share * fits
        return layers.tally() if fits else None

    def _count_split(self, board: LinkedBoard, share: float) -> Tally:
        """Add up the first moves. Once one is too large, the others are split without trying."""
        if board.move_count - self.board.move_count >= _MOST_SPLITS:
            raise MemoryBudgetExceeded("this count does not fit its memory budget, even in parts")
        cells, tallies, fits = next_cells(board), [], True
        for cell in cells:
            branch = replay(board, (cell,))
            if branch.is_over:
                tallies.append((0, self.count_after(board, (cell,))))
                continue
            tally = self._count_whole(branch, share / len(cells)) if fits else None
            fits = tally is not None
            tallies.append((1, tally or self._count_split(branch, share / len(cells))))
        return add_tallies(tallies)

    def _unsplit_memory(self) -> float:
        """The peak of the count in one go."""
        per_profile = BYTES_PER_SOURCE * self._columns
        return max(p * per_profile + s * _BYTES_PER_STATE for p, s in self._sizes)

    def seconds(self, rough: bool = False) -> float:
        """Each first move that is split off about halves the memory, in every column's branch."""
        excess = self._unsplit_memory() / max(1, self.setting.control.memory_limit)
        splits = max(math.ceil(math.log2(excess)), self.setting.needs_parts)
        growth = math.pow(max(1.0, self._columns / 2), min(splits, _MOST_SPLITS))
        return self._cost(self._sizes, self.setting.threads) * growth

    def memory(self) -> int:
        """The widest layer, or the budget if the count has to be split."""
        wanted = min(self._unsplit_memory(), self.setting.control.memory_limit)
        return max(int(wanted), super().memory())
