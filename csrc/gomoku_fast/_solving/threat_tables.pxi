# What the threads of the threat prover share. Only `proofs` can make a result, and it has whole
# positions for keys and a lock for each bucket. `costs` is found by a hash and has no locks, as it
# only says where to look next.
cdef enum:
    LOCKS = 1024
    BUSY_SLOTS = 4096
    KILLER_SLOTS = 16384
    CELL_FIELD = 16  # bits of a proof's value that hold its move; its length is above them


cdef struct Estimate:
    float cost
    float work  # the steps that the position has had so far


cdef union FloatBits:
    float number
    uint32_t bits


cdef inline uint64_t to_bits(float number) noexcept nogil:
    """A float, as a table holds it."""
    return FloatBits(number=number).bits


cdef inline float from_bits(uint32_t bits) noexcept nogil:
    """The reverse."""
    return FloatBits(bits=bits).number


@cython.final
cdef class ThreatTables:
    """All that the threat prover has found under one set of rules."""

    cdef ProofTable proofs  # with the attacker to move: the move, the length and the zone
    cdef ProofTable costs  # an open position's cost, or that a position is proved
    cdef int cells, words  # of the board, and in a set of cells
    cdef int64_t turn_is_over
    cdef int64_t locks[LOCKS]
    cdef int64_t busy[BUSY_SLOTS]  # the hashes of positions that a thread is working on
    cdef int64_t killers[KILLER_SLOTS]  # each a hash, with a cell for its low bits

    def __cinit__(self, Control control not None, uint16_t cells):
        self.cells, self.words = cells, (cells + 63) // 64
        self.proofs = ProofTable(control, stone_key_words(cells), ORDERS * self.words)
        self.costs = ProofTable(control, 0, 0)

    def begin_turn(self):
        """Let crowded tables grow, but leave most of the memory to the proofs."""
        self.turn_is_over = 0
        if <int64_t>self.costs.buffer.size < self.costs.control.memory_left // 12:
            self.costs.grow_if_crowded()
        self.proofs.grow_if_crowded()

    def dump(self, int64_t least_work):
        """The proofs and the costs that took about so many steps or more, both as bytes."""
        return [dump_entries(table, least_work) for table in (self.proofs, self.costs)]

    def load(self, bytes proofs not None, bytes costs not None):
        """Add what `dump` gave for the same rules."""
        load_entries(self.proofs, proofs)
        load_entries(self.costs, costs)

    cdef inline bint is_busy(self, uint64_t hashed) noexcept nogil:
        """Whether a thread seems to be working on a position."""
        return <uint64_t>atomic_read(&self.busy[hashed % BUSY_SLOTS]) == hashed

    cdef inline void mark_busy(self, uint64_t hashed, bint is_busy) noexcept nogil:
        """Tell the other threads."""
        atomic_write(&self.busy[hashed % BUSY_SLOTS], hashed if is_busy else 0)

    cdef inline int killer(self, uint64_t hashed) noexcept nogil:
        """The attack that last won in positions that share a hash, or NO_CELL."""
        cdef uint64_t found = atomic_read(&self.killers[hashed % KILLER_SLOTS])
        return found & CELL_MASK if found and (found ^ hashed) >> CELL_BITS == 0 else NO_CELL

    cdef inline void keep_killer(self, uint64_t hashed, int cell) noexcept nogil:
        """Note such an attack."""
        atomic_write(&self.killers[hashed % KILLER_SLOTS], hashed >> CELL_BITS << CELL_BITS | cell)

    cdef int64_t* lock(self, ProofSlots* slots, uint64_t hashed) noexcept nogil:
        """Wait for the lock of a hash's bucket. Writing 0 to the result frees it."""
        cdef int64_t* lock = &self.locks[((hashed >> 32) * slots.buckets >> 32) % LOCKS]
        while atomic_swap(lock, 1):
            pass
        return lock

    cdef int fetch(self, ProofSlots* slots, StoneKey* key, Ply* ply) noexcept nogil:
        """Copy a position's proof, and give its length: 0 if there is none."""
        cdef int64_t* lock = self.lock(slots, key.hashed)
        cdef uint64_t* entry = find(slots, key.hashed, key.words)
        ply.length = 0
        if entry != NULL:
            ply.length, ply.move = value_of(entry) >> CELL_FIELD, <uint16_t>value_of(entry)
            memcpy(ply.zone, entry + HEADER_WORDS + slots.key_words, ORDERS * self.words * 8)
        atomic_write(lock, 0)
        return ply.length

    cdef void keep(self, ProofSlots* slots, StoneKey* key, Ply* ply, int64_t work) noexcept nogil:
        """Keep a position's proof."""
        cdef int64_t* lock = self.lock(slots, key.hashed)
        cdef uint64_t* entry = store(slots, key.hashed, key.words,
                                     <uint64_t>ply.length << CELL_FIELD | ply.move, work)
        memcpy(entry + HEADER_WORDS + slots.key_words, ply.zone, ORDERS * self.words * 8)
        atomic_write(lock, 0)


