from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control

def prove(
    board: LinkedBoard, control: Control, *, general: bool = False
) -> tuple[int, int | None]: ...
