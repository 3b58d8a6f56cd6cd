"""The exact distribution of uniformly random play."""

import math
from dataclasses import dataclass
from fractions import Fraction

from gomoku_fast._board import Board
from gomoku_fast._counting.count import count
from gomoku_fast._counting.job import Setting, begin_job
from gomoku_fast._counting.positions.merging import Merging, games_by_winner
from gomoku_fast._counting.results import ByLength, GameCount, endings_by_winner, game_count
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import Position, private_board
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter


@dataclass(frozen=True)
class LengthChance(Tabular):
    """The chance of each outcome after exactly `length` moves."""

    length: int
    black_wins: Fraction
    white_wins: Fraction
    draws: Fraction

    @property
    def chance(self) -> Fraction:
        """The chance of this length, whatever the outcome."""
        return self.black_wins + self.white_wins + self.draws


@dataclass(frozen=True)
class Chances(ByLength[LengthChance]):
    """How random play ends. `by_length[z]` is for z moves, the moves already made included."""

    black_wins: Fraction
    white_wins: Fraction
    draws: Fraction
    mean_length: Fraction
    by_length: tuple[LengthChance, ...]

    _total = "chance"


def chances(
    board: Board | Position,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
) -> Chances:
    """The exact chances if both sides play uniformly at random from `board`.

    It has the options and the BudgetExceeded of `count`, and without gravity its reach too.
    """
    own = private_board(board)
    if own.gravity and not own.is_over:
        own, setting = begin_job(own, threads, memory, time_limit)
        parts, whole = _shares_under_gravity(own, setting, reporter(progress))
        return _summary(own, parts, {row.length: whole for row in parts.by_length})
    # Without gravity, every game of one length is as likely as any other.
    games = count(own, threads=threads, memory=memory, time_limit=time_limit, progress=progress)
    lengths = (row.length for row in games.by_length)
    return _summary(
        own, games, {z: math.perm(own.empty_count, z - own.stone_count) for z in lengths}
    )


def chances_within(board: Board, seconds: float, threads: int | None) -> Chances | None:
    """The exact chances, or None if they cannot be had in so many seconds."""
    try:
        return chances(board, time_limit=seconds, threads=threads) if seconds else None
    except (BudgetExceeded, MemoryError):
        return None


def _shares_under_gravity(
    board: LinkedBoard, setting: Setting, report: Progress
) -> tuple[GameCount, int]:
    """The chance of each ending as a whole number of shares, and the number of all shares."""
    merging = Merging(board, setting, board.empty_count, by_chance=True)
    endings = endings_by_winner(board, games_by_winner(merging.run_on_a_worker(report)))
    report(1.0)
    return game_count(endings, "positions"), merging.shares


def _summary(board: LinkedBoard, parts: GameCount, wholes: dict[int, int]) -> Chances:
    """The result, from the numerators and each length's denominator."""
    cells, never = board.rows * board.cols, Fraction(0)
    rows = [LengthChance(length, never, never, never) for length in range(cells + 1)]
    for row in parts.by_length:
        outcomes = (row.black_wins, row.white_wins, row.draws)
        rows[row.length] = LengthChance(
            row.length, *(Fraction(n, wholes[row.length]) for n in outcomes)
        )
    return Chances(
        black_wins=sum((row.black_wins for row in rows), never),
        white_wins=sum((row.white_wins for row in rows), never),
        draws=rows[cells].draws,
        mean_length=sum((row.length * row.chance for row in rows), never),
        by_length=tuple(rows),
    )
