"""The exact number of games, with progress that follows the work."""

import math
from collections.abc import Sequence

from gomoku_fast._runtime.budget import new_control
from gomoku_fast._runtime.workers import Progress, reporter
from nim._counting.counter import GameCounter
from nim._engines.jobs import run_job
from nim._game.state import GameState


def count_games(
    game: GameState, memory: int | str | None, time_limit: float | None, progress: Progress | None
) -> int:
    """Count the games that can follow a private copy."""
    report = reporter(progress)
    control = new_control(time_limit, memory)
    counter = GameCounter(game, control)
    return run_job(control, counter.run, counter.total_work, _weighted(report, game.piles))


def _weighted(progress: Progress, piles: Sequence[int]) -> Progress:
    """Turns a share of the layers into a share of the work, so that an ETA means something.

    The middle layers hold most positions: a sum of piles of any size is roughly normal.
    """
    spread = math.hypot(*piles) / sum(piles) / math.sqrt(6) if any(piles) else 1.0
    whole = 2 * math.erf(0.5 / spread)
    return lambda layers: progress(0.5 + math.erf((layers - 0.5) / spread) / whole)
