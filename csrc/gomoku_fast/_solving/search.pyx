"""The interface of the solver's searches."""
from gomoku_fast._engines.packed cimport NO_CELL
from gomoku_fast._runtime.control cimport new_watch
from gomoku_fast._solving.effort cimport POLL_STEPS

from gomoku_fast._runtime.errors import BudgetExceeded


cdef class Prover:
    """Decides, a portion of work at a time, whether one colour can force a line.

    Under gravity it may be asked to do so with some `spare` cells still empty.
    """

    def __cinit__(self, Control control not None, *details):
        self.control = control
        self.effort.watch = new_watch(control, POLL_STEPS)
        self.move = NO_CELL

    cdef Outcome advance(self, int64_t steps) except *:
        """Work for about `steps` more steps, without the GIL."""
        raise NotImplementedError


cdef int64_t steps_left(Control control, int64_t steps) except -1:
    """What the job's work so far leaves of `steps`; BudgetExceeded if that is nothing."""
    if control.work_done >= steps:
        raise BudgetExceeded("the solver has used up its steps")
    return steps - control.work_done
