# cython: infer_types=True
"""The native half of the count under gravity. docs/counting.md has the method."""
cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gomoku_fast._runtime.control cimport (
    Arena, Buffer, Control, Watch, interrupted, new_watch, poll,
)
from gomoku_fast._runtime.key_table cimport KeyTable, hash_key, same_key
from gomoku_fast._runtime.limbs cimport add_multiple, as_integer
from gomoku_fast._runtime.native cimport (
    atomic_add, atomic_read, atomic_write, highest_bit, lowest_bit, prefetch,
)

from gomoku_fast._runtime.budget import on_threads
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.limits import limit_met


cdef extern from "gomoku_fast/_counting/gravity/fields.h" nogil:
    uint64_t load_field(const uint8_t* place)  # the caller masks it
    void store_field(uint8_t* place, uint64_t word)  # spoils the fields that follow


cdef inline uint64_t field_mask(int size) noexcept nogil:
    """The bits of a word that belong to a field with `size` bytes left."""
    return ~(<uint64_t>0) if size >= 8 else ((<uint64_t>1) << 8 * max(size, 0)) - 1


cdef inline bint has_bit(const uint64_t* bits, int index) noexcept nogil:
    """Whether a bit is set."""
    return (bits[index >> 6] >> (index & 63)) & 1


cdef inline void flip_bit(uint64_t* bits, int index) noexcept nogil:
    """Set a bit that is clear, or clear one that is set."""
    bits[index >> 6] ^= (<uint64_t>1) << (index & 63)


cdef enum Room:  # the arrays that a Stepper and a Merger work in
    LINES, LACKING, BLOCKED_AT, HOLDERS, IMAGES, TABLES, STATES, SLOTS, ARRIVALS, STRIPS, READERS
    BATCH_ENTRIES, BATCH_NUMBERS, SUMS, LATEST, BY_ROW, BY_COLUMN, ROOMS


@cython.final
@cython.internal
cdef class Workspace:
    """Arrays that grow on demand, and are reused from one profile to the next."""

    cdef Control control
    cdef list buffers
    cdef void* arrays[<int>ROOMS]
    cdef size_t sizes[<int>ROOMS]

    def __cinit__(self, Control control not None):
        self.control, self.buffers = control, [None] * <int>ROOMS

    cdef inline void* room(self, Room name, size_t size) except NULL nogil:
        """At least `size` bytes, with any content. What this name gave before is void."""
        if self.sizes[<int>name] <= size:
            with gil:
                self.grow(name, size + size // 4 + 1)
        return self.arrays[<int>name]

    cdef void grow(self, int name, size_t size):
        """Free an array, and make a larger one."""
        self.buffers[name], self.sizes[name] = None, 0
        self.buffers[name] = Buffer(self.control, size)
        self.arrays[name], self.sizes[name] = (<Buffer>self.buffers[name]).data, size

    cdef inline void* zeros(self, Room name, size_t size) except NULL nogil:
        """As `room`, but cleared."""
        return memset(self.room(name, size), 0, size)


include "line_states.pxi"
include "merging.pxi"
include "layers.pxi"
