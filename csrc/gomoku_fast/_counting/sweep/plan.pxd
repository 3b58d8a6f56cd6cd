# A plan is a straight program of Operations on numbered slots. Slot 0 always holds 1.
cimport cython
from libc.stdint cimport uint32_t


@cython.final
cdef class Plan:
    cdef list stretches  # Buffers of Operations, each followed by LOOK_AHEAD blank ones
    cdef readonly size_t operations
    cdef readonly size_t slots
    cdef uint32_t result  # 2 * the slot in which the program leaves its value + the half
    cdef int most_forced  # by one operation
