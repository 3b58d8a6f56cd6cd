# What one line does to a state. A state has two bits for each cell of the frontier: the lower
# says that the cell is forced to the mover, and the upper that it is forced to the opponent.
cimport cython
from libc.stdint cimport uint64_t

from gomoku_fast._runtime.control cimport Buffer, Control


cdef struct Step:  # a mask has the mover's bits unless it says otherwise
    uint64_t* before  # the line's cells in the frontier before the step
    uint64_t* after  # and in the frontier after it
    uint64_t* kept  # both bits of the cells that are in both frontiers
    uint64_t* fatal[2]  # for each colour, the later lines that this one may help to fill
    int fatal_count[2]
    int* mirror  # for each bit, its place in the mirror image; NULL if the step has no mirror
    int fresh  # the line's cells that no earlier line has
    int colours  # bit 0 if it is a line of the mover, and bit 1 if of the opponent
    int words  # in a state, and in a mask
    bint may_swap  # both colours have the same lines


@cython.final
cdef class Steps:
    cdef Step step  # the current one
    cdef Control control
    cdef Buffer memory  # of `step`
    cdef list order
    cdef dict lines
    cdef dict mirrors
    cdef dict last  # for each cell, the place in `order` of its last line
    cdef dict completed  # for a place, the lines whose cells are all in the frontier from there on
    cdef dict inner  # the later lines that lie wholly in the frontier, each with its colours
    cdef dict bits  # for each cell of the frontier, its lower bit
    cdef list free_bits

    cdef int advance(self, int place) except -1
    cdef int move_frontier(self, int place) except -1
    cdef list inner_lines(self, int place)
    cdef void mark(self, uint64_t* mask, tuple cells, int colour)