cdef inline Estimate find_estimate(ProofSlots* slots, uint64_t hashed, uint32_t question,
                                   int moves_left) noexcept nogil:
    """A position's estimate for a question. Its cost is 0 if the position is won in time.

    The entry of an open position has the question in its hash. That of a proved one does not, and
    has the length for a value. Both fall in one bucket.
    """
    cdef int64_t* entry = <int64_t*>bucket_of(slots, hashed)
    cdef uint64_t difference, value
    cdef Estimate found = Estimate(UNSEEN, 0)
    for _ in range(BUCKET_ENTRIES):
        difference, value = atomic_read(entry) ^ hashed, atomic_read(entry + 1)
        if difference == 0 and 0 < value >> RANK_BITS <= <uint64_t>moves_left:
            return Estimate(0, 0)
        if difference == question:
            found = Estimate(max(from_bits(value >> 32), 1), from_bits(value & ~RANK_MASK))
        entry += HEADER_WORDS
    return found


cdef inline void store_estimate(ProofSlots* slots, uint64_t hashed, uint32_t question,
                                Estimate estimate, int length) noexcept nogil:
    """Keep an estimate in the place of the last one, or of the one with least work."""
    cdef int64_t* entry = <int64_t*>bucket_of(slots, hashed)
    cdef int64_t* chosen = entry
    cdef uint64_t difference
    cdef int64_t held, least = RANK_MASK + 1
    cdef uint64_t value = to_bits(estimate.cost) << 32 | to_bits(estimate.work) & ~RANK_MASK
    for _ in range(BUCKET_ENTRIES):
        held = atomic_read(entry + 1) & RANK_MASK
        difference = atomic_read(entry) ^ hashed
        if difference == question or difference == 0 == estimate.cost:
            held = -1
        if held < least:
            chosen, least = entry, held
        entry += HEADER_WORDS
    atomic_write(chosen, hashed ^ (question if estimate.cost else 0))
    atomic_write(chosen + 1, (value if estimate.cost else length << RANK_BITS)
                 | 1 + highest_bit(<uint64_t>estimate.work | 1))
    slots.used += least == 0


cdef bytes dump_entries(ProofTable table, int64_t least_work):
    """The entries of a high enough rank, in a row."""
    cdef int size = 8 * table.slots.width, rank = 1 + highest_bit(least_work | 1)
    cdef uint64_t index
    cdef uint64_t* entry
    cdef bytearray found = bytearray()
    for index in range(table.slots.buckets * BUCKET_ENTRIES):
        entry = table.slots.words + index * table.slots.width
        if <int>(entry[1] & RANK_MASK) >= rank:
            found += (<char*>entry)[:size]
    return bytes(found)


cdef int load_entries(ProofTable table, bytes entries) except -1:
    """The reverse."""
    cdef int64_t start, size = 8 * table.slots.width
    cdef uint64_t hashed
    for start in range(0, len(entries) - size + 1, size):
        table.grow_if_crowded()
        memcpy(&hashed, <char*>entries + start, 8)
        memcpy(claim(&table.slots, hashed), <char*>entries + start, size)
    return 0


# A proof's tokens are a cell, a cell plus one of the first two, or one of the others.
cdef enum:
    COMPLETING = 1 << CELL_BITS
    COVERING = 2 << CELL_BITS
    PASS = 3 << CELL_BITS
    SAME, END, REMEMBER

cdef enum:
    LONG_PROOF = 8  # tokens: a longer one is written only once
    CHUNK = 4096  # tokens


@cython.final
cdef class Transcript:
    """Gives the tokens of a proof to `sink`, as the bytes of some 16-bit numbers at a time."""

    cdef ProofTable written
    cdef object sink, error
    cdef int64_t size
    cdef uint16_t tokens[CHUNK]

    def __cinit__(self, Control control not None, ThreatTables tables not None, sink):
        self.written = ProofTable(control, stone_key_words(tables.cells), ORDERS * tables.words)
        self.sink = sink

    cdef void add(self, int token) noexcept nogil:
        """Add a token. An exception waits for `close`."""
        self.tokens[self.size % CHUNK] = token
        self.size += 1
        if self.size % CHUNK == 0:
            with gil:
                try:
                    self.sink((<char*>self.tokens)[:sizeof(self.tokens)])
                    self.written.grow_if_crowded()
                except Exception as error:
                    self.error = error

    def close(self):
        """Give the last tokens."""
        if self.error is not None:
            raise self.error
        self.sink((<char*>self.tokens)[:2 * (self.size % CHUNK)])
