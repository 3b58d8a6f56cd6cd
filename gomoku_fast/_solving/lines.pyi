from typing import final

from gomoku_fast._game.linked_board import LinkedBoard

@final
class LineBoard: ...

def cells_that_matter(board: LinkedBoard) -> int: ...
