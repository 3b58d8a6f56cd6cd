"""Numbers the states of a layer, or its sums, on all threads."""
cimport cython

from gomoku_fast._runtime.control cimport poll
from gomoku_fast._runtime.key_table cimport KeyTable, number_key
from gomoku_fast._runtime.native cimport prefetch

from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.limits import limit_met
from gomoku_fast._runtime.workers import run_workers

cdef enum:
    GROUP = 1024  # keys that are picked out together
    KEYS_AHEAD = 12  # whose slots are on their way to the cache


def on_threads(Control control not None, work, int threads):
    """Call `work(0)` to `work(threads - 1)` at the same time."""

    def attempt(number):  # raising would stop the whole job, which can go on in slices
        try:
            work(number)
        except MemoryBudgetExceeded as error:
            return str(error)

    for lack in [work(0)] if threads == 1 else run_workers(control, attempt, threads):
        if lack:
            raise MemoryBudgetExceeded(lack)


cdef inline void number_group(Keys* shared, Batch batch, const uint32_t* chosen, size_t size,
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
cdef class Numbering:
    """Numbers keys of `words` words. It keeps its memory from one use to the next."""

    def __cinit__(self, Control control not None, int words):
        self.control, self.tables, self.zero_memory = control, [], Buffer(control, 8 * words)
        self.shards.zeros, self.shards.words = <uint64_t*>self.zero_memory.data, words

    cdef int start(self, int threads, size_t batch_size, size_t expected) except -1:
        """Forget all keys, and prepare for about `expected` new ones."""
        cdef size_t room = (batch_size + 64) // 64 * 64, key_bytes = 8 * self.shards.words * room
        cdef char* memory
        cdef KeyTable table
        cdef int shard
        if self.batch_memory is None or self.batch_memory.size < threads * (key_bytes + 5 * room):
            self.batch_memory = None
            self.batch_memory = Buffer(self.control, threads * (key_bytes + 5 * room))
        if len(self.tables) != threads:
            self.tables = [KeyTable(self.control) for _ in range(threads)]
        self.shards.count = threads
        for shard, table in enumerate(self.tables):
            memory = <char*>self.batch_memory.data + shard * (key_bytes + 5 * room)
            self.batches[shard] = Batch(<uint64_t*>memory, <uint32_t*>(memory + key_bytes),
                                        <uint8_t*>(memory + key_bytes + 4 * room), NULL, 0)
            self.shards.tables[shard] = &table.table
            with nogil:
                table.reset(self.shards.words, expected // threads, False)
        return 0

    cdef int take_memory(self, Numbering finished, int threads) except -1:
        """Take over what a numbering no longer needs when only its keys are still read."""
        self.batch_memory, finished.batch_memory = finished.batch_memory, None
        if len(self.tables) != threads:
            self.tables = [KeyTable(self.control) for _ in range(threads)]
        for shard in range(len(finished.tables)):
            (<KeyTable>self.tables[shard % threads]).take_slots(finished.tables[shard])
        return 0

    cdef int number_batches(self) except -1:
        """Put the number of every submitted key into its link, and empty the batches."""
        cdef uint32_t thread
        on_threads(self.control, self._number_shard, self.shards.count)
        for thread in range(self.shards.count):
            self.batches[thread].size = 0
        return 0

    def _number_shard(self, int shard):
        """One thread's share of all batches."""
        cdef uint32_t thread
        with nogil:
            for thread in range(self.shards.count):
                poll(self.control)
                self.number_keys(&self.batches[thread], shard)

    cdef int number_keys(self, Batch* batch, int shard) except -1 nogil:
        """Number the keys of one batch that belong to one shard."""
        cdef Keys* table = self.shards.tables[shard]
        cdef uint32_t chosen[GROUP]
        cdef uint32_t count = self.shards.count
        cdef size_t found, seen = 0, words = self.shards.words
        while seen < batch.size:
            found = 0
            while found < GROUP and seen < batch.size:
                chosen[found] = <uint32_t>seen
                found += batch.shards[seen] == shard
                seen += 1
            if 2 * (table.size + found) > table.mask + 1:
                with gil:
                    make_room(self.tables[shard], found)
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
        cdef uint32_t shard
        for shard in range(self.shards.count):
            longest = max(longest, self.shards.tables[shard].size)
        if longest * self.shards.count >> (32 - FLAG_BITS):
            raise MemoryBudgetExceeded(limit_met("states", 2**29))
        return longest * self.shards.count


cdef int make_room(KeyTable table, size_t extra) except -1:
    """Let a full table grow, while the other threads go on."""
    with nogil:
        return table.reserve(extra)
