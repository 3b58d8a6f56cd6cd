# The exercise's board (gobord) as an extension type.
from gomoku_fast._game.cells cimport Cell, Grid
from gomoku_fast._game.move_stack cimport PairStack


cdef class LinkedBoard:
    cdef Grid grid  # its cells are NULL until __init__ has run, and never move afterwards
    cdef PairStack history  # (row, col) of every move
    cdef object line_length  # in_a_row as given, however large

    cdef Grid* ready(self) except NULL
    cdef Cell* find(self, row, col) except NULL
    cdef int make_move(self, Cell* cell) except -1
    cdef Cell* take_back(self) noexcept


# Copies of a board for the use of one job: nobody else can reach them, so the GIL may go.
cdef LinkedBoard private_copy(LinkedBoard board)
