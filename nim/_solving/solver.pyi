from typing import Final, Self, final

from gomoku_fast._runtime.control import Control
from nim._game.moves import Move
from nim._game.state import GameState

MAX_PILES: int
MAX_STONES: int
TOO_MANY_SETS: int

@final
class Solver:
    def __new__(cls, game: GameState) -> Self: ...
    def fill(self, control: Control) -> None: ...
    def covers(self, game: GameState) -> bool: ...
    def winner(self, game: GameState) -> int: ...
    def best_move(self, game: GameState) -> Move: ...
    sets: Final[int]
    effort: Final[int]
