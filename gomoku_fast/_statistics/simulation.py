"""Self-play: many games from one position, tallied by length and outcome."""

from collections import Counter
from dataclasses import dataclass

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
from gomoku_fast._runtime.budget import native_seed, new_control, thread_count
from gomoku_fast._runtime.checks import whole_number
from gomoku_fast._runtime.machine import usable_cores
from gomoku_fast._runtime.workers import Progress, reporter, run_workers
from gomoku_fast._statistics.matches import Match
from gomoku_fast._statistics.playouts import play_random_games
from gomoku_fast.players import Player

MAX_GAMES = 10**15  # JSON readers hold every tally below this exactly


@dataclass(frozen=True)
class Simulation(ByLength[LengthCount]):
    """How the games ended. `by_length[z]` has those of z moves, the moves already made included."""

    games: int
    black_wins: int
    white_wins: int
    draws: int
    mean_length: float
    by_length: tuple[LengthCount, ...]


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
) -> Simulation:
    """Play `games` games from `board`, between named players or your own objects.

    One seed gives one result on any number of threads. `move_time` or `nodes` limits a named
    player that searches; only `move_time` makes a seeded result depend on the machine.
    """
    board = own_board(board)
    games = whole_number("games", games, 1, MAX_GAMES)
    threads = min(thread_count(threads), games)
    match = Match(board, black, white, seed, move_time, nodes)
    report = reporter(progress)
    if board.is_over:
        endings = Counter({(stones_on(board), board.winner): games})
    elif match.is_random:
        endings = _random_endings(board, games, native_seed(seed), threads, report)
    else:
        endings = match.play(games, threads, report)
    report(1.0)
    return _summary(endings, board.rows * board.cols)


def _random_endings(board: Board, games: int, seed: int, threads: int, report: Progress) -> Endings:
    """Random games, played natively."""
    control = new_control(None, None)
    shares = run_workers(
        control,
        lambda _: play_random_games(board, games, seed, control),
        min(threads, usable_cores()),  # each holds a copy of the board
        lambda: report(control.work_done / games),
    )
    return sum((endings_by_winner(board, share) for share in shares), Counter())


def _summary(endings: Endings, cells: int) -> Simulation:
    """The result, with a row for every length."""
    by_length = tuple(length_count(endings, length) for length in range(cells + 1))
    moves = sum(length * games for (length, _), games in endings.items())
    return Simulation(*totals(by_length), moves / endings.total(), by_length)
