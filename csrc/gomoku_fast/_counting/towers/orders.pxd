# A block holds the whole bags that one kind of the left half makes with one kind of the right:
# a row for each left bag, and a place in it for each right bag. An entry is the number of orders
# in which two players who take turns can build those towers.
cimport cython
from libc.stdint cimport uint64_t

from gomoku_fast._counting.towers.bags cimport Kind
from gomoku_fast._runtime.control cimport Buffer

cdef enum:
    DIGIT_BITS = 60  # a word can take the sum of a digit for each column


@cython.final
cdef class Block:
    cdef Kind left
    cdef Kind right
    cdef Buffer memory
    cdef int digits  # of an entry; each has a row of its own
    cdef uint64_t top  # all highest digits, or-ed together

    cdef uint64_t* row(self, size_t place, int digit) noexcept nogil  # its entry 0 is 0
    cdef void fill_row(self, size_t place, int colour, Block left_source,
                       Block right_source) noexcept nogil
