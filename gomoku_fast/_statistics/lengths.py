"""How long random play takes to win, board size by board size."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from gomoku_fast._board import Board
from gomoku_fast._runtime.workers import Progress, reporter
from gomoku_fast._statistics import SPREAD
from gomoku_fast._statistics.chances import Chances, chances_within
from gomoku_fast._statistics.simulation import simulate


@dataclass(frozen=True)
class WinLengths:
    """The won games among random ones on one board."""

    rows: int
    cols: int
    in_a_row: int
    won: int
    mean: float
    shorter: int
    longer: int
    exact_mean: float | None  # None where the board was not counted


def size_order(size: tuple[int, int]) -> tuple[int, int]:
    """Sorts (rows, cols) by the number of cells."""
    return size[0] * size[1], size[0]


def win_lengths(
    sizes: Sequence[tuple[int, int]],
    lines: Sequence[int],
    games: int,
    *,
    gravity: bool = False,
    exact_seconds: float = 0,
    seed: int | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[WinLengths]:
    """Play `games` on each of the rising `sizes` with each line length; skip those never won.

    Boards are also counted exactly, from small to large, until one needs over `exact_seconds`.
    """
    boards = [(*size, line) for line in lines for size in sizes if max(size) >= line]
    report, done, work = reporter(progress), 0, sum(rows * cols for rows, cols, _ in boards)
    points, countable = [], dict.fromkeys(lines, True)
    for rows, cols, line in boards:

        def advance(share: float, start: int = done, size: int = rows * cols) -> None:
            report((start + share * size) / work)

        board = Board(rows, cols, line, gravity)
        exact = chances_within(board, exact_seconds, threads) if countable[line] else None
        countable[line] = exact is not None
        played = simulate(board, games, seed=seed, threads=threads, progress=advance)
        wins = [row.black_wins + row.white_wins for row in played.by_length]
        if any(wins):
            points.append(_summary(board, wins, exact))
        done += rows * cols
    return points


def _summary(board: Board, wins: list[int], exact: Chances | None) -> WinLengths:
    """The mean and the spread of a tally of won games by length."""
    running = list(itertools.accumulate(wins))
    won = running[-1]
    mean = sum(length * games for length, games in enumerate(wins)) / won
    shorter, longer = (bisect.bisect_left(running, share * won) for share in SPREAD)
    exact_mean = None if exact is None else _mean_of_wins(exact)
    return WinLengths(
        board.rows, board.cols, board.in_a_row, won, mean, shorter, longer, exact_mean
    )


def _mean_of_wins(exact: Chances) -> float:
    """The exact mean length of a won random game, on a board where some are won."""
    return float((exact.mean_length - exact.draws * exact.by_length[-1].length) / (1 - exact.draws))
