# The attacker's live lines, split into regions that share no empty cell.
cimport cython
from libc.stdint cimport int8_t, int64_t

from gomoku_fast._solving.breaker cimport Breaker, Numbering
from gomoku_fast._solving.effort cimport Effort, Outcome
from gomoku_fast._solving.lines cimport LineBoard, LineTally
from gomoku_fast._solving.table cimport ProofTable
from gomoku_fast._solving.wide_pairing cimport WidePairing


cdef struct Region:
    int first  # its lines are order[first:end]
    int end
    int size  # its empty cells, which are cells[first_cell:first_cell + size]
    int first_cell
    Numbering numbering


@cython.final
cdef class Regions:
    cdef LineBoard owner  # of all memory below
    cdef ProofTable table
    cdef LineTally* board
    cdef int attacker
    cdef int count
    cdef Region* regions
    cdef bint splits_afresh
    cdef int64_t tags  # given out so far
    cdef int8_t* listed  # by line: in a region, or in need of none
    cdef int* order  # lines, by region
    cdef int* cells  # by region
    cdef int* number  # of each cell within its region, from 1; 0 for the others
    cdef WidePairing pairing
    cdef Breaker* search
    cdef Effort effort  # of `search`
    cdef int reply  # after a successful holds() with the defender on move: a cell, or NO_CELL

    cdef int list_dead_lines(self) noexcept nogil
    cdef void split(self) noexcept nogil
    cdef void grow_region(self, Region* region) noexcept nogil
    cdef void find_symmetries(self, Region* region) noexcept nogil
    cdef void load(self, Region* region) noexcept nogil
    cdef bint needs_no_search(self, Region* region) noexcept nogil
    cdef Outcome decide(self, Region* region, bint defender_first) noexcept nogil
    cdef Outcome holds(self, bint defender_first, int64_t steps) noexcept nogil
