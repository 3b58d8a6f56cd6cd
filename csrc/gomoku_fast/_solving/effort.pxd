# What every search of the solver shares: its possible outcomes, and its allowance of work.
from libc.stdint cimport int64_t

from gomoku_fast._runtime.control cimport Watch, interrupted

# Each search answers one question: can the attacker force a line? The other side defends.
cdef enum Outcome:
    UNKNOWN  # the allowance ran out first; never stored as a result
    ATTACKER_WINS
    DEFENDER_HOLDS

cdef enum:
    POLL_STEPS = 2048  # between two looks at the stop flag


cdef struct Effort:
    Watch watch
    int64_t spent  # steps, each about as long as a visit to a small position
    int64_t limit  # on `spent`


cdef inline bint spend(Effort* effort, int64_t steps) noexcept nogil:
    """Count some work, and say whether the search may go on."""
    effort.spent += steps
    return not interrupted(&effort.watch, steps) and effort.spent <= effort.limit
