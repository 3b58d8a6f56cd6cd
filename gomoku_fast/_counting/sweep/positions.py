"""The number of different positions after each move, without gravity.

The unfinished ones are the sweep's colourings. A won one is legal if its lines share a new stone,
which may have been the last. The shared stones follow one another along a line, so there is
one more of them than of neighbouring pairs. Counting each won colouring once for every shared
stone, and taking it off for every shared pair, therefore counts the legal ones once.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.lines import Line, Lines, lines_of
from gomoku_fast._counting.sweep.points import Points
from gomoku_fast._counting.sweep.problem import MOVER, OPPONENT, Problem, moved
from gomoku_fast._counting.sweep.stones import most_stones
from gomoku_fast._counting.sweep.sweep import Sweep
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.workers import Progress, run_workers

_SHARE_OF_A_WIN = 0.5  # the work for one way to win, in sweeps of the whole position, roughly


def positions_by_ply(board: LinkedBoard, setting: Setting, progress: Progress) -> list[int]:
    """From the position itself, which is ply 0, up to the last ply that has any."""
    if board.is_over:
        return [1]
    census = _Census(lines_of(board), setting)
    counts = run_workers(
        setting.control, lambda _: census.take(), tick=lambda: progress(census.done)
    )
    progress(1.0)
    return [count for count in counts[0] if count]


class _Census:
    """Adds up the sweeps of the unfinished positions and of each way to win."""

    def __init__(self, lines: Lines, setting: Setting) -> None:
        self._lines, self._setting = lines, setting
        self._sweeps = 1
        self.done = 0.0  # the share

    def take(self) -> list[int]:
        """The positions by ply, and then zeros."""
        problem, cells = Problem.of(self._lines), len(self._lines.cells)
        if not problem.lines:
            return [math.comb(cells, t) * math.comb(t, t // 2) for t in range(cells + 1)]
        points = Points(cells, most_stones(problem, self._setting.control) + 1, self._setting.route)
        sweep = Sweep(problem, points, self._setting)
        winners = [MOVER] if problem.is_even else [MOVER, OPPONENT]
        wins = [(colour, *way) for colour in winners for way in _ways_to_win(problem, colour)]
        if self._setting.seconds_left < math.inf:
            self._setting.check_time(sweep.seconds(rough=True) * (1 + len(wins) * _SHARE_OF_A_WIN))
        self._sweeps += len(wins)
        sums = self._run(sweep)
        del sweep
        for colour, line, allowed, weight in wins:
            won = self._run(Sweep(_won(problem, colour, line, allowed), points, self._setting))
            for place, value in enumerate(won):  # the mover's wins come at the odd plies
                if problem.is_even or place % 2 == (colour == MOVER):
                    sums[place] += weight * value
        return points.colourings(sums, self._setting.control)

    def _run(self, sweep: Sweep) -> list[int]:
        """The sums of one sweep."""

        def advance(share: float) -> None:
            self.done = min(1.0, self.done + share / len(sweep.parts) / self._sweeps)

        return sweep.total({part: sweep.run(part, advance) for part in sweep.parts})


def _ways_to_win(problem: Problem, colour: int) -> Iterator[tuple[Line, frozenset[Line], int]]:
    """(A line that is made, the lines that may be made with it, a weight).

    If all lines that are made hold some shared cells, exactly one of them is the first to do so.
    """
    holding: dict[Line, list[Line]] = {}
    for line in sorted(problem.lines_for(colour)):
        for shared in (*zip(line), *pairwise(line)):
            holding.setdefault(shared, []).append(line)
    ways = Counter[tuple[Line, ...]]()
    for shared in holding:
        lines = holding[min([shared, *(moved(shared, each) for each in problem.symmetries)])]
        for first in range(len(lines)):
            ways[tuple(lines[first:])] += 1 if len(shared) == 1 else -1
    return ((lines[0], frozenset(lines), weight) for lines, weight in ways.items() if weight)


def _won(problem: Problem, colour: int, line: Line, allowed: frozenset[Line]) -> Problem:
    """The colourings in which `line` has its colour, and no line is made but the allowed ones."""
    lines = {key: each - colour * (key in allowed) for key, each in problem.lines.items()}
    won = Problem(problem.cells, lines).with_fixed(dict.fromkeys(line, colour))
    assert won is not None  # no line holds another
    return won
