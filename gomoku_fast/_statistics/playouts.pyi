from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control

def play_random_games(board: LinkedBoard, games: int, seed: int, control: Control) -> list[int]: ...
