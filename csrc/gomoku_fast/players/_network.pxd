# A small neural network for five in a row, which corrects what the shapes say.
#
# On each axis an empty cell sees a *pattern*: two *arms* of up to four cells. A table has a row of
# CHANNELS numbers for each pattern. A cell's channels are the sums of its four rows, or 0 where a
# sum is negative. They are pooled over the board, and a hidden layer turns that into the worth of
# the position, and into the *tastes* by which a cell's own channels give its appeal.
#
# An arm's number counts in base three, nearest cell first, from the first number for its length.
# So a stone adds a constant to each of the 32 patterns that see it.
cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t

from gomoku_fast._engines.packed cimport PACKED_SIDE
from gomoku_fast._runtime.control cimport Buffer
from gomoku_fast.players._field cimport MAX_PLY, Field


cdef extern from "gomoku_fast/players/network.h" nogil:
    enum: CHANNELS

    ctypedef struct Row:
        int16_t channels[CHANNELS]

    ctypedef struct Shift:
        uint16_t others[3]
        uint16_t before
        uint16_t after

    void add_shifts(int32_t* pooled, const Row* table, const Shift* shifts, int count)
    void apply_layer(float* outputs, const float* weights, const float* inputs)
    int32_t taste_cell(const Row* table, const uint16_t* patterns, const int16_t* tastes)


cdef enum:
    ARM = 4  # cells
    SPOTS = (PACKED_SIDE + 2 * ARM + 1) * (PACKED_SIDE + ARM)  # the cells, with a margin of one arm


cdef struct Head:  # the layers after the pooling, as the file has them for Black to move
    float hidden[CHANNELS + 1][CHANNELS]
    float tastes[CHANNELS + 1][CHANNELS]  # in eighths of a log probability
    float worth[CHANNELS]  # as a score
    float trust_in_score  # the share of the shapes' own score and appeal that is added
    float trust_in_appeal


@cython.final
cdef class Network:
    cdef Buffer memory
    cdef Row* table  # the second half of a row is the first half of that with the colours swapped
    cdef Head heads[2]  # by the colour to move


cdef struct Level:  # the position after some moves
    int32_t pooled[CHANNELS]
    float hidden[CHANNELS]
    bint has_hidden
    int cell  # of the next move


# What the network sees of a field. It catches up only when asked, as many positions need no view.
cdef struct Sight:
    const Row* table  # NULL if the network does not suit the rules
    const Head* heads
    int ply
    int strides[4]  # from spot to spot along each axis
    Level levels[MAX_PLY + 1]
    uint16_t patterns[SPOTS][4]
    uint8_t is_empty[SPOTS]


cdef void open_eyes(Sight* sight, Network network, Field* field) noexcept
cdef int judge(Sight* sight, Field* field) noexcept nogil
cdef void rank_by_appeal(Sight* sight, Field* field, int* cells, int count) noexcept nogil
