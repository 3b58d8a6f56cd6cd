# Numbers distinct keys on several threads, with no lock. Each thread first fills a batch with
# keys. Then each takes the keys of one shard out of all batches, into a table of its own.
#
# The shards take turns at the numbers, so these stay close to the order of arrival. A shard
# that is shorter than the longest leaves a few numbers over, whose key reads as zeros.

cdef enum:
    MOST_SHARDS = 32
    FLAG_BITS = 3  # a link is a number above this many flags
    SWAPPED = 1  # the flag of a link that arrives with the colours exchanged
    GROUP = 1024  # keys that are picked out together
    KEYS_AHEAD = 12  # whose slots are on their way to the cache


cdef struct KeyBatch:
    uint64_t* keys
    uint32_t* places  # for each key, which of the `links` gets its number
    uint8_t* shards
    uint32_t* links  # the caller's, with the flags filled in
    size_t size


cdef struct Shards:
    Keys* tables[MOST_SHARDS]
    uint64_t* zeros
    uint32_t count
    int words  # in a key


cdef inline void submit(const Shards* shards, KeyBatch* batch, size_t place) noexcept nogil:
    """Accept the key that was written behind the batch's last one."""
    cdef uint64_t hashed = hash_key(batch.keys + batch.size * shards.words, shards.words)
    batch.shards[batch.size] = <uint8_t>(((hashed >> 16) & 0xFFFF) * shards.count >> 16)
    batch.places[batch.size] = <uint32_t>place
    batch.size += 1


cdef inline const uint64_t* key_of(const Shards* shards, uint32_t number) noexcept nogil:
    """The key that has this number."""
    cdef Keys* table = shards.tables[number % shards.count]
    cdef size_t index = number // shards.count
    return table.keys + index * shards.words if index < table.size else shards.zeros


cdef inline void number_group(Keys* shared, KeyBatch batch, const uint32_t* chosen, size_t size,
                              size_t words, uint32_t shards, uint32_t shard) noexcept nogil:
    """Put the numbers of the chosen keys into their links."""
    cdef Keys table = shared[0]
    cdef size_t index, key
    for index in range(size + KEYS_AHEAD):
        if index < size:
            prefetch(table.slots
                     + (hash_key(batch.keys + chosen[index] * words, words) >> table.shift))
        if index >= KEYS_AHEAD:
            key = chosen[index - KEYS_AHEAD]
            batch.links[batch.places[key]] |= (
                number_key(&table, batch.keys + key * words, words) * shards + shard) << FLAG_BITS
    shared.size = table.size


@cython.final
@cython.internal
cdef class Numbering:
    """Numbers keys of `words` words. It keeps its memory from one use to the next."""

    cdef Shards shards
    cdef KeyBatch batches[MOST_SHARDS]  # one for each thread
    cdef Control control
    cdef list tables
    cdef Arena batch_memory
    cdef size_t batch_room  # keys in each batch
    cdef Buffer zero_memory

    def __cinit__(self, Control control not None, int words):
        self.control, self.tables, self.zero_memory = control, [], Buffer(control, 8 * words)
        self.shards.zeros, self.shards.words = <uint64_t*>self.zero_memory.data, words

    cdef void start(self, int threads, size_t batch_size, size_t expected):
        """Forget all keys, and prepare for about `expected` new ones."""
        cdef KeyTable table
        cdef int shard
        self.use_threads(threads)
        if self.batch_memory is None or self.batch_room < batch_size:
            self.batch_memory, self.batch_room = Arena(self.control), (batch_size + 64) // 64 * 64
            for shard in range(threads):
                self.batches[shard] = KeyBatch(
                    <uint64_t*>self.batch_memory.array(self.batch_room, 8 * self.shards.words),
                    <uint32_t*>self.batch_memory.array(self.batch_room, 4),
                    <uint8_t*>self.batch_memory.array(self.batch_room, 1), NULL, 0)
        for shard, table in enumerate(self.tables):
            self.shards.tables[shard] = &table.table
            with nogil:
                table.reset(self.shards.words, expected // threads, False)

    cdef void use_threads(self, int threads):
        """Have a table for each thread."""
        if len(self.tables) != threads:
            self.tables, self.batch_memory = [KeyTable(self.control) for _ in range(threads)], None
        self.shards.count = threads

    cdef void take_memory(self, Numbering finished, int threads):
        """Take over what a numbering no longer needs when only its keys are still read."""
        self.use_threads(threads)
        if len(finished.tables) == threads:
            self.batch_memory, self.batch_room = finished.batch_memory, finished.batch_room
            memcpy(self.batches, finished.batches, threads * sizeof(KeyBatch))
        finished.batch_memory = None
        for shard in range(len(finished.tables)):
            (<KeyTable>self.tables[shard % threads]).take_slots(finished.tables[shard])

    cdef void number_batches(self):
        """Put the number of every submitted key into its link, and empty the batches."""
        on_threads(self.control, self._number_shard, self.shards.count)
        for thread in range(self.shards.count):
            self.batches[thread].size = 0

    def _number_shard(self, int shard):
        """One thread's share of all batches."""
        cdef KeyTable table = self.tables[shard]
        with nogil:
            for thread in range(self.shards.count):
                poll(self.control)
                self.number_keys(&self.batches[thread], shard, table)

    cdef int number_keys(self, KeyBatch* batch, int shard, KeyTable owner) except -1 nogil:
        """Number the keys of one batch that belong to one shard."""
        cdef Keys* table = &owner.table
        cdef uint32_t chosen[GROUP]
        cdef uint32_t count = self.shards.count
        cdef size_t found, seen = 0, words = self.shards.words
        while seen < batch.size:
            found = 0
            while found < GROUP and seen < batch.size:
                chosen[found] = <uint32_t>seen
                found += batch.shards[seen] == shard
                seen += 1
            owner.reserve(found)
            if words == 1:  # a constant lets the compiler unroll
                number_group(table, batch[0], chosen, found, 1, count, shard)
            elif words == 2:
                number_group(table, batch[0], chosen, found, 2, count, shard)
            else:
                number_group(table, batch[0], chosen, found, words, count, shard)
        return 0

    cdef Py_ssize_t finish(self) except -1:
        """One more than the highest number."""
        cdef size_t longest = 0
        for shard in range(self.shards.count):
            longest = max(longest, self.shards.tables[shard].size)
        if longest * self.shards.count >> (32 - FLAG_BITS):
            raise MemoryBudgetExceeded(limit_met("states", 2**29))
        return longest * self.shards.count
