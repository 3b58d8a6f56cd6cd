"""Plans and runs the merging of equal positions, for counts of games, positions and sequences."""

import bisect
import math
import random
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, product
from typing import NamedTuple

from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.positions.plies import Plies
from gomoku_fast._counting.sums import ways_to_spread
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import charge_boards, column_rooms, position_of, private_board
from gomoku_fast._game.symmetry import symmetries, symmetries_of
from gomoku_fast._runtime.budget import format_memory
from gomoku_fast._runtime.errors import BudgetExceeded, MemoryBudgetExceeded
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.workers import Progress, run_workers

_SAMPLES = 64  # random games, which tell how many positions have no winner yet
_SECONDS_PER_CELL = 2e-8  # of a position
_BYTES_PER_POSITION = 64  # of the widest layer, beside its key
_BEYOND_ANY_MACHINE = 1e14  # positions in one layer
_DOUBT = 8  # the forecast may be this many times too high
_MOST_CELLS = 4096


class Ply(NamedTuple):
    """What one more move gives: sequences by their result, and the positions that they reach."""

    black_wins: int
    white_wins: int
    running: int  # no winner yet, or a draw if the board is full
    positions: int


class Merging:
    """The first `depth` further moves of an unfinished position. Making it does the planning.

    The positions after the last move are counted only if they are `kept`. With `by_chance`, a ply
    holds the chances of random play under gravity in place of sequences, as parts of `shares`.
    """

    def __init__(
        self,
        board: LinkedBoard,
        setting: Setting,
        depth: int,
        *,
        kept: bool = False,
        up_to_symmetry: bool = False,
        by_chance: bool = False,
    ) -> None:
        self._board, self._control, self._up_to_symmetry = board, setting.control, up_to_symmetry
        self._depth = min(depth, board.empty_count)
        self._last_kept = self._depth if kept else self._depth - 1
        if board.empty_count > _MOST_CELLS:
            raise BudgetExceeded(
                tr(
                    "this way of counting works only with at most {most_cells} empty cells",
                    most_cells=_MOST_CELLS,
                )
            )
        charge_boards(setting.control, board.rules, 1)
        self._find_symmetries(setting.route)
        self._sizes = [1.0, *(size / len(self._symmetries) for size in self._expected_sizes())]
        self.seconds = _SECONDS_PER_CELL * len(self._cells) * sum(self._sizes)
        setting.check_time(self.seconds / _DOUBT, phrase("more than"))
        self.shares = _common_denominator(board) if by_chance else 0
        position_bytes = _BYTES_PER_POSITION + len(self._cells) + self.shares.bit_length() // 4
        self.memory = max(self._sizes) * position_bytes
        if self.memory / _DOUBT > self._control.memory_limit:
            needed, allowed = map(format_memory, (self.memory, self._control.memory_limit))
            raise MemoryBudgetExceeded(
                tr(
                    "these positions need about {needed}, and the memory budget leaves {allowed}",
                    needed=needed,
                    allowed=allowed,
                )
            )

    def _find_symmetries(self, route: int) -> None:
        """The cells that can differ, and the symmetries by which positions are merged."""
        start, rules = position_of(self._board), self._board.rules
        cells = frozenset(product(range(rules.rows), range(rules.cols))) - start.stones.keys()
        if self._up_to_symmetry:  # two positions may be images although the start is lopsided
            cells = cells.union(*(each.images(cells, rules) for each in symmetries(rules)))
            merged = symmetries_of(start, ignored=frozenset(cells))
        else:
            merged = symmetries_of(start)[: 1 if route % 2 else None]
        self._cells = sorted(cells)
        places = {cell: place for place, cell in enumerate(self._cells)}
        self._symmetries = [[places[s.image(cell, rules)] for cell in self._cells] for s in merged]

    def _expected_sizes(self) -> Iterator[float]:
        """For each kept move: the ways to place its stones, times the share of games that last."""
        lasting, board = _sampled_lengths(self._board), self._board
        shapes = ways_to_spread(column_rooms(board), self._last_kept) if board.gravity else None
        for moves in range(1, self._last_kept + 1):
            alive = sum(games for length, games in lasting.items() if length >= moves)
            if not alive:
                return
            places = shapes[moves] if shapes else math.comb(board.empty_count, moves)
            size = places * math.comb(moves, moves // 2) * alive // _SAMPLES
            if size > _BEYOND_ANY_MACHINE:
                raise BudgetExceeded(
                    tr("this count is beyond any machine: it has too many positions")
                )
            yield float(size)

    def run(self, report: Progress) -> list[Ply]:
        """Each further move, for as long as any game goes on."""
        board = private_board(self._board)
        plies = Plies(board, self._control, self._cells, self._symmetries, self.shares)
        found: list[Ply] = []
        while len(found) < self._depth and (not found or found[-1].running):
            sequences = plies.advance(keep=len(found) < self._last_kept)
            found.append(
                Ply(*sequences, plies.classes if self._up_to_symmetry else plies.positions)
            )
            report(sum(self._sizes[: len(found)]) / sum(self._sizes))
        return found

    def run_on_a_worker(self, report: Progress) -> list[Ply]:
        """As `run`, while this thread hears Ctrl-C and reports."""
        shares = [0.0]
        return run_workers(
            self._control, lambda _: self.run(shares.append), tick=lambda: report(shares[-1])
        )[0]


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


def _sampled_lengths(board: LinkedBoard) -> Counter[int]:
    """Some random games, by their number of further moves."""
    twin, rng, lengths = private_board(position_of(board)), random.Random(0), Counter[int]()
    for _ in range(_SAMPLES):
        while not twin.is_over:
            twin._random_move(rng.randrange, play=True)
        lengths[twin.move_count] += 1
        while twin.move_count:
            twin.undo()
    return lengths
