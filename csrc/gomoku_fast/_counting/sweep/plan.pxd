# The sweep's plan: for every pair of a mover's and an opponent's state, its three successors.
#
# An edge is 2 * (the successor's number + 1) + swapped. Edge 0 leads to a value that is always
# zero: the stone made a line. If both colours have the same lines, a pair and its colour swap
# are one state, and `swapped` says that the edge arrives at the swap.
cimport cython
from libc.stdint cimport uint32_t, uint64_t

from gomoku_fast._counting.sweep.automaton cimport Automaton
from gomoku_fast._runtime.control cimport Control
from gomoku_fast._runtime.key_table cimport KeyTable


cdef struct Side:  # one colour's step over one cell
    const uint32_t* without  # each state's successor if the cell does not get this colour
    const uint32_t* with_stone


@cython.final
cdef class Plan:
    cdef list edges  # for each layer a Buffer: (empty, mover, opponent) for each state
    cdef readonly list widths  # the states before each cell, and after the last
    cdef Control control
    cdef Automaton mover
    cdef Automaton opponent  # the same object as `mover` if the colours may be swapped
    cdef KeyTable current  # keys are (mover's state << shift) | opponent's state
    cdef KeyTable spare
    cdef int shift

    cdef int link(self, Side mover, Side opponent, int shift, uint32_t* edges) except -1 nogil
