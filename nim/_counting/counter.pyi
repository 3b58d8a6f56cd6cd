from typing import Final, Self, final

from gomoku_fast._runtime.control import Control
from nim._game.state import GameState

MAX_STONES: int
MAX_TAKE: int
TOO_MANY_SETS: int

@final
class GameCounter:
    def __new__(cls, game: GameState, control: Control) -> Self: ...
    def run(self) -> int: ...
    total_work: Final[int]
    sets: Final[int]
    positions: Final[int]
