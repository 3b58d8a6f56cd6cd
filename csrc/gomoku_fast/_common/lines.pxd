# The one enumerator of lines: the sets of in_a_row neighbouring cells that a player could fill.
from gomoku_fast._game.cells cimport AXES, Cell, Grid


cdef struct Line:
    Cell* first
    int direction  # from each of its cells to the next
    int stones[3]  # how many of its cells are BLACK, WHITE and EMPTY


cdef inline int line_numbers(Grid* grid) noexcept nogil:
    """How many numbers read_line takes: one for each cell and axis."""
    return AXES * grid.rows * grid.cols


cdef bint read_line(Grid* grid, int number, Line* line) noexcept nogil
