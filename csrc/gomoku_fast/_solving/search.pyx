"""The interface of the solver's searches."""
from gomoku_fast._solving.effort cimport NO_CELL


cdef class Search:
    """Decides, a portion of work at a time, whether one colour can force a line."""

    def __cinit__(self, Control control not None, *details):
        self.control = control
        self.effort.signals = &control.signals
        self.move = NO_CELL

    cdef Outcome advance(self, int64_t steps) except *:
        """Work for about `steps` more steps, without the GIL."""
        raise NotImplementedError
