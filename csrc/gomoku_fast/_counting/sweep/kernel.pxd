# The declarations of kernel.h.
from libc.stdint cimport uint32_t


cdef extern from "gomoku_fast/_counting/sweep/kernel.h" nogil:
    enum:
        LANES
        MOST_PAIRS
        EDGE_PADDING

    ctypedef struct Points:
        uint32_t x[16]
        uint32_t y[16]
        uint32_t prime
        uint32_t negated_inverse

    ctypedef struct Stretch:
        const uint32_t* edges
        size_t states
        const uint32_t* source
        uint32_t* target
        bint stream

    int best_vector_path()
    void sweep_stretch(int path, int pairs, const Points* at, Stretch job)
