from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.stone import Stone

def playout_winner(board: LinkedBoard, seed: int) -> Stone | None: ...
