"""What a count returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeAlias

from gomoku_fast._game.linked_board import LinkedBoard

Tally: TypeAlias = list[int]
"""The drawn games, followed by the games won on the first, second, ... further move."""


@dataclass(frozen=True)
class LengthCount:
    """The games of one length, which includes the moves already made."""

    length: int
    black_wins: int
    white_wins: int
    draws: int

    @property
    def games(self) -> int:
        """All games of this length."""
        return self.black_wins + self.white_wins + self.draws


@dataclass(frozen=True)
class GameCount:
    """The exact number of complete games from a position. `by_length` has no empty rows."""

    games: int
    black_wins: int
    white_wins: int
    draws: int
    method: str
    by_length: tuple[LengthCount, ...]


@dataclass(frozen=True)
class Forecast:
    """Roughly what an exact count will take: `seconds`, and the process's peak `memory`."""

    method: str
    seconds: float
    memory: int
    parts: int


def add_tallies(continuations: Iterable[tuple[int, Tally]]) -> Tally:
    """The tally of a position, from (how many moves later, the tally there) of its branches."""
    total = [0]
    for moves, (draws, *wins) in continuations:
        shifted = [draws, *[0] * moves, *wins]
        total = [first + second for first, second in zip_longest(total, shifted, fillvalue=0)]
    return total


def game_count(board: LinkedBoard, tally: Tally, method: str) -> GameCount:
    """The result for `board`. If its game is over, that is the one game, whatever `tally` is."""
    draws, *wins = tally
    won = {length: games for length, games in enumerate(wins, board.move_count + 1) if games}
    if board.is_over:
        draws, won = (0, {board.move_count: 1}) if board.winner else (1, {})
    full = board.rows * board.cols
    if draws:
        won.setdefault(full, 0)
    rows = tuple(
        LengthCount(
            length, games * (length % 2), games * (1 - length % 2), draws * (length == full)
        )
        for length, games in won.items()
    )
    black, white = sum(row.black_wins for row in rows), sum(row.white_wins for row in rows)
    return GameCount(black + white + draws, black, white, draws, method, rows)
