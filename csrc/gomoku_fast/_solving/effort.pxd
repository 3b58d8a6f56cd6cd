# What every search of the solver shares: its possible outcomes, and its allowance of work.
from libc.stdint cimport int64_t

from gomoku_fast._runtime.control cimport Signals, must_stop

# Each search answers one question: can the attacker force a line? The other side defends.
cdef enum Outcome:
    UNKNOWN  # the allowance ran out first; never stored as a result
    ATTACKER_WINS
    DEFENDER_HOLDS

cdef enum:
    NO_CELL = -1
    POLL_STEPS = 2048  # between two looks at the stop flag


cdef struct Effort:
    Signals* signals
    int64_t spent  # steps, each about as long as a visit to a small position
    int64_t limit  # on `spent`
    int64_t next_poll
    bint stopped


cdef inline bint spend(Effort* effort, int64_t steps) noexcept nogil:
    """Count some work, and say whether the search may go on."""
    effort.spent += steps
    if effort.spent >= effort.next_poll:
        effort.next_poll = effort.spent + POLL_STEPS
        effort.stopped = must_stop(effort.signals)
    return effort.spent <= effort.limit and not effort.stopped
