from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control
from gomoku_fast._solving.table import ProofTable

def prove(
    board: LinkedBoard, control: Control, table: ProofTable | None = None, steps: int = ...
) -> tuple[int, int | None]: ...
def wins_in_time(
    board: LinkedBoard,
    control: Control,
    mover_attacks: bool,
    moves: int,
    table: ProofTable | None = None,
    steps: int = ...,
) -> tuple[bool, int | None]: ...
