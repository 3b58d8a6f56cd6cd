# The transposition table. An entry is a few 64-bit words:
#
#     hash | value << 8 | rank | key words ... | extra words ...
#
# The hash only chooses the bucket and rejects most strangers. A hit needs every key word to
# match too, so a collision costs time and never changes a result. A table may have no key words
# only if its hash is one-to-one. The rank is 0 in a free entry, and otherwise grows with the
# work that the entry saves; a full bucket gives up its lowest rank.
cimport cython
from libc.stdint cimport int64_t, uint64_t

from gomoku_fast._runtime.control cimport Buffer, Control
from gomoku_fast._runtime.native cimport highest_bit

cdef enum:
    BUCKET_ENTRIES = 4
    HEADER_WORDS = 2
    RANK_BITS = 8
    RANK_MASK = 255


cdef struct Slots:
    uint64_t* words
    uint64_t buckets  # under 2**32
    uint64_t used  # entries
    int key_words
    int width  # words in an entry


@cython.final
cdef class ProofTable:
    cdef Slots slots
    cdef Buffer buffer
    cdef Control control
    cdef bint may_grow

    cdef int grow_if_crowded(self) except -1
    cdef Buffer allocate(self, Slots* slots, int64_t size)


cdef inline uint64_t* bucket_of(Slots* slots, uint64_t hashed) noexcept nogil:
    """The first of the entries that may hold this hash."""
    return slots.words + ((hashed >> 32) * slots.buckets >> 32) * BUCKET_ENTRIES * slots.width


cdef inline uint64_t* find(Slots* slots, uint64_t hashed, uint64_t* key) noexcept nogil:
    """The entry with exactly this hash and key, or NULL."""
    cdef uint64_t* entry = bucket_of(slots, hashed)
    cdef int word
    for _ in range(BUCKET_ENTRIES):
        if entry[0] == hashed and entry[1] != 0:
            for word in range(slots.key_words):
                if entry[HEADER_WORDS + word] != key[word]:
                    break
            else:
                return entry
        entry += slots.width
    return NULL


cdef inline uint64_t value_of(uint64_t* entry) noexcept nogil:
    """The 56 bits that were stored."""
    return entry[1] >> RANK_BITS


cdef inline uint64_t* claim(Slots* slots, uint64_t hashed) noexcept nogil:
    """The entry to overwrite for a new key: a free one, or the one that saves least."""
    cdef uint64_t* entry = bucket_of(slots, hashed)
    cdef uint64_t* cheapest = entry
    for _ in range(BUCKET_ENTRIES - 1):
        entry += slots.width
        if (entry[1] & RANK_MASK) < (cheapest[1] & RANK_MASK):
            cheapest = entry
    slots.used += cheapest[1] == 0
    return cheapest


cdef inline uint64_t* store(Slots* slots, uint64_t hashed, uint64_t* key, uint64_t value,
                            int64_t work) noexcept nogil:
    """Remember a value that took `work` steps to find, and return its entry."""
    cdef uint64_t* entry = find(slots, hashed, key)
    cdef uint64_t rank = 1 + highest_bit(work | 1)
    cdef int word
    if entry != NULL:
        rank = max(rank, entry[1] & RANK_MASK)
    else:
        entry = claim(slots, hashed)
        entry[0] = hashed
        for word in range(slots.key_words):
            entry[HEADER_WORDS + word] = key[word]
    entry[1] = value << RANK_BITS | rank
    return entry
