from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.stone import Stone

LARGEST_SIDE: int
__pyx_capi__: dict[str, object]

def playout_winner(board: LinkedBoard, seed: int) -> Stone | None: ...
