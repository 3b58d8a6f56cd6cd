"""The interface of the solver's searches."""
from gomoku_fast._engines.packed cimport NO_CELL
from gomoku_fast._runtime.control cimport new_watch
from gomoku_fast._solving.effort cimport POLL_STEPS


cdef class Prover:
    """Decides, a portion of work at a time, whether one colour can force a line."""

    def __cinit__(self, Control control not None, *details):
        self.control = control
        self.effort.watch = new_watch(control, POLL_STEPS)
        self.move = NO_CELL

    cdef Outcome advance(self, int64_t steps) except *:
        """Work for about `steps` more steps, without the GIL."""
        raise NotImplementedError
