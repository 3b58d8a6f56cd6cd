"""The memory of a table of exact keys."""
cimport cython
from libc.string cimport memcpy, memset

from gomoku_fast._runtime.control cimport Watch, interrupted, new_watch, poll
from gomoku_fast._runtime.native cimport highest_bit

from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.limits import limit_met

cdef enum:
    FEWEST_SLOTS = 16
    MOST_KEYS = 1 << 30  # so that a slot's number fits 32 bits, with half of the slots empty
    LOOK_AHEAD = 16
    CHUNK = 1 << 20  # keys or slots between two looks at the stop flag


@cython.final
cdef class KeyTable:
    """Owns a Keys, with its memory from one use to the next. Without `words`, call `reset`."""

    def __cinit__(self, Control control not None, int words=0, size_t value_words=1,
                  size_t expected=0, bint narrow=False):
        self.control = control
        if words:
            self.reset(words, expected, narrow)
            self.lay_values(value_words)

    cdef int reset(self, int words, size_t expected, bint narrow) except -1 nogil:
        """Empty the table, for about `expected` keys of `words` words."""
        self.table.size, self.table.words, self.table.narrow = 0, words, narrow
        return self.resize(min(expected, <size_t>MOST_KEYS))

    cdef int reserve(self, size_t extra) except -1 nogil:
        """Make room for `extra` more keys. This may move the keys."""
        if 2 * (self.table.size + extra) > self.table.mask + 1:
            self.resize(self.table.size + extra)
        return 0

    cdef int resize(self, size_t keys) except -1 nogil:
        """Lay the slots out anew, for up to `keys` keys."""
        cdef Keys* table = &self.table
        cdef int bits = highest_bit(max(2 * keys, <size_t>FEWEST_SLOTS) - 1) + 1
        cdef size_t batch, number, slot, slots = (<size_t>1) << bits
        cdef uint64_t* key
        cdef uint64_t hashed
        cdef Watch watch = new_watch(self.control, CHUNK)
        if (table.slots == NULL or table.keys == NULL or self.slot_memory.size < 8 * slots
                or self.key_memory.size < 4 * slots * table.words):
            with gil:
                self.provide(slots)
        else:
            for batch in range((slots + CHUNK - 1) // CHUNK):
                slot = batch * CHUNK
                poll(self.control)
                memset(table.slots + slot, 0, 8 * min(slots - slot, <size_t>CHUNK))
        table.mask, table.shift = slots - 1, 64 - bits
        for number in range(table.size):
            key = table.keys + number * table.words
            if interrupted(&watch, 1):
                poll(self.control)
            if table.words == 1 and number + LOOK_AHEAD < table.size:
                prefetch_slot(table, key[LOOK_AHEAD])
            hashed = hash_key(key, table.words)
            slot = hashed >> table.shift
            while table.slots[slot] != 0:
                slot = (slot + 1) & table.mask
            table.slots[slot] = tag_of(table, key, hashed) | (number + 1)
        return 0

    cdef int provide(self, size_t slots) except -1:
        """Allocate empty slots, and room for half as many keys, which are kept."""
        if slots > 2 * <size_t>MOST_KEYS:
            raise BudgetExceeded(limit_met("states", <int>MOST_KEYS))
        self.table.slots, self.slot_memory = NULL, None
        if self.table.size == 0:
            self.table.keys, self.key_memory = NULL, None
        cdef Buffer keys = Buffer(self.control, 4 * slots * self.table.words)
        if self.table.size:
            with nogil:
                memcpy(keys.data, self.table.keys, 8 * self.table.size * self.table.words)
        self.key_memory, self.table.keys = keys, <uint64_t*>keys.data
        self.slot_memory = Buffer(self.control, 8 * slots)
        self.table.slots = <uint64_t*>self.slot_memory.data
        return 0

    cdef int lay_values(self, size_t value_words) except -1:
        """Give each key a value of `value_words`, no fewer than before, with room for more keys."""
        cdef Buffer values = Buffer(self.control, 8 * value_words * (2 * self.table.size + 1))
        cdef Watch watch = new_watch(self.control, CHUNK)
        cdef size_t number
        with nogil:
            for number in range(self.table.size):
                memcpy(<uint64_t*>values.data + number * value_words, self.value_at(number),
                       8 * self.value_words)
                if interrupted(&watch, value_words):
                    poll(self.control)
        self.value_memory, self.value_words = values, value_words
        return 0

    cdef uint64_t* value_at(self, size_t number) noexcept nogil:
        """The value of a key, by its number."""
        return <uint64_t*>self.value_memory.data + number * self.value_words

    cdef uint64_t* value_for(self, const uint64_t* key) except NULL nogil:
        """The value of `key`, which starts as zeros. The pointer holds until the next call."""
        cdef size_t known = self.table.size
        if 8 * self.value_words * (known + 1) > self.value_memory.size:
            with gil:
                self.lay_values(self.value_words)
        self.reserve(1)
        cdef size_t number = number_key(&self.table, key, self.table.words)
        if number == known:
            memset(self.value_at(number), 0, 8 * self.value_words)
        return self.value_at(number)
