from gomoku_fast._core.control import Control
from gomoku_fast._core.linked_board import LinkedBoard

def prove(
    board: LinkedBoard, control: Control, *, general: bool = False
) -> tuple[int, int | None]: ...
