"""The exact number of games, with a forecast, and progress that follows the work."""

import math
import time
from collections.abc import Sequence

from gomoku_fast._runtime.budget import check_forecast, new_control
from gomoku_fast._runtime.language import phrase
from gomoku_fast._runtime.workers import Progress, reporter
from nim._common.jobs import run_job
from nim._counting.counter import GameCounter
from nim._game.moves import MOST
from nim._game.state import GameState

_TRIAL_SECONDS = 0.2  # of counting, before its speed is trusted
_LATER_SPEED_UP = 2  # at most: numbers only grow, but later positions can have fewer moves


def count_games(
    game: GameState, memory: int | str | None, time_limit: float | None, progress: Progress | None
) -> int:
    """Count the games that can follow a private copy."""
    report, control = _weighted(reporter(progress), game.piles), new_control(time_limit, memory)
    counter = GameCounter(game, control)
    positions = counter.sets * _statuses_per_set(game)
    clocks = (time.monotonic, time.process_time)  # other programs slow one, other threads speed one
    began = [clock() for clock in clocks]

    def tick(layers: float) -> None:
        """Refuse the count once its speed so far shows that it cannot end in time."""
        spent = min(clock() - then for clock, then in zip(clocks, began, strict=True))
        if layers < 1 and spent > _TRIAL_SECONDS and 0 < (done := counter.positions) < positions:
            seconds = spent * (positions / done - 1) / _LATER_SPEED_UP
            check_forecast(control, seconds, phrase("more than"))
        report(layers)

    return run_job(control, counter.run, counter.total_work, tick)


def _statuses_per_set(game: GameState) -> int:
    """A low estimate. Each add is made or not, and most of 9 pairs of bans occur on large piles."""
    adds_left = game.position.has_added.count(False) if game.rules.add_stones else 0
    mostly_large = sorted(game.piles)[len(game.piles) // 2] > MOST
    return (6 if game.rules.no_repeat and mostly_large else 1) << adds_left


def _weighted(progress: Progress, piles: Sequence[int]) -> Progress:
    """Turns a share of the layers into a share of the work, so that an ETA means something.

    The middle layers hold most positions: a sum of piles of any size is roughly normal.
    """
    spread = math.hypot(*piles) / sum(piles) / math.sqrt(6) if any(piles) else 1.0
    whole = 2 * math.erf(0.5 / spread)
    return lambda layers: progress(0.5 + math.erf((layers - 0.5) / spread) / whole)
