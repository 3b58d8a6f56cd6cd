"""Why the board refused something, in words. The compiled board gives only the fault's name."""

from typing import Any

from gomoku_fast._game.notation import cell_name, column_name
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import phrase, tr

_NAMED_UP_TO = 10**9
_SENTENCES = {
    "finished": phrase("the game is over"),
    "off board": phrase("{place} is off the board, which runs from a1 to {last}"),
    "occupied": phrase("{place} is already occupied"),
    "floating": phrase("a stone on {place} would float: the cell below it is empty"),
    "column full": phrase("{place} is full"),
    "no move": phrase("there is no move to undo"),
    "too many stones": phrase("there are more stones than the board has cells"),
    "two winners": phrase("both Black and White have a winning line, but a game ends at the first"),
}


def explain(fault: str, rows: int = 1, cols: int = 1, row: Any = 0, col: int = 0) -> str:
    """The sentence for a fault on a cell, or on a column if there is no `row`."""
    if row in (None, ...):
        place = tr("column {column}", column=column_name(col))
    elif -1 <= row < _NAMED_UP_TO and 0 <= col < _NAMED_UP_TO:
        place = cell_name(row, col)
    else:
        place = f"({brief(row)}, {brief(col)})"
    return tr(_SENTENCES[fault], place=place, last=cell_name(rows - 1, cols - 1))
