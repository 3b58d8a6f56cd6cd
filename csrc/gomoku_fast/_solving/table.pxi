# The table of proofs. An entry is a few 64-bit words:
#
#     hash | value << 8 | rank | key words ... | extra words ...
#
# The hash only chooses the bucket and rejects most strangers. A hit needs every key word to
# match too, so a collision costs time and never changes a result. A table may have no key words
# only if its hash is one-to-one. The rank is 0 in a free entry, and otherwise grows with the
# work that the entry saves; a full bucket gives up its lowest rank.


cdef enum:
    BUCKET_ENTRIES = 4
    HEADER_WORDS = 2
    RANK_BITS = 8
    RANK_MASK = 255
    QUESTION_BITS = 16
    MAX_KEY_WORDS = 129  # for 64 x 64 cells


cdef struct StoneKey:  # identifies a position, and what is asked about it
    uint64_t hashed
    uint64_t words[MAX_KEY_WORDS]  # bit 2 * cell + colour for each stone; the question is on top


cdef struct ProofSlots:
    uint64_t* words
    uint64_t buckets  # under 2**32
    uint64_t used  # entries
    int key_words
    int width  # words in an entry


cdef inline int stone_key_words(int cells) noexcept nogil:
    """The words of a StoneKey that are in use."""
    return (2 * cells + QUESTION_BITS + 63) // 64


cdef inline uint64_t stone_hash(int colour, int cell) noexcept nogil:
    """What a stone adds to a hash."""
    return scramble(2 * cell + colour + 1)


cdef inline void toggle_stone(StoneKey* key, int colour, int cell) noexcept nogil:
    """Add a stone to a key, or remove it."""
    cdef int place = 2 * cell + colour
    key.words[place >> 6] ^= (<uint64_t>1) << (place & 63)
    key.hashed ^= stone_hash(colour, cell)


cdef void set_key(StoneKey* key, Grid* grid, uint16_t question) noexcept nogil:
    """Make a key that of the stones on a grid, and of a question."""
    cdef int cell, cells = grid.rows * grid.cols
    memset(key, 0, sizeof(StoneKey))
    key.words[stone_key_words(cells) - 1] = <uint64_t>question << (64 - QUESTION_BITS)
    key.hashed = scramble(~<uint64_t>question)
    for cell in range(cells):
        if grid.cells[cell].stone != EMPTY:
            toggle_stone(key, grid.cells[cell].stone, cell)


cdef inline uint64_t* bucket_of(ProofSlots* slots, uint64_t hashed) noexcept nogil:
    """The first of the entries that may hold this hash."""
    return slots.words + ((hashed >> 32) * slots.buckets >> 32) * BUCKET_ENTRIES * slots.width


cdef inline uint64_t* find(ProofSlots* slots, uint64_t hashed, uint64_t* key) noexcept nogil:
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


cdef inline uint64_t* claim(ProofSlots* slots, uint64_t hashed) noexcept nogil:
    """The entry to overwrite for a new key: a free one, or the one that saves least."""
    cdef uint64_t* entry = bucket_of(slots, hashed)
    cdef uint64_t* cheapest = entry
    for _ in range(BUCKET_ENTRIES - 1):
        entry += slots.width
        if (entry[1] & RANK_MASK) < (cheapest[1] & RANK_MASK):
            cheapest = entry
    slots.used += cheapest[1] == 0
    return cheapest


cdef inline uint64_t* store(ProofSlots* slots, uint64_t hashed, uint64_t* key, uint64_t value,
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


cdef enum:
    FIRST_BYTES = 32768
    GROWTH = 4
    POLL_ENTRIES = 16384
    GROWTH_RATE = 400_000_000  # bytes a second; a table grows only if the deadline leaves time


cdef void copy_entries(ProofSlots* source, ProofSlots* target, Watch watch) noexcept nogil:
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
    """Owns the memory of one ProofSlots."""

    cdef ProofSlots slots
    cdef Buffer buffer
    cdef Control control
    cdef bint may_grow
    cdef tuple rules  # None in a table that serves one question only
    cdef bint one_word  # it is for the search in gravity.pxi

    def __cinit__(self, Control control not None, uint16_t key_words, uint16_t extra_words):
        self.control = control
        self.may_grow = True
        self.slots.key_words = key_words
        self.slots.width = HEADER_WORDS + key_words + extra_words
        self.buffer = self.allocate(&self.slots, FIRST_BYTES)

    cdef Buffer allocate(self, ProofSlots* slots, int64_t size):
        """Point `slots` at about `size` bytes of free entries."""
        cdef int64_t bucket_bytes = BUCKET_ENTRIES * slots.width * sizeof(uint64_t)
        slots.buckets = min(max(size // bucket_bytes, 1), <int64_t>UINT32_MAX)
        cdef Buffer buffer = Buffer(self.control, slots.buckets * bucket_bytes)
        slots.words, slots.used = <uint64_t*>buffer.data, 0
        return buffer

    cdef int grow_if_crowded(self) except -1:
        """Move to a larger block if there is room. A table that stays small is only slower."""
        cdef ProofSlots larger = self.slots
        cdef int64_t room = self.control.memory_left // 8 * 7
        cdef int64_t size = min(GROWTH * <int64_t>self.buffer.size, room)
        cdef bint crowded = 2 * self.slots.used > self.slots.buckets * BUCKET_ENTRIES
        if not (crowded and self.may_grow
                and <int64_t>self.buffer.size < size < GROWTH_RATE * self.control.seconds_left):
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
