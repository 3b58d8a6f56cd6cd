# cython: infer_types=True
"""The native half of the sweep: it makes a plan, and runs it. docs/counting.md has the method."""
cimport cython
from cpython.long cimport PyLong_AsUnsignedLongLongMask
from libc.math cimport exp, log
from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from gomoku_fast._runtime.control cimport (
    Arena, Buffer, Control, Watch, interrupted, new_watch, poll,
)
from gomoku_fast._runtime.key_table cimport Keys, KeyTable, hash_key, hash_word, number_key
from gomoku_fast._runtime.native cimport bit_count, highest_bit, lowest_bit, prefetch
from gomoku_fast._runtime.rng cimport Rng, random_below, random_share, seeded_rng

from itertools import accumulate, chain

from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.limits import limit_met


cdef extern from "gomoku_fast/_counting/sweep/kernel.h" nogil:
    enum:
        PAIRS, LANES, HALF_WORDS, SLOT_WORDS, WEIGHT_WORDS, LOOK_AHEAD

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


cdef extern from "gomoku_fast/_counting/sweep/digits.h" nogil:
    enum:
        CHUNK, DIGIT_BITS

    ctypedef struct Triangle:
        int16_t* digits
        int degree

    ctypedef struct Subtraction:
        Triangle target, rest, taken
        Triangle coming[2]
        int forced, shift, is_swapped
        const int16_t* zeros

    size_t row_start(int degree)
    void subtract(int path, const Subtraction* job)
    int carry(int path, int16_t* digits, size_t stride, int planes)
    uint32_t residue_of(uint32_t rest, const uint32_t* weight, uint32_t taken, uint32_t prime)


include "orders.pxi"
include "numbering.pxi"
include "states.pxi"
include "program.pxi"
include "evaluation.pxi"
include "polynomials.pxi"
