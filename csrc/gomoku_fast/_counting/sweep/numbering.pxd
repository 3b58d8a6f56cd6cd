# Numbers distinct keys on several threads, with no lock. Each thread first fills a batch with
# keys. Then each takes the keys of one shard out of all batches, into a table of its own.
#
# The shards take turns at the numbers, so these stay close to the order of arrival. A shard
# that is shorter than the longest leaves a few numbers over, whose key reads as zeros.
cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from gomoku_fast._runtime.control cimport Buffer, Control
from gomoku_fast._runtime.key_table cimport Keys, hash_key


cdef enum:
    MOST_SHARDS = 32
    FLAG_BITS = 3  # a link is a number above this many flags
    SWAPPED = 1  # the flag of a link that arrives with the colours exchanged


cdef struct Batch:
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


@cython.final
cdef class Numbering:
    cdef Shards shards
    cdef Batch batches[MOST_SHARDS]  # one for each thread
    cdef Control control
    cdef list tables
    cdef Buffer batch_memory
    cdef Buffer zero_memory

    cdef int start(self, int threads, size_t batch_size, size_t expected) except -1
    cdef int take_memory(self, Numbering finished, int threads) except -1
    cdef int number_batches(self) except -1
    cdef int number_keys(self, Batch* batch, int shard) except -1 nogil
    cdef Py_ssize_t finish(self) except -1


cdef inline void submit(const Shards* shards, Batch* batch, size_t place) noexcept nogil:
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
