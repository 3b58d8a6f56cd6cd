from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control

def count_recursively(board: LinkedBoard, control: Control) -> list[int]: ...
