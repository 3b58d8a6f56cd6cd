"""The count under gravity as a job. What does not fit in memory is split by its first moves."""

import threading
from typing import TypeAlias

from gomoku_fast._counting.branches import BranchingJob, count_after, next_cells, openings
from gomoku_fast._counting.gravity.layers import Layers
from gomoku_fast._counting.gravity.probe import MOST_SPLITS, Probe, work
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.results import Tally, add_tallies
from gomoku_fast._engines.needs import GRAVITY, LASTING_LINES
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import position_of
from gomoku_fast._runtime.errors import MemoryBudgetExceeded

_Stones: TypeAlias = tuple[tuple[str, int, int], ...]


class GravityJob(BranchingJob):
    """Plans by counting the first layers, and carries on from there if it is not split."""

    needs = (GRAVITY, LASTING_LINES)

    def __init__(self, board: LinkedBoard, setting: Setting) -> None:
        super().__init__(board, setting)
        self._one_at_a_time = threading.Lock()  # a part uses all threads and memory
        self._counted: dict[_Stones, Tally] = {}
        self._too_early = -1  # positions with up to this many moves do not fit
        self._probe = Probe(board, setting)
        self.parts = openings(board, 2) if setting.needs_parts else [()]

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
        stones = [(stone.value, *cell) for cell, stone in position_of(board).stones.items()]
        image = [(colour, row, board.cols - 1 - col) for colour, row, col in stones]
        return tuple(min(sorted(stones), sorted(stones if self.setting.route % 2 else image)))

    def _count_whole(self, board: LinkedBoard, share: float) -> Tally | None:
        """The tally, or None if it does not fit."""
        layers = self._probe.take_layers() or Layers(board, self.setting)
        before, whole = self.running_share, work(self._probe.sizes)

        def report() -> bool:
            self.running_share = before + share * min(1.0, work(layers.sizes) / whole)
            return False

        return layers.tally() if layers.advance_until(report) else None

    def _count_split(self, board: LinkedBoard, share: float) -> Tally:
        """Add up the first moves."""
        if board.move_count - self.board.move_count >= MOST_SPLITS:
            raise MemoryBudgetExceeded("this count does not fit its memory budget, even in parts")
        cells = next_cells(board)
        return add_tallies(
            (0, count_after(board, (cell,), lambda branch: self._count(branch, share / len(cells))))
            for cell in cells
        )

    def seconds(self, rough: bool = False) -> float:
        """What the probe predicts, splits included."""
        return self._probe.seconds

    def memory(self) -> int:
        """The widest layer, or the budget if the count has to be split."""
        wanted = min(self._probe.memory, self.setting.control.memory_limit)
        return max(int(wanted), super().memory())
