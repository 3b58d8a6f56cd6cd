# What a move does. This is the one statement of the rules: the board and the recursion call it,
# and every faster form in an engine is tested against it.
from gomoku_fast._game.cells cimport EMPTY, Cell, Grid, put_stone, run_length


cdef inline bint wins_along(Grid* grid, Cell* cell, int stone, int axis) noexcept nogil:
    """Whether `stone` on `cell` makes a winning line along one axis. The cell is not read."""
    return run_length(cell, axis, stone) + 1 + run_length(cell, axis + 4, stone) >= grid.in_a_row


cdef inline bint makes_line(Grid* grid, Cell* cell, int stone) noexcept nogil:
    """Whether `stone` on `cell` makes a winning line: up, across or along a diagonal."""
    return (wins_along(grid, cell, stone, 0) or wins_along(grid, cell, stone, 2)
            or wins_along(grid, cell, stone, 1) or wins_along(grid, cell, stone, 3))


cdef inline int winner_after(Grid* grid, Cell* cell, int stone) noexcept nogil:
    """Who has won once `stone` is on `cell`; EMPTY if nobody has."""
    return stone if makes_line(grid, cell, stone) else EMPTY


cdef inline void play_cell(Grid* grid, Cell* cell) noexcept nogil:
    """Make a legal move, and note who has won by it."""
    grid.winner = winner_after(grid, cell, grid.turn)
    put_stone(grid, cell)
