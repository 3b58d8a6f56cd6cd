# One colour's states along an order of the cells, with their transitions.
cimport cython
from libc.stdint cimport uint64_t

from gomoku_fast._runtime.control cimport Buffer, Control
from gomoku_fast._counting.gravity.line_states cimport CELL_WORDS, States, Stepper


@cython.final
cdef class Automaton:
    # For each layer a Buffer: every state's successor without a stone, then with one.
    cdef list transitions
    cdef readonly list widths  # the states before each cell, and after the last
    cdef readonly int most_stones  # that fit the cells so far without a line
    cdef Control control
    cdef Stepper current  # holds `states`
    cdef Stepper spare
    cdef States states  # after the cells so far
    cdef Buffer stones  # for each of those states, the most stones that lead to it
    cdef uint64_t undecided[CELL_WORDS]
    cdef uint64_t no_bits  # the one state before the first cell

    cdef int count_stones(self, Buffer transitions, size_t width) except -1
