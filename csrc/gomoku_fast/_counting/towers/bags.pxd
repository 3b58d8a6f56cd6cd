# A tower is the stones of one column, written as a number: a 1, and then a bit for the colour of
# each stone, from the bottom up. Colour 0 moves first. A bag is some towers, in no order.
# Bags of one *kind* have the same number of stones of each colour.
cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from gomoku_fast._runtime.control cimport Buffer, Control
from gomoku_fast._runtime.key_table cimport KeyTable

cdef enum:
    WIDTH = 4  # the most towers in half a bag


cdef struct Bag:
    uint16_t towers[WIDTH]
    uint32_t sources[2][WIDTH]  # for each colour and tower: the place without its top stone, or 0
    uint32_t weight  # the ways to give its towers to the columns that they are credited to
    uint32_t open_columns


@cython.final
cdef class Kind:
    cdef Buffer memory  # shared by all kinds of a half
    cdef Bag* bags  # those with a weight come first; the first has place 1
    cdef size_t count
    cdef size_t credited  # the bags with a weight
    cdef int width
