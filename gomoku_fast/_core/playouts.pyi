from gomoku_fast._core.control import Control
from gomoku_fast._core.linked_board import LinkedBoard

def play_random_games(
    board: LinkedBoard, games: int, seed: int, control: Control
) -> dict[int, int]: ...
