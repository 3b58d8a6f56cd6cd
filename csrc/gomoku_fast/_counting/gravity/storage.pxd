# Packed numbers, sets of cells, and the memory that one thread works in.
cimport cython
from libc.stdint cimport uint8_t, uint64_t

from gomoku_fast._runtime.control cimport Buffer, Control


cdef extern from "gomoku_fast/_counting/gravity/fields.h" nogil:
    uint64_t load_field(const uint8_t* place)  # the caller masks it
    void store_field(uint8_t* place, uint64_t word)  # spoils the fields that follow


@cython.final
cdef class Scratch:
    cdef Buffer memory

    cdef void* room(self, size_t size) except NULL nogil


cdef inline uint64_t field_mask(int size) noexcept nogil:
    """The bits of a word that belong to a field with `size` bytes left."""
    return ~(<uint64_t>0) if size >= 8 else ((<uint64_t>1) << 8 * max(size, 0)) - 1


cdef inline bint has_bit(const uint64_t* bits, int index) noexcept nogil:
    """Whether a bit is set."""
    return (bits[index >> 6] >> (index & 63)) & 1


cdef inline void flip_bit(uint64_t* bits, int index) noexcept nogil:
    """Set a bit that is clear, or clear one that is set."""
    bits[index >> 6] ^= (<uint64_t>1) << (index & 63)
