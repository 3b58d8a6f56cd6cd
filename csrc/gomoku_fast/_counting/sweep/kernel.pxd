# The declarations of kernel.h.
from libc.stdint cimport uint32_t


cdef extern from "gomoku_fast/_counting/sweep/kernel.h" nogil:
    enum:
        PAIRS
        LANES
        HALF_WORDS
        SLOT_WORDS
        WEIGHT_WORDS
        LOOK_AHEAD

    ctypedef struct Operation:
        uint32_t target
        uint32_t rest
        uint32_t taken
        uint32_t weight

    ctypedef struct Machine:
        uint32_t* values
        uint32_t* weights
        uint32_t prime

    int best_vector_path()
    void run_operations(int path, Machine machine, const Operation* first, size_t count)
