"""A transposition table that starts small and grows within its job's memory budget."""
cimport cython
from libc.stdint cimport UINT32_MAX, uint16_t
from libc.string cimport memcpy

from gomoku_fast._runtime.control cimport Watch, interrupted, new_watch

cdef enum:
    FIRST_BYTES = 32768
    GROWTH = 4
    POLL_ENTRIES = 16384


cdef void copy_entries(Slots* source, Slots* target, Watch watch) noexcept nogil:
    """Enter all of `source` in `target`, unless the job is stopped first."""
    cdef uint64_t index
    cdef uint64_t* entry
    for index in range(source.buckets * BUCKET_ENTRIES):
        entry = source.words + index * source.width
        if entry[1] != 0:
            memcpy(claim(target, entry[0]), entry, source.width * sizeof(uint64_t))
        if interrupted(&watch, 1):
            return


@cython.final
cdef class ProofTable:
    """Owns the memory of one Slots."""

    def __cinit__(self, Control control not None, uint16_t key_words, uint16_t extra_words):
        self.control = control
        self.may_grow = True
        self.slots.key_words = key_words
        self.slots.width = HEADER_WORDS + key_words + extra_words
        self.buffer = self.allocate(&self.slots, FIRST_BYTES)

    cdef Buffer allocate(self, Slots* slots, int64_t size):
        """Point `slots` at about `size` bytes of free entries."""
        cdef int64_t bucket_bytes = BUCKET_ENTRIES * slots.width * sizeof(uint64_t)
        slots.buckets = min(max(size // bucket_bytes, 1), <int64_t>UINT32_MAX)
        cdef Buffer buffer = Buffer(self.control, slots.buckets * bucket_bytes)
        slots.words, slots.used = <uint64_t*>buffer.data, 0
        return buffer

    cdef int grow_if_crowded(self) except -1:
        """Move to a larger block if there is room. A table that stays small is only slower."""
        cdef Slots larger = self.slots
        cdef int64_t room = self.control.memory_left // 8 * 7
        cdef int64_t size = min(GROWTH * <int64_t>self.buffer.size, room)
        cdef bint crowded = 2 * self.slots.used > self.slots.buckets * BUCKET_ENTRIES
        if not (crowded and self.may_grow) or size <= <int64_t>self.buffer.size:
            return 0
        try:
            buffer = self.allocate(&larger, size)
        except MemoryError:
            self.may_grow = False
            return 0
        with nogil:
            copy_entries(&self.slots, &larger, new_watch(self.control, POLL_ENTRIES))
        self.control.check()  # a search in a half-filled block would first fetch all its pages
        self.slots, self.buffer = larger, buffer
        return 0
