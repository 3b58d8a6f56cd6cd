# The transposition table. Threads share it without a lock: a slot holds an entry as one word, and
# the position's key XOR that word. Halves from two different writes then fit no key.
cdef enum:
    AT_LEAST = 1
    AT_MOST = 2
    EXACTLY = 3
    WAYS = 4  # slots that a position may use: one cache line
    CLAIMS = 1024


cdef struct Entry:
    int16_t score  # a win or loss counts its plies from this position
    int16_t move  # or NO_CELL
    int16_t depth
    uint8_t bound  # 0 if there is no entry
    uint8_t age


cdef union EntryWord:
    Entry entry
    int64_t word


cdef struct EntrySlot:
    int64_t check
    int64_t word


cdef struct Buckets:
    EntrySlot* slots
    int64_t* claims  # the keys of positions that some thread is searching, as far as they fit
    uint64_t mask  # the number of buckets, a power of two, less one
    uint8_t age  # differs from one search to the next


cdef inline EntrySlot* bucket_of(Buckets* table, uint64_t key) noexcept nogil:
    """The first of the slots that a key may use."""
    return &table.slots[(key & table.mask) * WAYS]


cdef inline int64_t* claim_of(Buckets* table, uint64_t key) noexcept nogil:
    """The word that holds a key while its position is being searched."""
    return &table.claims[key // 2 % CLAIMS]


cdef inline bint read_slot(EntrySlot* slot, uint64_t key, EntryWord* found) noexcept nogil:
    """Copy a slot's entry, and say whether it is that of `key`."""
    found.word = atomic_read(&slot.word)
    return <uint64_t>(atomic_read(&slot.check) ^ found.word) == key


cdef inline Entry probe(Buckets* table, uint64_t key) noexcept nogil:
    """The entry of a position, or one without a bound and a move."""
    cdef EntryWord found
    cdef int way
    for way in range(WAYS):
        if read_slot(bucket_of(table, key) + way, key, &found):
            return found.entry
    return Entry(0, NO_CELL, 0, 0, 0)


cdef inline int shifted(int score, int plies) noexcept nogil:
    """A score with its win or loss that many plies sooner."""
    if score >= DECIDED:
        return score + plies
    return score - plies if score <= -DECIDED else score


cdef inline void store(Buckets* table, uint64_t key, int score, int move, int depth,
                       int bound) noexcept nogil:
    """Keep a result, in place of the position's earlier one or else the oldest and shallowest."""
    cdef EntrySlot* bucket = bucket_of(table, key)
    cdef EntryWord held
    cdef int way, use, chosen = 0, least_use = INT_MAX
    for way in range(WAYS):
        if read_slot(bucket + way, key, &held):
            chosen = way
            break
        use = held.entry.depth + 1024 * (held.entry.age == table.age) if held.entry.bound else -1
        if use < least_use:
            chosen, least_use = way, use
    held.entry = Entry(score, move, depth, bound, table.age)
    atomic_write(&bucket[chosen].word, held.word)
    atomic_write(&bucket[chosen].check, <int64_t>key ^ held.word)


@cython.final
cdef class TranspositionTable:
    """Owns the buckets, which take at most `size` bytes."""

    cdef Buffer buffer
    cdef Buckets buckets
    cdef int64_t claims[CLAIMS]

    def __cinit__(self, Control control not None, uint64_t size):
        cdef uint64_t count = 1
        while count <= size // (2 * WAYS * sizeof(EntrySlot)):
            count *= 2
        self.buffer = Buffer(control, count * WAYS * sizeof(EntrySlot))
        self.buckets = Buckets(<EntrySlot*>self.buffer.data, &self.claims[0], count - 1, 0)

    def grow_older(self):
        """Let the entries so far give way to those of the next search."""
        self.buckets.age += 1
