# A growing hash map between rows of 32-bit words. Whole keys are compared, so it is exact.
cimport cython
from libc.stdint cimport uint32_t

from gomoku_fast._runtime.control cimport Buffer, Control


@cython.final
cdef class StateMap:
    cdef Control control  # pays for the buffers, and can stop their growth
    cdef Buffer entries  # `capacity` rows, each a key and then its value, in order of arrival
    cdef Buffer slots  # 2 * capacity row numbers from 1, or 0 for free; probed linearly
    cdef size_t key_words, value_words
    cdef size_t size, capacity  # rows in use, and allocated: a power of two

    cdef uint32_t* row(self, size_t number) noexcept nogil
    cdef uint32_t* slot_for(self, const uint32_t* key) noexcept nogil
    cdef uint32_t* value_for(self, const uint32_t* key) except NULL nogil
    cdef void clear(self) noexcept nogil
    cdef int reshape(self, size_t capacity, size_t value_words) except -1
    cdef bint copy_rows(self, StateMap target) noexcept nogil


cdef StateMap new_state_map(Control control, size_t key_words, size_t value_words)
