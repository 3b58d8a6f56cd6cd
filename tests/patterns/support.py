"""A search on one pattern board, without the engine around it."""

from gomoku_fast._patterns.search import Search, TranspositionTable
from gomoku_fast._runtime.control import Control


def searched(position, nodes):
    """The best (move, score) after so many nodes."""
    control, search = Control(), Search()
    search.begin(control, position, TranspositionTable(control, 1 << 14), 1, False)
    while nodes and not search.is_final and search.deepen(control, nodes):
        pass
    return search.scored_moves().popitem()
