"""The lines that a position still allows, which is all that the sweep and gravity look at."""

from typing import NamedTuple, TypeAlias

from gomoku_fast._counting.gravity.frame import MOST_EMPTY_CELLS
from gomoku_fast._engines.lines import possible_lines
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr

Line: TypeAlias = tuple[int, ...]


class Lines(NamedTuple):
    """A line is the sorted numbers, in `cells`, of the cells that a player still needs."""

    cells: list[tuple[int, int]]  # the empty (row, col), column by column from the bottom
    mover: list[Line]
    opponent: list[Line]


def lines_of(board: LinkedBoard) -> Lines:
    """The lines of a board that is within the limit of the engines."""
    if board.empty_count > MOST_EMPTY_CELLS:
        raise BudgetExceeded(
            tr(
                "an exact count takes at most {most_empty_cells} empty cells, and this position "
                "has {empty_count}",
                most_empty_cells=MOST_EMPTY_CELLS,
                empty_count=board.empty_count,
            )
        )
    return Lines(*possible_lines(board))
