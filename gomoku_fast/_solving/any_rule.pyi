from typing import final

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control

@final
class AnyRuleProver: ...

def prove_under_any_rule(board: LinkedBoard, control: Control) -> tuple[int, int | None]: ...
