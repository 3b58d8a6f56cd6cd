"""The public count of different positions."""

from dataclasses import dataclass

from gomoku_fast._counting.job import begin_job
from gomoku_fast._counting.positions.merging import Merging
from gomoku_fast._counting.sweep.job import SweepJob
from gomoku_fast._counting.sweep.positions import positions_by_ply
from gomoku_fast._engines.needs import suits
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT
from gomoku_fast._runtime.checks import flag, whole_number
from gomoku_fast._runtime.frames import Columns, Framed
from gomoku_fast._runtime.workers import Progress, reporter

_MERGE_UP_TO = 12  # empty cells: sooner done than the sweeps are planned


@dataclass(frozen=True)
class PositionCount(Framed):
    """The different positions that play can reach. `by_ply[0]` is 1, for the position itself."""

    positions: int
    by_ply: tuple[int, ...]

    def _columns(self) -> Columns:
        """A row for each number of further moves."""
        return {"ply": range(len(self.by_ply)), "positions": self.by_ply}


def count_positions(
    board: LinkedBoard | Position,
    *,
    up_to_symmetry: bool = False,
    depth: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
    route: int = 0,
) -> PositionCount:
    """The exact number of different positions from `board`, finished ones included.

    `up_to_symmetry` counts mirror images and rotations once. `depth` limits the further moves.
    """
    board, setting = begin_job(board, threads, memory, time_limit, route)
    report = reporter(progress)
    up_to_symmetry = flag("up_to_symmetry", up_to_symmetry)
    moves = board.empty_count if depth is None else whole_number("depth", depth, 0)
    can_sweep = suits(board.rules, SweepJob.needs) and not up_to_symmetry
    if board.is_over:
        by_ply = [1]
    elif can_sweep and moves >= board.empty_count > _MERGE_UP_TO:
        by_ply = positions_by_ply(board, setting, report)
    else:
        merging = Merging(board, setting, moves, kept=True, up_to_symmetry=up_to_symmetry)
        by_ply = [1, *(ply.positions for ply in merging.run_on_a_worker(report))]
    report(1.0)
    return PositionCount(sum(by_ply), tuple(by_ply))
