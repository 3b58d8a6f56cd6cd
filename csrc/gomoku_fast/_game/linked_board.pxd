# The exercise's board (gobord) as an extension type.
from gomoku_fast._game.cells cimport Cell, Grid
from gomoku_fast._game.move_stack cimport PairStack


cdef class BasicBoard:
    cdef Grid grid  # its cells are NULL until __init__ has run, and never move afterwards
    cdef PairStack history  # (row, col) of every move
    cdef object given_rules  # a Rules
    cdef tuple start  # before the first move: (Black's cells, White's cells, the turn)

    cdef Grid* ready(self) except NULL
    cdef Cell* find(self, row, col) except NULL
    cdef int make_move(self, Cell* cell) except -1
    cdef Cell* take_back(self) noexcept


cdef class LinkedBoard(BasicBoard):
    pass


cdef int rule_code(str name) except -1
