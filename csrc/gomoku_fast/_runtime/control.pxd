# The control block that every long job shares with its threads, and the memory charged to it.
cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t

from gomoku_fast._runtime.native cimport atomic_add, atomic_read, clock_seconds


cdef struct Signals:
    int64_t stop  # 1 once the job has been told to end
    int64_t work_done  # progress, in whatever unit the job chooses
    int64_t next_ticket  # numbers the pieces of work that threads take
    double deadline  # on clock_seconds(); infinite without a time limit


cdef struct Watch:  # how one thread's loop looks at the Signals now and then
    Signals* signals
    int64_t interval  # work between two looks, in the loop's own unit
    int64_t until_look
    double pause_at  # a deadline of the loop's own, on clock_seconds()


@cython.final
cdef class Control:
    cdef Signals signals
    cdef readonly double time_limit  # seconds, as given
    cdef public int64_t memory_limit  # bytes that the job's buffers may hold together
    cdef readonly int64_t memory_used  # changed only under the GIL
    cdef readonly int64_t memory_peak
    cdef int64_t untrimmed  # bytes freed to the heap, which the process may still hold


@cython.final
@cython.no_gc
cdef class Buffer:
    cdef void* data  # zeroed, and aligned to a cache line
    cdef readonly size_t size  # bytes at `data`
    cdef void* block  # the allocation that holds `data`; NULL when there is none
    cdef Control control  # pays for the block

    cdef void release(self) noexcept


@cython.final
cdef class Arena:
    cdef Control control  # pays for the arrays
    cdef list buffers  # one for each array

    cdef void* array(self, size_t count, size_t item_size) except NULL


cdef inline bint must_stop(Signals* signals) noexcept nogil:
    """Whether the job was stopped or is out of time. Reads the clock: a fast loop uses a Watch."""
    return atomic_read(&signals.stop) != 0 or clock_seconds() > signals.deadline


cdef inline Watch new_watch(Control control, int64_t interval) noexcept nogil:
    """A watch on a job, for as long as the caller holds `control`."""
    return Watch(&control.signals, interval, interval, INFINITY)


cdef inline bint interrupted(Watch* watch, int64_t work) noexcept nogil:
    """Count some work, and say whether the loop must end. A yes holds while its cause does."""
    watch.until_look -= work
    if watch.until_look > 0:
        return False
    if must_stop(watch.signals) or clock_seconds() > watch.pause_at:
        return True
    watch.until_look = watch.interval
    return False


cdef inline void report_work(Signals* signals, int64_t amount) noexcept nogil:
    """Add to the job's progress."""
    atomic_add(&signals.work_done, amount)


cdef inline int64_t take_ticket(Signals* signals) noexcept nogil:
    """The next of 0, 1, 2, ...; no two threads get the same."""
    return atomic_add(&signals.next_ticket, 1)


cdef inline int poll(Control control) except -1 nogil:
    """Raise TimeLimitExceeded if the job must stop."""
    if must_stop(&control.signals):
        with gil:
            control.check()
    return 0
