# What both halves of planning use: numbers for equal keys, and memory for arrays that come and go.
#
# A link is such a number above the flag SWAPPED.

cdef enum:
    SWAPPED = 1  # the link arrives with the colours exchanged
    GROUP = 64  # keys that are on their way to the cache together
    CACHED_SLOTS = 1 << 15  # a table up to this size needs no fetching ahead

ctypedef struct OneWord:
    uint64_t words[1]

ctypedef struct TwoWords:
    uint64_t words[2]

ctypedef fused Size:  # a function with this argument is compiled for each, so that loops unroll
    OneWord
    TwoWords
    size_t


cdef inline size_t words_in(Size* size) noexcept nogil:
    """The words of a key."""
    if Size is size_t:
        return size[0]
    else:
        return sizeof(Size) // 8


cdef int number_keys(Size* size, KeyTable owner, const uint64_t* keys, size_t count,
                     uint32_t* links) except -1 nogil:
    """Put the number of each key into its link, which has its flag already."""
    cdef size_t index, words = words_in(size)
    cdef size_t slots[GROUP]
    owner.reserve(count)
    cdef Keys table = owner.table
    if table.mask < CACHED_SLOTS:
        for index in range(count):
            links[index] |= number_key(&table, keys + index * words, words) << 1
    else:
        for index in range(count + GROUP):
            if index >= GROUP:
                due = index - GROUP
                links[due] |= number_key(&table, keys + due * words, words) << 1
            if index - GROUP // 2 < count:
                known = <uint32_t>table.slots[slots[(index - GROUP // 2) % GROUP]]
                prefetch(table.keys + (known - (known != 0)) * words)
            if index < count:
                slots[index % GROUP] = hash_key(keys + index * words, words) >> table.shift
                prefetch(table.slots + slots[index % GROUP])
    owner.table.size = table.size
    return 0


@cython.final
@cython.internal
cdef class Scratch:
    """An array that is used again and again."""

    cdef Control control
    cdef Buffer memory

    def __cinit__(self, Control control not None):
        self.control, self.memory = control, Buffer(control, 0)

    cdef inline void* of(self, size_t size, size_t kept=0) except NULL nogil:
        """Room for so many bytes, of which the first are `kept` as they were."""
        if size > self.memory.size:
            with gil:
                self.grow(size + size // 2, kept)
        return self.memory.data

    cdef void grow(self, size_t size, size_t kept):
        """Move to larger memory."""
        cdef Buffer smaller = self.memory
        if not kept:
            smaller.release()
        self.memory = Buffer(self.control, size)
        if kept:
            memcpy(self.memory.data, smaller.data, kept)


@cython.final
@cython.internal
cdef class Tape:
    """Many small arrays that are freed together, in blocks of at least `block_size` bytes."""

    cdef Arena memory
    cdef char* next
    cdef size_t left
    cdef size_t block_size

    def __cinit__(self, Control control not None, size_t block_size):
        self.memory, self.block_size = Arena(control), block_size

    cdef inline void* take(self, size_t size) except NULL nogil:
        """Room for so many bytes."""
        cdef size_t rounded = (size + 7) // 8 * 8
        if rounded >= self.left:
            with gil:
                self.left = rounded + self.block_size
                self.next = <char*>self.memory.array(self.left, 1)
        self.next, self.left = self.next + rounded, self.left - rounded
        return self.next - rounded

    cdef inline void* copy(self, const void* source, size_t size) except NULL nogil:
        """A copy of some bytes."""
        return memcpy(self.take(size), source, size)
