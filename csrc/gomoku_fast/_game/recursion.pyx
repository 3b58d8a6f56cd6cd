"""The exercise's count of games (vervolg)."""
from libc.stdint cimport uint64_t

from gomoku_fast._game.cells cimport Cell, Grid, game_over, undo_cell
from gomoku_fast._game.rules cimport play_cell


cdef uint64_t count_games(Grid* grid) noexcept nogil:
    """The games that can follow: make each move, count the games after it, and take it back."""
    cdef uint64_t games = 0
    cdef Cell* cell
    cdef int slot
    if game_over(grid):
        return 1
    for slot in range(grid.open_count):
        cell = grid.open_cells[slot]
        play_cell(grid, cell)
        games += count_games(grid)
        undo_cell(grid, cell)
    return games


include "tally.pxi"  # what the exercise does not ask for
