from typing import final

from gomoku_fast._runtime.control import Control

MOST_COLUMNS: int
MOST_ROWS: int

@final
class Kind: ...

def kinds_of(
    control: Control, columns: list[list[tuple[int, bool]]], rows: int
) -> dict[tuple[int, int], Kind]: ...
