"""Self-play: many games from one position, tallied by length and outcome."""

from collections import Counter
from collections.abc import Callable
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
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import native_seed, new_control, thread_count
from gomoku_fast._runtime.checks import brief, seconds, whole_number
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import IllegalMove, WrongType
from gomoku_fast._runtime.machine import usable_cores
from gomoku_fast._runtime.workers import Progress, reporter, run_workers
from gomoku_fast._statistics.monte_carlo import play_random_games
from gomoku_fast.players import Player, make_player

MAX_GAMES = 10**15  # JSON readers hold every tally below this exactly
SEEDED_NODES = 100_000  # a move, where a seed rules out the clock and the caller set no limit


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


class Match:
    """Two sides on one starting position. A named player is made anew, and seeded, each game."""

    def __init__(
        self,
        board: Board,
        black: str | Player,
        white: str | Player,
        seed: int | None,
        move_time: float | None,
        nodes: int | None,
    ) -> None:
        move_time = None if move_time is None else seconds("move_time", move_time)
        nodes = None if nodes is None else whole_number("nodes", nodes, 1)
        if seed is not None and move_time is None and nodes is None:
            nodes = SEEDED_NODES
        self._board, self._sides = board, {Stone.BLACK: black, Stone.WHITE: white}
        self._seed, self._move_time, self._nodes = native_seed(seed), move_time, nodes
        for stone, side in self._sides.items():
            if isinstance(side, type) or not isinstance(side, str | Player):
                raise WrongType(
                    f"{stone.value} must be a player's name or an object with choose(board), "
                    f"not {brief(side)}"
                )
        self._players(0)  # refuses an unknown name

    @property
    def is_random(self) -> bool:
        """Whether both sides are the named random player, whose games can be played natively."""
        return all(isinstance(side, str) and side == "random" for side in self._sides.values())

    def play(self, games: int, threads: int, report: Progress) -> Endings:
        """How the games end.

        A caller's own player is only ever called on the caller's thread, game after game.
        """
        control = Control()

        def tick() -> None:
            report(control.work_done / games)

        if threads == 1 or not all(isinstance(side, str) for side in self._sides.values()):
            return self._play_share(games, control, tick)
        shares = run_workers(control, lambda _: self._play_share(games, control), threads, tick)
        return sum(shares, Counter())

    def _play_share(
        self, games: int, control: Control, tick: Callable[[], object] = lambda: None
    ) -> Endings:
        """Take numbered games until none is left."""
        endings: Endings = Counter()
        while not control.must_stop and (number := control.take_ticket()) < games:
            board, players = Board.copy(self._board), self._players(number)
            while not board.is_over and not control.must_stop:
                self._move(board, players[board.turn])
            endings[stones_on(board), board.winner] += 1
            control.report_work(1)
            tick()
        return endings

    def _players(self, game: int) -> dict[Stone, Player]:
        """Black and White for one numbered game."""
        seed = (2 * game << 64) + self._seed
        return {
            stone: make_player(
                side, seed=seed + (n << 64), move_time=self._move_time, nodes=self._nodes
            )
            if isinstance(side, str)
            else side
            for n, (stone, side) in enumerate(self._sides.items())
        }

    def _move(self, board: Board, player: Player) -> None:
        """Make the player's move. A caller's own player sees a copy, which it cannot spoil."""
        named = isinstance(self._sides[board.turn], str)
        move = player.choose(board if named else Board.copy(board))
        try:
            row, col = move
            board.play(row, col)
        except (TypeError, ValueError) as error:
            reason = error if isinstance(error, IllegalMove) else "a move is a pair (row, col)"
            raise IllegalMove(
                f"{board.turn.name.title()}'s player chose {brief(move)}: {reason}",
                board.move_count + 1,
            ) from error
