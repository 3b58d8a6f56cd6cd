"""The control block of a long job: stop flag, deadline, memory budget and progress."""
cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, uintptr_t

from gomoku_fast._runtime.native cimport (
    MAPPED_FROM, atomic_write, block_allocate, block_free, poison, trim_heap,
)

from gomoku_fast._runtime.errors import MemoryBudgetExceeded, TimeLimitExceeded
from gomoku_fast._runtime.limits import limit_met

include "crew.pxi"

cdef enum:
    CACHE_LINE = 64
    TRIM_FROM = 1 << 20  # bytes, plus a 64th of the budget


@cython.final
cdef class Control:
    """Shared by all threads of one job. The clock starts when it is made."""

    def __cinit__(self, time_limit=None, memory=None):
        self.memory_limit = INT64_MAX if memory is None else min(memory, INT64_MAX)
        self.restart(time_limit)

    def restart(self, time_limit=None):
        """Begin a new job with the buffers of the last. None of its threads may still run."""
        self.time_limit = INFINITY if time_limit is None else time_limit
        self.signals.deadline = clock_seconds() + self.time_limit
        atomic_write(&self.signals.stop, 0)
        atomic_write(&self.signals.work_done, 0)

    def stop(self):
        """Tell every thread of the job to end."""
        atomic_write(&self.signals.stop, 1)

    def check(self):
        """Raise TimeLimitExceeded if the job was cut short, so that its result is not used."""
        if must_stop(&self.signals):
            raise TimeLimitExceeded(limit_met("time", self.time_limit))

    def charge(self, size):
        """Count `size` more bytes against the budget; a negative size gives them back."""
        if size > self.memory_limit - self.memory_used:
            raise MemoryBudgetExceeded(limit_met("memory"))
        self.memory_used += <int64_t>size
        self.memory_peak = max(self.memory_peak, self.memory_used)

    def take_ticket(self):
        """The next of 0, 1, 2, ...; no two threads get the same."""
        return take_ticket(&self.signals)

    def reset_tickets(self):
        """Start the tickets at 0 again, between two runs of the threads."""
        atomic_write(&self.signals.next_ticket, 0)

    def report_work(self, int64_t amount):
        """Add to the job's progress."""
        report_work(&self.signals, amount)

    @property
    def work_done(self):
        """The sum of all work reported."""
        return atomic_read(&self.signals.work_done)

    @property
    def must_stop(self):
        """Whether the job was stopped or is out of time."""
        return must_stop(&self.signals)

    @property
    def seconds_left(self):
        """The time until the deadline."""
        return self.signals.deadline - clock_seconds()

    @seconds_left.setter
    def seconds_left(self, double seconds):
        self.signals.deadline = clock_seconds() + seconds

    @property
    def memory_left(self):
        """The bytes that new buffers may still take."""
        return self.memory_limit - self.memory_used


@cython.final
@cython.no_gc
cdef class Buffer:
    """Zeroed native memory, charged to a job's budget for as long as it is held."""

    def __cinit__(self, Control control not None, size):
        control.charge(size)
        self.size = size
        self.block = block_allocate(self.size + CACHE_LINE)
        if self.block == NULL:
            control.charge(-size)
            raise MemoryError(limit_met("system memory", size))
        cdef size_t before = (-<uintptr_t>self.block) % CACHE_LINE
        self.data = <char*>self.block + before
        poison(self.block, before)
        poison(<char*>self.data + self.size, CACHE_LINE - before)
        self.control = control

    def __dealloc__(self):
        self.release()

    cdef void release(self) noexcept:
        """Give the memory back now."""
        if self.block != NULL:
            block_free(self.block, self.size + CACHE_LINE)
            self.control.memory_used -= self.size
            self.control.untrimmed += self.size if self.size < MAPPED_FROM else 0
            if self.control.untrimmed > TRIM_FROM + self.control.memory_limit // 64:
                self.control.untrimmed = 0
                trim_heap()
            self.block = self.data = NULL
            self.size = 0


@cython.final
cdef class Arena:
    """Arrays that are freed together. Each has its own Buffer, so a sanitizer sees an overrun."""

    def __cinit__(self, Control control not None):
        self.control, self.buffers = control, []

    cdef void* array(self, size_t count, size_t item_size) except NULL:
        """Zeroed room for `count` items, which lasts as long as the arena."""
        cdef Buffer buffer = Buffer(self.control, <object>count * item_size)
        self.buffers.append(buffer)
        return buffer.data
