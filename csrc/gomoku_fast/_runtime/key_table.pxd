# Numbers distinct keys 0, 1, 2, ... in order of arrival. It is exact: the hash only says where
# to look, and two keys get one number only if all their bits are equal. A table may also
# keep a value of some words for each key.
cimport cython
from libc.stdint cimport uint32_t, uint64_t

from gomoku_fast._runtime.control cimport Buffer, Control
from gomoku_fast._runtime.native cimport prefetch


cdef struct Keys:
    uint64_t* slots  # 0, or a 32-bit tag above a key's number + 1; at most half are in use
    uint64_t* keys  # `words` words for each key, by number
    size_t size  # keys so far
    size_t mask  # slots - 1
    int shift  # leaves the top bits of a hash, which pick the slot
    int words
    bint narrow  # every key fits 32 bits, so that it is its own tag


@cython.final
cdef class KeyTable:
    cdef Keys table
    cdef Control control
    cdef Buffer slot_memory
    cdef Buffer key_memory
    cdef Buffer value_memory  # `value_words` words for each key, by number
    cdef size_t value_words

    cdef int reset(self, int words, size_t expected, bint narrow) except -1 nogil
    cdef int reserve(self, size_t extra) except -1 nogil
    cdef int resize(self, size_t keys) except -1 nogil
    cdef int provide(self, size_t slots) except -1
    cdef int lay_values(self, size_t value_words) except -1
    cdef uint64_t* value_at(self, size_t number) noexcept nogil
    cdef uint64_t* value_for(self, const uint64_t* key) except NULL nogil


cdef inline uint64_t hash_word(uint64_t word) noexcept nogil:
    """Mixes a word into its top bits."""
    word *= 0x9E3779B97F4A7C15ULL
    return (word ^ (word >> 32)) * 0xD6E8FEB86659FD93ULL


cdef inline uint64_t hash_key(const uint64_t* key, int words) noexcept nogil:
    """The hash of a key of one or more words."""
    cdef uint64_t mixed = hash_word(key[0])
    cdef int word
    for word in range(1, words):
        mixed = hash_word((mixed >> 29 | mixed << 35) ^ key[word])
    return mixed


cdef inline void prefetch_slot(Keys* table, uint64_t key) noexcept nogil:
    """Start fetching the slot of a one-word key."""
    prefetch(table.slots + (hash_word(key) >> table.shift))


cdef inline bint same_key(const uint64_t* first, const uint64_t* second, int words) noexcept nogil:
    """Whether two keys are equal."""
    cdef int word
    for word in range(words):
        if first[word] != second[word]:
            return False
    return True


cdef inline uint64_t tag_of(Keys* table, const uint64_t* key, uint64_t hashed) noexcept nogil:
    """The upper half of a key's slot."""
    return (key[0] if table.narrow else hashed) << 32


cdef inline uint32_t number_key(Keys* table, const uint64_t* key, int words) noexcept nogil:
    """The key's number, new or old. Room for a new one must have been reserved."""
    cdef uint64_t hashed = hash_key(key, words)
    cdef uint64_t tag = tag_of(table, key, hashed)
    cdef size_t slot = hashed >> table.shift
    cdef uint32_t number
    cdef int word
    while table.slots[slot] != 0:
        if (table.slots[slot] ^ tag) >> 32 == 0:
            number = <uint32_t>table.slots[slot] - 1
            if table.narrow or same_key(table.keys + <size_t>number * words, key, words):
                return number
        slot = (slot + 1) & table.mask
    for word in range(words):
        table.keys[table.size * words + word] = key[word]
    table.size += 1
    table.slots[slot] = tag | table.size
    return <uint32_t>(table.size - 1)
