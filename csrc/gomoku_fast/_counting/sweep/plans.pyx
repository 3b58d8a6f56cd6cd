# cython: infer_types=True
"""The native half of the sweep: it makes a plan, and runs it. docs/counting.md has the method."""
cimport cython
from libc.math cimport exp
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memmove, memset

from gomoku_fast._runtime.control cimport (
    Arena, Buffer, Control, Watch, interrupted, new_watch, poll,
)
from gomoku_fast._runtime.key_table cimport Keys, KeyTable, hash_key, number_key
from gomoku_fast._runtime.native cimport bit_count, lowest_bit, prefetch
from gomoku_fast._runtime.rng cimport Rng, random_below, random_share, seeded_rng

from itertools import accumulate, chain
from sys import byteorder

from gomoku_fast._runtime.budget import on_threads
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


include "orders.pxi"
include "numbering.pxi"
include "states.pxi"
include "program.pxi"
include "evaluation.pxi"
