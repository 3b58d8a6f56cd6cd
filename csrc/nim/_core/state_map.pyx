"""The hash map in which the solver and the counter keep positions."""
cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy, memset

from gomoku_fast._runtime.control cimport must_stop
from gomoku_fast._runtime.rng cimport scramble

from gomoku_fast._runtime.errors import BudgetExceeded

cdef enum:
    FIRST_CAPACITY = 16
    MAX_CAPACITY = 1 << 30  # row numbers are 32 bits
    ROWS_PER_CHECK = 256


cdef StateMap allocate(Control control, size_t key_words, size_t value_words, size_t capacity):
    """An empty map with room for `capacity` rows."""
    if capacity > MAX_CAPACITY:
        raise BudgetExceeded(f"the job needs more than {MAX_CAPACITY:,} positions at once")
    cdef StateMap states = StateMap.__new__(StateMap)
    states.entries = Buffer(control, <object>capacity * (key_words + value_words) * 4)
    states.slots = Buffer(control, <object>capacity * 2 * 4)
    states.control, states.capacity = control, capacity
    states.key_words, states.value_words = key_words, value_words
    return states


cdef StateMap new_state_map(Control control, size_t key_words, size_t value_words):
    """An empty map, charged to `control`."""
    return allocate(control, key_words, value_words, FIRST_CAPACITY)


@cython.final
cdef class StateMap:
    """For native code only; made by new_state_map."""

    cdef uint32_t* row(self, size_t number) noexcept nogil:
        """A key, followed by its value."""
        return <uint32_t*>self.entries.data + number * (self.key_words + self.value_words)

    cdef uint32_t* slot_for(self, const uint32_t* key) noexcept nogil:
        """The slot that holds `key`, or the free one where it belongs."""
        cdef uint32_t* slots = <uint32_t*>self.slots.data
        cdef uint64_t mixed = 0
        cdef size_t word, mask = 2 * self.capacity - 1
        for word in range(self.key_words):
            mixed = (mixed + key[word]) * 0x9E3779B97F4A7C15ULL
        cdef size_t slot = scramble(mixed) & mask
        while slots[slot] and memcmp(self.row(slots[slot] - 1), key, 4 * self.key_words):
            slot = (slot + 1) & mask
        return slots + slot

    cdef uint32_t* value_for(self, const uint32_t* key) except NULL nogil:
        """The value of `key`, which starts as zeros. The pointer holds until the next call."""
        cdef uint32_t* slot = self.slot_for(key)
        if slot[0] == 0:
            if self.size == self.capacity:
                with gil:
                    self.reshape(2 * self.capacity, self.value_words)
                slot = self.slot_for(key)
            memcpy(self.row(self.size), key, 4 * self.key_words)
            memset(self.row(self.size) + self.key_words, 0, 4 * self.value_words)
            self.size += 1
            slot[0] = <uint32_t>self.size
        return self.row(slot[0] - 1) + self.key_words

    cdef void clear(self) noexcept nogil:
        """Forget all rows, and keep their memory."""
        memset(self.slots.data, 0, self.slots.size)
        self.size = 0

    cdef int reshape(self, size_t capacity, size_t value_words) except -1:
        """Grow to more rows or longer values. A failure leaves the map as it was."""
        cdef StateMap grown = allocate(self.control, self.key_words, value_words, capacity)
        cdef bint copied
        with nogil:
            copied = self.copy_rows(grown)
        if not copied:
            self.control.check()
        self.entries, self.slots = grown.entries, grown.slots
        self.capacity, self.value_words = capacity, value_words
        return 0

    cdef bint copy_rows(self, StateMap target) noexcept nogil:
        """Fill an empty map that is at least as large; False if the job was stopped."""
        cdef size_t number
        for number in range(self.size):
            if number % ROWS_PER_CHECK == 0 and must_stop(&self.control.signals):
                return False
            memcpy(target.row(number), self.row(number), 4 * (self.key_words + self.value_words))
            target.slot_for(self.row(number))[0] = <uint32_t>(number + 1)
        return True
