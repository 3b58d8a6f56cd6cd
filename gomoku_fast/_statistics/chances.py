"""The exact distribution of uniformly random play, from the count of all games."""

import math
from dataclasses import dataclass
from fractions import Fraction

from gomoku_fast._board import Board
from gomoku_fast._counting.count import count
from gomoku_fast._engines.needs import NO_GRAVITY, require
from gomoku_fast._game.position import Position, private_board
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT
from gomoku_fast._runtime.workers import Progress

_NEEDS = (NO_GRAVITY,)  # only then are the games of one length equally likely


@dataclass(frozen=True)
class LengthChance:
    """The chance of each outcome after exactly `length` moves."""

    length: int
    black_wins: Fraction
    white_wins: Fraction
    draws: Fraction


@dataclass(frozen=True)
class Chances:
    """How random play ends. `by_length[z]` is for z moves, the moves already made included."""

    black_wins: Fraction
    white_wins: Fraction
    draws: Fraction
    mean_length: Fraction
    by_length: tuple[LengthChance, ...]


def chances(
    board: Board | Position,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    progress: Progress | None = None,
) -> Chances:
    """The exact chances if both sides play uniformly at random from `board`, without gravity.

    It costs one `count`, whose options and BudgetExceeded it shares.
    """
    own = private_board(board)
    require("working out exact chances", own.rules, _NEEDS)
    games = count(own, threads=threads, memory=memory, time_limit=time_limit, progress=progress)
    cells, made, never = own.rows * own.cols, own.stone_count, Fraction(0)
    rows = [LengthChance(length, never, never, never) for length in range(cells + 1)]
    for row in games.by_length:
        orders = math.perm(cells - made, row.length - made)
        outcomes = (row.black_wins, row.white_wins, row.draws)
        rows[row.length] = LengthChance(row.length, *(Fraction(n, orders) for n in outcomes))
    return Chances(
        black_wins=sum((row.black_wins for row in rows), never),
        white_wins=sum((row.white_wins for row in rows), never),
        draws=rows[cells].draws,
        mean_length=sum((r.length * (r.black_wins + r.white_wins + r.draws) for r in rows), never),
        by_length=tuple(rows),
    )
