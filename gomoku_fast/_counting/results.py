"""What a count returns."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, Generic, TypeAlias, TypeVar

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import stones_on
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.checks import whole_number
from gomoku_fast._runtime.frames import Columns, Framed
from gomoku_fast._runtime.notebook import Tabular

Tally: TypeAlias = list[int]
"""The drawn games, followed by the games won on the first, second, ... further move."""

Endings: TypeAlias = Counter[tuple[int, Stone | None]]
"""Games by their length, which is the number of stones at the end, and their winner."""


OUTCOMES = ("black_wins", "white_wins", "draws")
_WINNERS = (*Stone, None)  # of each of the OUTCOMES

Row = TypeVar("Row")


class ByLength(Framed, Generic[Row]):
    """A result whose `by_length` has a row of the OUTCOMES for some lengths, or for all."""

    by_length: tuple[Any, ...]
    _total = "games"  # the name of a row's sum

    def at_length(self, length: int) -> Row:
        """The row for the games of `length` moves. It holds zeros if no game has that length."""
        length, first = whole_number("length", length, 0), self.by_length[0]
        place = bisect_left(self.by_length, length, key=lambda row: row.length)
        found = [row for row in self.by_length[place : place + 1] if row.length == length]
        row: Row = found[0] if found else type(first)(length, *[first.draws * 0] * len(OUTCOMES))
        return row

    def _columns(self) -> Columns:
        """The fields of the rows, and their sums."""
        names = ("length", *OUTCOMES, self._total)
        return {name: [getattr(row, name) for row in self.by_length] for name in names}


@dataclass(frozen=True)
class LengthCount(Tabular):
    """The games of one length, which includes the stones already on the board."""

    length: int
    black_wins: int
    white_wins: int
    draws: int

    @property
    def games(self) -> int:
        """All games of this length."""
        return self.black_wins + self.white_wins + self.draws


@dataclass(frozen=True)
class GameCount(ByLength[LengthCount]):
    """The exact number of complete games from a position. `by_length` has no empty rows."""

    games: int
    black_wins: int
    white_wins: int
    draws: int
    method: str
    by_length: tuple[LengthCount, ...]


@dataclass(frozen=True)
class Forecast(Tabular):
    """Roughly what an exact count will take: `seconds`, and the process's peak `memory`."""

    method: str
    seconds: float
    memory: int
    parts: int
    parts_done: int = field(default=0, repr=False)  # in the checkpoint, and not in `seconds`


def tally_endings(board: LinkedBoard, tally: Tally) -> Endings:
    """The games in a tally from `board`, which is not over."""
    sides, stones = (board.turn.opponent, board.turn), board.stone_count
    cells = board.rows * board.cols
    endings: Endings = Counter()
    for move, games in enumerate(tally):
        if games:
            endings[(stones + move, sides[move % 2]) if move else (cells, None)] = games
    return endings


def endings_by_winner(board: LinkedBoard, games: list[int]) -> Endings:
    """From the draws, and then Black's and White's wins on each further move.

    Unlike a Tally, this form can hold games that a move loses.
    """
    draws, *wins = games
    endings: Endings = Counter({(board.rows * board.cols, None): draws})
    for place, (won, side) in enumerate(zip(wins, cycle(Stone)), 2 * (stones_on(board) + 1)):
        if won:
            endings[place // 2, side] = won
    return +endings


def length_count(endings: Endings, length: int) -> LengthCount:
    """The games of one length."""
    return LengthCount(length, *(endings[length, side] for side in _WINNERS))


def totals(rows: Sequence[LengthCount]) -> tuple[int, int, int, int]:
    """All games, Black's wins, White's wins and the draws."""
    black, white = sum(row.black_wins for row in rows), sum(row.white_wins for row in rows)
    draws = sum(row.draws for row in rows)
    return black + white + draws, black, white, draws


def game_count(endings: Endings, method: str) -> GameCount:
    """The public form of a count."""
    by_length: dict[int, list[int]] = {}
    for (length, winner), games in endings.items():
        if games:
            by_length.setdefault(length, [0] * len(OUTCOMES))[_WINNERS.index(winner)] = games
    rows = tuple([LengthCount(length, *by_length[length]) for length in sorted(by_length)])
    return GameCount(*totals(rows), method, rows)
