# The operations of the last few lines, before they have an order and slots.
#
# Meanwhile a link leads to a value: one that is in a slot, by that slot's number, or the result
# of an operation of the window, numbered on from there.
cimport cython
from libc.stdint cimport uint16_t, uint32_t

from gomoku_fast._counting.sweep.numbering cimport FLAG_BITS
from gomoku_fast._runtime.control cimport Buffer, Control, Watch


cdef struct Term:  # rest + weight * taken
    uint32_t rest
    uint32_t taken
    uint32_t weight  # 2 * the cells that the line forces + its colour


cdef struct Value:
    uint32_t readers  # the reads that are still to come
    uint32_t slot


@cython.final
cdef class Window:
    cdef Term* terms
    cdef uint16_t* ranks  # for each value, how late it can be computed
    cdef size_t size  # terms
    cdef size_t room
    cdef size_t slots  # that the plan has used so far
    cdef Value* values  # while it is written out, as are the next three
    cdef uint32_t* order
    cdef uint32_t* free  # a stack of slots, so that a result goes where an operand was just read
    cdef size_t free_count
    cdef Buffer memory
    cdef Control control
    cdef Watch watch

    cdef int reserve(self, size_t terms) except -1
    cdef Buffer write_out(self, uint32_t* links, size_t width)
    cdef int sort_terms(self, uint32_t* starts, size_t ranks) except -1 nogil
    cdef int count_readers(self, const uint32_t* links, size_t width) except -1 nogil
    cdef uint32_t read(self, uint32_t link) noexcept nogil
    cdef int write_operations(self, void* memory) except -1 nogil
    cdef int relink(self, uint32_t* links, size_t width) except -1 nogil


cdef inline uint32_t add_term(Window window, Term term) noexcept nogil:
    """The link to the result of one more operation, for which there must be room."""
    cdef size_t value = window.slots + window.size
    window.terms[window.size] = term
    window.ranks[value] = max(window.ranks[term.rest >> FLAG_BITS],
                              window.ranks[term.taken >> FLAG_BITS])
    window.size += 1
    return <uint32_t>value << FLAG_BITS
