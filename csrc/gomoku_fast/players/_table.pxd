# The transposition table. An entry holds the whole 64-bit key of its position.
from libc.stdint cimport int16_t, uint8_t, uint64_t

from gomoku_fast.players._scores cimport DECIDED

cdef enum:
    AT_LEAST = 1
    AT_MOST = 2
    EXACTLY = 3
    WAYS = 4  # entries that a position may use: one cache line


cdef struct Entry:
    uint64_t key
    int16_t score  # a win or loss counts its plies from this position
    int16_t move  # or NO_CELL
    int16_t depth
    uint8_t bound  # 0 while the entry is unused
    uint8_t age


cdef struct ScoreTable:
    Entry* entries
    uint64_t mask  # the number of buckets, a power of two, less one
    uint8_t age  # differs from one move of the game to the next


cdef inline Entry* bucket_of(ScoreTable* table, uint64_t key) noexcept nogil:
    """The first of the entries that a key may use."""
    return &table.entries[(key & table.mask) * WAYS]


cdef inline Entry* probe(ScoreTable* table, uint64_t key) noexcept nogil:
    """The entry of a position, or NULL."""
    cdef Entry* bucket = bucket_of(table, key)
    cdef int way
    for way in range(WAYS):
        if bucket[way].key == key and bucket[way].bound:
            return &bucket[way]
    return NULL


cdef inline int shifted(int score, int plies) noexcept nogil:
    """A score with its win or loss that many plies sooner."""
    if score >= DECIDED:
        return score + plies
    return score - plies if score <= -DECIDED else score


cdef inline int value_of(ScoreTable* table, Entry* entry) noexcept nogil:
    """How much it is worth keeping an entry."""
    if not entry.bound:
        return -1
    return entry.depth + (1024 if entry.age == table.age else 0)


cdef inline void store(ScoreTable* table, uint64_t key, int score, int move, int depth,
                       int bound) noexcept nogil:
    """Keep a result, in place of the position's earlier one or of the least valuable."""
    cdef Entry* bucket = bucket_of(table, key)
    cdef Entry* entry = bucket
    cdef int way
    for way in range(WAYS):
        if bucket[way].key == key:
            entry = &bucket[way]
            break
        if value_of(table, &bucket[way]) < value_of(table, entry):
            entry = &bucket[way]
    entry.key, entry.score, entry.move = key, score, move
    entry.depth, entry.bound, entry.age = depth, bound, table.age
