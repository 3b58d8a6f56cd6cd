from collections.abc import Callable

from nim._game.moves import Move
from nim._game.state import GameState

def best_move(game: GameState, winner: Callable[[GameState], int]) -> Move: ...
