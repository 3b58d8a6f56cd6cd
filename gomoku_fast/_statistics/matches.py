"""Games between two players, from varied openings, and the difference in Elo that they show."""

import math
import random
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

from gomoku_fast._board import Board, own_board
from gomoku_fast._game.linked_board import rules_of
from gomoku_fast._game.position import Position, stones_on
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime import checks
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import IllegalMove, WrongType
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.pickles import Versioned
from gomoku_fast.players import Player, make_player

SEEDED_NODES = 100_000  # a move, where a seed rules out the clock and the caller set no limit

_NEAR_THE_CENTRE = 25  # legal moves, among which a random opening chooses


@dataclass(frozen=True)
class Rating(Tabular, Versioned):
    """One player's results, and how many points of `elo` it is above the other.

    The 95% interval runs from `elo_low` to `elo_high`. After only wins or only losses, `elo` and
    one end of it are infinite.
    """

    wins: int
    losses: int
    draws: int
    elo: float
    elo_low: float
    elo_high: float


def rating(wins: int, losses: int, draws: int) -> Rating:
    """With Wilson's interval of the score. A draw is half a win, which errs on the wide side."""
    scored, conceded, z = wins + draws / 2, losses + draws / 2, NormalDist().inv_cdf(0.975)
    spread = z * math.sqrt(scored * conceded / (scored + conceded) + z * z / 4)
    low = _elo(scored and scored + z * z / 2 - spread, conceded + z * z / 2 + spread)
    high = _elo(scored + z * z / 2 + spread, conceded and conceded + z * z / 2 - spread)
    return Rating(wins, losses, draws, _elo(scored, conceded), low, high)


def _elo(scored: float, conceded: float) -> float:
    """The difference at which two players expect to share the points like this."""
    if scored and conceded:
        return 400 * math.log10(scored / conceded)
    return math.inf if scored else -math.inf


class Match:
    """Numbered games between two sides. A named player is made anew, and seeded, each game."""

    def __init__(
        self,
        sides: tuple[str | Player, str | Player],
        seed: int | None,
        move_time: float | None,
        nodes: int | None,
        alternate: bool,
    ) -> None:
        move_time = None if move_time is None else checks.seconds("move_time", move_time)
        nodes = None if nodes is None else checks.whole_number("nodes", nodes, 1)
        if seed is not None and move_time is None and nodes is None:
            nodes = SEEDED_NODES
        self._sides, self.seed, self._move_time = sides, native_seed(seed), move_time
        self._nodes, self._games_an_opening = nodes, 1 + checks.flag("alternate", alternate)
        for stone, side in zip(Stone, sides, strict=True):
            if isinstance(side, type) or not isinstance(side, str | Player):
                raise WrongType(
                    f"{stone.value} must be a player's name or an object with choose(board), "
                    f"not {checks.brief(side)}"
                )
            self._player(side, 0)  # refuses an unknown name
        self.names = [side for side in sides if isinstance(side, str)]

    def first_colour(self, game: int) -> Stone:
        """The colour of the first side in a game."""
        return Stone.WHITE if game % self._games_an_opening else Stone.BLACK

    def opening(self, game: int, boards: list[Board], random_moves: int) -> Board:
        """The board on which a game begins. A random move never ends the game."""
        number = game // self._games_an_opening
        board, rng = Board.copy(boards[number % len(boards)]), random.Random(self.seed + number)
        centre = complex(board.rows - 1, board.cols - 1) / 2
        for _ in range(min(random_moves, board.rows * board.cols - stones_on(board) - 1)):
            quiet = [m for m in board.legal_moves() if not board._winner_after(*m, board.turn)]
            quiet.sort(key=lambda move: abs(complex(*move) - centre))
            if quiet:
                board.play(*rng.choice(quiet[:_NEAR_THE_CENTRE]))
        return board

    def play(self, game: int, board: Board, control: Control) -> None:
        """Play one game to its end. A caller's own player sees a copy, which it cannot spoil."""
        first = self.first_colour(game)
        sides = dict(zip((first, first.opponent), self._sides, strict=True))
        players = {each: self._player(sides[each], 2 * game + n) for n, each in enumerate(Stone)}
        while not board.is_over and not control.must_stop:
            is_named = isinstance(sides[board.turn], str)
            move = players[board.turn].choose(board if is_named else Board.copy(board))
            try:
                row, col = move
                board.play(row, col)
            except (TypeError, ValueError) as error:
                reason = error if isinstance(error, IllegalMove) else "a move is a pair (row, col)"
                raise IllegalMove(
                    f"{board.turn.name.title()}'s player chose {checks.brief(move)}: {reason}",
                    board.move_count + 1,
                ) from error

    def _player(self, side: str | Player, stream: int) -> Player:
        """A side's player, with a seed of its own."""
        if not isinstance(side, str):
            return side
        seed = (stream << 64) + self.seed
        return make_player(side, seed=seed, move_time=self._move_time, nodes=self._nodes)


def opening_boards(board: Board, openings: Iterable[Board | Position | str] | None) -> list[Board]:
    """The boards on which games begin in turn. Text is moves from `board`."""
    if isinstance(openings, str) or not isinstance(openings, Iterable | None):
        raise WrongType(f"openings must be a list, not {checks.brief(openings)}")
    boards = []
    for opening in [board] if openings is None else openings:
        boards.append(own_board(board if isinstance(opening, str) else opening))
        if isinstance(opening, str):
            boards[-1].play_text(opening)
    if {*map(rules_of, boards)} != {rules_of(board)}:
        raise ValueError("there must be at least one opening, and all need the rules of the board")
    return boards
