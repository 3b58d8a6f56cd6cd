"""The move stack: pairs of integers in one growing array."""
from libc.stdint cimport INT64_MAX, INT64_MIN
from libc.stdlib cimport free, realloc

from gomoku_fast._runtime.checks import whole_number


cdef class PairStack:
    """A last-in, first-out stack of pairs of 64-bit integers."""

    def __dealloc__(self):
        free(self.pairs)

    cdef int reserve(self, Py_ssize_t extra) except -1:
        """Make room, so that the next `extra` pushes cannot fail."""
        if self.size + extra <= self.capacity:
            return 0
        cdef Py_ssize_t capacity = max(self.size + extra, 2 * self.capacity, 16)
        cdef Pair* pairs = <Pair*>realloc(self.pairs, capacity * sizeof(Pair))
        if pairs == NULL:
            raise MemoryError("no memory for a longer move stack")
        self.pairs, self.capacity = pairs, capacity
        return 0

    cdef int push_pair(self, int64_t first, int64_t second) except -1:
        """Put a pair on top."""
        self.reserve(1)
        self.pairs[self.size] = Pair(first, second)
        self.size += 1
        return 0

    cdef Pair pop_pair(self) noexcept:
        """Take the top pair off a stack that is not empty."""
        self.size -= 1
        return self.pairs[self.size]

    cdef tuple as_tuple(self):
        """All pairs, bottom first."""
        cdef list pairs = []
        cdef Pair pair
        while len(pairs) < self.size:  # allocating may run other code, so read the size anew
            pair = self.pairs[len(pairs)]
            pairs.append((pair.first, pair.second))
        return tuple(pairs)

    def push(self, first, second):
        """Put a pair of integers on top."""
        self.push_pair(whole_number("first", first, INT64_MIN, INT64_MAX),
                       whole_number("second", second, INT64_MIN, INT64_MAX))

    def pop(self):
        """Remove the top pair and return it; IndexError if there is none."""
        if self.size == 0:
            raise IndexError("the move stack is empty")
        cdef Pair pair = self.pop_pair()
        return pair.first, pair.second

    def __len__(self):
        return self.size

    def __iter__(self):
        return iter(self.as_tuple())
