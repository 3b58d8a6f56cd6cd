# The interface of the solver's searches.
from libc.stdint cimport int64_t

from gomoku_fast._runtime.control cimport Control
from gomoku_fast._solving.effort cimport Effort, Outcome


cdef class Prover:
    cdef Control control
    cdef Effort effort
    # The mover's best cell, as row * cols + col, once advance() has decided. If the mover got
    # what they wanted it is a move that gets it; otherwise the most stubborn one, or NO_CELL.
    cdef int move

    cdef Outcome advance(self, int64_t steps) except *


cdef int64_t steps_left(Control control, int64_t steps) except -1
