# What stays the same during a count: the cells that were empty at its start, numbered column by
# column from the bottom, and both colours' lines. Colour 0 moves first.
cimport cython
from libc.stdint cimport uint64_t

from gomoku_fast._counting.gravity.line_states cimport LineSet
from gomoku_fast._runtime.control cimport Buffer, Control

cdef enum:
    CELL_WORDS = 65  # the most in a set of cells


cdef struct Cell:
    int mirror  # the cell itself, unless mirror images are merged
    bint is_lowest  # of its column
    int barred  # the colour that may not play here, or -1


@cython.final
cdef class Frame:
    cdef Control control
    cdef Buffer memory
    cdef Cell* cells
    cdef int count
    cdef int words  # in a set of cells
    cdef int columns
    cdef LineSet first
    cdef LineSet second

    cdef int read_cells(self, uint64_t* bits, cells) except -1
