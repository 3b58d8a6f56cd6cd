"""Plans and runs the merging of equal positions, for counts of games, positions and sequences."""

import bisect
import math
from collections.abc import Iterator
from itertools import accumulate, product
from typing import NamedTuple

from gomoku_fast._counting import job
from gomoku_fast._counting.job import Cost, Job, Part, Setting
from gomoku_fast._counting.positions.plies import Plies
from gomoku_fast._counting.results import Endings, endings_by_winner
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import charge_boards, column_rooms, position_of, private_board
from gomoku_fast._game.symmetry import symmetries, symmetries_of
from gomoku_fast._runtime.language import phrase
from gomoku_fast._runtime.workers import Progress

_SECONDS_PER_CELL = 2e-8  # of a position
_BYTES_PER_POSITION = 64  # of the widest layer, beside its key
_MOST_POSITIONS = 1 << 30  # in a layer, which is what a KeyTable holds
_COUNTLESS = 10**14  # positions, which are not worth a closer look
_DOUBT = 8  # the forecast may be this many times too high


class Ply(NamedTuple):
    """What one more move gives: sequences by their result, and the positions that they reach."""

    black_wins: int
    white_wins: int
    running: int  # no winner yet, or a draw if the board is full
    positions: int


class Merging(Job):
    """The first `depth` further moves, or all. It works under any rule, on one thread.

    The positions after the last move are counted only if they are `kept`. With `by_chance`, a ply
    holds the chances of random play under gravity in place of sequences, as parts of `shares`.
    """

    runs_alone = True

    def __init__(
        self,
        board: LinkedBoard,
        setting: Setting,
        depth: int | None = None,
        *,
        kept: bool = False,
        up_to_symmetry: bool = False,
        by_chance: bool = False,
    ) -> None:
        super().__init__(board, setting)
        self._up_to_symmetry = up_to_symmetry
        self._depth = board.empty_count if depth is None else min(depth, board.empty_count)
        self._last_kept = self._depth if kept else self._depth - 1
        job.check_size(board)
        charge_boards(setting.control, board.rules, 1)
        self._find_symmetries(setting.route)
        self._sizes = [1.0, *(size / len(self._symmetries) for size in self._expected_sizes())]
        is_in_reach = max(self._sizes) < _COUNTLESS / len(self._symmetries)
        self.shares = _common_denominator(board) if by_chance and is_in_reach else 0
        setting.admit(self.forecast(), phrase("roughly"), _DOUBT)

    def forecast(self, rough: bool = False) -> Cost:
        """From the expected number of positions."""
        position_bytes = _BYTES_PER_POSITION + len(self._cells) + self.shares.bit_length() // 4
        widest = max(self._sizes)
        memory = widest * position_bytes if widest < _DOUBT * _MOST_POSITIONS else math.inf
        return Cost(_SECONDS_PER_CELL * len(self._cells) * sum(self._sizes), memory)

    def _find_symmetries(self, route: int) -> None:
        """The cells that can differ, and the symmetries by which positions are merged."""
        start, rules = position_of(self.board), self.board.rules
        cells = frozenset(product(range(rules.rows), range(rules.cols))) - start.stones.keys()
        if self._up_to_symmetry:  # two positions may be images although the start is lopsided
            cells = cells.union(*(each.images(cells, rules) for each in symmetries(rules)))
            merged = symmetries_of(start, ignored=frozenset(cells))
        else:  # route 1 merges none, if there are any
            merged = symmetries_of(start)
            self.routes, merged = min(2, len(merged)), merged[: 1 if route % 2 else None]
        self._cells = sorted(cells)
        places = {cell: place for place, cell in enumerate(self._cells)}
        self._symmetries = [[places[s.image(cell, rules)] for cell in self._cells] for s in merged]

    def _expected_sizes(self) -> Iterator[float]:
        """For each kept move: the ways to place its stones, times the share of games that last."""
        board = self.board
        lengths = list(map(len, job.sampled_games(board, self._last_kept)))
        shapes = job.ways_to_spread(column_rooms(board), self._last_kept) if board.gravity else None
        for moves in range(1, max(lengths) + 1):
            places = shapes[moves] if shapes else math.comb(board.empty_count, moves)
            alive = sum(length >= moves for length in lengths)
            size = places * math.comb(moves, moves // 2) * alive // len(lengths)
            yield float(min(size, _COUNTLESS))
            if size > _COUNTLESS:
                return

    def plies(self, advance: Progress) -> list[Ply]:
        """Each further move, for as long as any game goes on. `advance` gets each share done."""
        board = private_board(self.board)
        plies = Plies(board, self.setting.control, self._cells, self._symmetries, self.shares)
        found: list[Ply] = []
        while len(found) < self._depth and (not found or found[-1].running):
            sequences = plies.advance(keep=len(found) < self._last_kept)
            different = plies.classes if self._up_to_symmetry else plies.positions
            found.append(Ply(*sequences, different))
            advance(sum(self._sizes[len(found) - 1 : len(found)]) / sum(self._sizes))
        return found

    def run_on_a_worker(self, report: Progress) -> list[Ply]:
        """As `plies`, while this thread hears Ctrl-C and reports."""
        return self.setting.watch(self.plies, report)

    def positions(self, report: Progress) -> list[int]:
        """The different positions after each further move."""
        return [ply.positions for ply in self.run_on_a_worker(report)]

    def attempt(self, part: Part, piece: Part, advance: Progress) -> list[int]:
        """The draws, and then Black's and White's wins on each further move."""
        return games_by_winner(self.plies(advance))

    def combine(self, results: dict[Part, list[int]]) -> Endings:
        """The one part holds all games."""
        return endings_by_winner(self.board, results[()])


def games_by_winner(plies: list[Ply]) -> list[int]:
    """From the plies of whole games: the draws, and then each move's wins for Black and White."""
    return [plies[-1].running, *(n for ply in plies for n in (ply.black_wins, ply.white_wins))]


def _common_denominator(board: LinkedBoard) -> int:
    """A multiple of the product of the numbers of legal moves along any game under gravity."""
    rooms = sorted(filter(None, column_rooms(board)))
    filling = list(accumulate(rooms))  # the fewest moves that fill one column, two columns, ...
    return math.prod(
        math.lcm(*range(len(rooms) - bisect.bisect(filling, made), min(len(rooms), left) + 1))
        for made, left in enumerate(range(board.empty_count, 0, -1))
    )
