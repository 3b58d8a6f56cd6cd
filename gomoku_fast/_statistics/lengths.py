"""How long random play takes to win, board size by board size."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from gomoku_fast._board import Board
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.workers import Progress, reporter
from gomoku_fast._statistics.chances import chances
from gomoku_fast._statistics.simulation import simulate

SPREAD = (0.1, 0.9)  # the shares of the won games that are no longer than `shorter` and `longer`


@dataclass(frozen=True)
class WinLengths:
    """The won games among random ones on a square board."""

    side: int
    in_a_row: int
    won: int
    mean: float
    shorter: int
    longer: int
    exact_mean: float | None  # None where the board was not counted


def win_lengths(
    sides: Sequence[int],
    lines: Sequence[int],
    games: int,
    *,
    gravity: bool = False,
    exact_seconds: float = 0,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[WinLengths]:
    """Play `games` on each of the rising `sides` with each line length; skip those never won.

    Boards are also counted exactly, from small to large, until one needs over `exact_seconds`.
    """
    boards = [(line, side) for line in lines for side in sides if side >= line]
    report, done, work = reporter(progress), 0, sum(side**2 for _, side in boards)
    points, countable = [], dict.fromkeys(lines, exact_seconds > 0)
    for line, side in boards:

        def advance(share: float, start: int = done, size: int = side**2) -> None:
            report((start + share * size) / work)

        board = Board(side, side, line, gravity)
        exact = _exact_mean(board, exact_seconds, threads) if countable[line] else None
        countable[line] = exact is not None
        played = simulate(board, games, seed=seed, threads=threads, progress=advance)
        wins = [row.black_wins + row.white_wins for row in played.by_length]
        if any(wins):
            points.append(_summary(board, wins, exact))
        done += side**2
    return points


def _summary(board: Board, wins: list[int], exact: float | None) -> WinLengths:
    """The mean and the spread of a tally of won games by length."""
    running = list(itertools.accumulate(wins))
    won = running[-1]
    mean = sum(length * games for length, games in enumerate(wins)) / won
    shorter, longer = (bisect.bisect_left(running, share * won) for share in SPREAD)
    return WinLengths(board.rows, board.in_a_row, won, mean, shorter, longer, exact)


def _exact_mean(board: Board, seconds: float, threads: int | None) -> float | None:
    """The exact mean length of a won random game, if that can be had in time."""
    try:
        exact = chances(board, time_limit=seconds, threads=threads)
    except (BudgetExceeded, MemoryError):
        return None
    return float((exact.mean_length - exact.draws * board.rows * board.cols) / (1 - exact.draws))
