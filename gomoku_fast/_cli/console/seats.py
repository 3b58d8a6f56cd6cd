"""Who plays each colour."""

import random
from collections.abc import Callable, Collection
from dataclasses import dataclass

from gomoku_fast._board import Board
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.checks import seconds
from gomoku_fast._runtime.language import phrase
from gomoku_fast.players import make_player
from gomoku_fast.players._names import COMPUTER_NAMES, PERFECT
from gomoku_fast.players._perfect import check_solvable

HUMAN = phrase("human")
PLAYER_NAMES = (HUMAN, *COMPUTER_NAMES)


def check_players(names: Collection[str], board: Board) -> None:
    """Raise BudgetExceeded if one of these players cannot play this game."""
    if PERFECT in names:
        check_solvable(board)


@dataclass(frozen=True)
class Seat:
    """A side's player by name; `computer` makes its move on a board, and is None for a human."""

    name: str
    computer: Callable[[Board], object] | None


@dataclass(frozen=True)
class Thinking:
    """The settings that all computer players of a game share, the one behind `hint` included."""

    seed: int | None = None
    move_time: float | None = None
    nodes: int | None = None
    delay: float = 0.0  # seconds before each computer move, for whoever watches

    def __post_init__(self) -> None:
        if self.move_time is not None:  # now, and not at the first hint
            seconds("move_time", self.move_time)
        if self.delay:
            seconds("delay", self.delay)

    def seats(self, black: str, white: str, rematch: int = 0) -> dict[Stone, Seat]:
        """The two named players. Each has a random stream of its own, and a new one each game."""
        sides = enumerate(((Stone.BLACK, black), (Stone.WHITE, white)))
        return {stone: self._seat(name, side + (rematch << 64)) for side, (stone, name) in sides}

    def _seat(self, name: str, stream: int) -> Seat:
        """One named player."""
        if name == HUMAN:
            return Seat(name, None)
        seed = None if self.seed is None else 2 * self.seed + stream
        if name == "random":  # the exercise's computer
            rng = random.Random(native_seed(seed))
            return Seat(name, lambda board: board.play_random(rng))
        player = make_player(name, seed=seed, move_time=self.move_time, nodes=self.nodes)
        return Seat(name, lambda board: board.play(*player.choose(board)))
