"""Self-play: many games from one position, tallied by length and outcome."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from operator import add
from typing import TYPE_CHECKING, Any, TypeVar

from gomoku_fast._board import Board, own_board
from gomoku_fast._counting.results import (
    ByLength,
    Endings,
    LengthCount,
    endings_by_winner,
    length_count,
    totals,
)
from gomoku_fast._game.position import Position, stones_on
from gomoku_fast._runtime.budget import new_control, thread_count
from gomoku_fast._runtime.checks import flag, whole_number
from gomoku_fast._runtime.machine import usable_cores
from gomoku_fast._runtime.workers import Progress, in_order, reporter, run_workers
from gomoku_fast._statistics.keeping import Keeper, game_arrays, game_file, row_of
from gomoku_fast._statistics.matches import Match, Rating, opening_boards, rating
from gomoku_fast._statistics.monte_carlo import keep_random_games, play_random_games, round_size
from gomoku_fast.players import Player

if TYPE_CHECKING:
    from numpy.typing import NDArray

T = TypeVar("T")

MAX_GAMES = 10**15  # JSON readers hold every tally below this exactly


class _Kept:
    """Game i is `moves[i, :lengths[i]]`, each as row * cols + col. `winners[i]` is 1, -1 or 0."""

    moves: NDArray[Any]
    lengths: NDArray[Any]
    winners: NDArray[Any]


@dataclass(frozen=True)
class Simulation(ByLength[LengthCount], _Kept):
    """How the games ended. `by_length[z]` has those of z moves, the moves already made included.

    With `alternate`, `rating` is that of the player who was named as Black. Only with `keep`
    does it have the arrays `moves`, `lengths` and `winners`.
    """

    games: int
    black_wins: int
    white_wins: int
    draws: int
    mean_length: float
    by_length: tuple[LengthCount, ...]
    rating: Rating | None = field(default=None, repr=False)


def simulate(
    board: Board | Position,
    games: int,
    *,
    black: str | Player = "random",
    white: str | Player = "random",
    seed: int | None = None,
    threads: int | None = None,
    move_time: float | None = None,
    nodes: int | None = None,
    progress: Progress | None = None,
    alternate: bool = False,
    openings: Iterable[Board | Position | str] | None = None,
    random_moves: int = 0,
    keep: bool = False,
    save: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> Simulation:
    """Play `games` games from `board`, between named players or your own objects.

    One seed gives one result on any number of threads. `move_time` or `nodes` limits a named
    player that searches; only `move_time` makes a seeded result depend on the machine.
    """
    board, games = own_board(board), whole_number("games", games, 1, MAX_GAMES)
    match = Match((black, white), seed, move_time, nodes, alternate)
    starts = opening_boards(board, openings)
    random_moves = whole_number("random_moves", random_moves, 0)
    job = _Job(games, min(thread_count(threads), games), reporter(progress))
    arrays: dict[str, Any] = {}
    if flag("keep", keep):
        keeper, arrays = game_arrays(games, board.rows * board.cols)
        job.keepers.append(keeper)
    with ExitStack() as stack:
        if save is not None:
            job.keepers.append(stack.enter_context(game_file(save, [board, *starts], overwrite)))
        is_plain = not (alternate or random_moves or openings is not None)
        if is_plain and board.is_over and not job.keepers:
            job.endings[stones_on(board), board.winner] = games
        elif is_plain and match.names == ["random"] * 2 and not board.is_over:
            job.play_randomly(board, match.seed)
        else:
            job.play_match(match, starts, random_moves)
    result = job.finish(board.rows * board.cols, alternate)
    vars(result).update(arrays)
    return result


class _Job:
    """Plays the games, tallies them, and hands them to the `keepers` in their order."""

    def __init__(self, games: int, threads: int, report: Progress) -> None:
        self._games, self._threads, self.report = games, threads, report
        self._control, self.keepers = new_control(), list[Keeper]()
        self.endings: Endings = Counter()
        self.results = [0, 0, 0]  # the first side's wins, losses and draws

    def play_randomly(self, board: Board, seed: int) -> None:
        """Native games, in numbered rounds. Keeping them does not change them."""
        empty = board.rows * board.cols - stones_on(board)
        games, control, size = self._games, self._control, round_size(empty)
        threads = min(self._threads, usable_cores())  # each holds a copy of the board
        start, total = row_of(board) if self.keepers else b"", [0] * (2 * empty + 1)

        def play(number: int) -> tuple[list[int], bytes | bytearray]:
            return keep_random_games(board, start, min(size, games - number * size), seed, number)

        def take(played: tuple[list[int], bytes | bytearray]) -> None:
            total[:] = map(add, total, played[0])
            self._keep(played[1], sum(played[0]))

        if self.keepers:
            self._run(in_order(control, play, -(-games // size), take), threads)
        else:
            for tally in self._run(
                lambda _: play_random_games(board, games, seed, control), threads
            ):
                total[:] = map(add, total, tally)
        self.endings = endings_by_winner(board, total)

    def play_match(self, match: Match, starts: list[Board], random_moves: int) -> None:
        """A caller's own player is only ever called on the caller's thread, game after game."""
        is_threaded = self._threads > 1 and len(match.names) == 2

        def play(game: int) -> tuple[int, Board]:
            board = match.opening(game, starts, random_moves)
            match.play(game, board, self._control)
            return game, board

        def take(played: tuple[int, Board]) -> None:
            first, board = match.first_colour(played[0]), played[1]
            self.endings[stones_on(board), board.winner] += 1
            self.results[(first, first.opponent, None).index(board.winner)] += 1
            self._keep(row_of(board) if self.keepers else b"", 1)
            if not is_threaded:
                self._tick()

        share = in_order(self._control, play, self._games, take)
        self._run(share, self._threads) if is_threaded else share(0)

    def finish(self, cells: int, is_rated: bool) -> Simulation:
        """Report the end, and sum up the games."""
        self.report(1.0)
        by_length = tuple(length_count(self.endings, length) for length in range(cells + 1))
        mean = sum(row.length * row.games for row in by_length) / self._games
        rated = rating(*self.results) if is_rated else None
        return Simulation(*totals(by_length), mean, by_length, rated)

    def _keep(self, rows: bytes | bytearray, games: int) -> None:
        """Note that some games are done."""
        for keeper in self.keepers:
            keeper(memoryview(rows).cast("i"))
        self._control.report_work(games)

    def _run(self, work: Callable[[int], T], threads: int) -> list[T]:
        """Do the work on threads, and report its progress meanwhile."""
        return run_workers(self._control, work, threads, self._tick)

    def _tick(self) -> None:
        """Report the share of the games that is done."""
        self.report(self._control.work_done / self._games)
