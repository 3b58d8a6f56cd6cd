# The states between the lines, as links from each layer to the next.
#
# Every state has a link for leaving the line out. Its flags say whether further links follow,
# for taking the line in the mover's colour and in the opponent's.
cimport cython
from libc.stdint cimport uint16_t, uint32_t

from gomoku_fast._runtime.control cimport Buffer


cdef enum:
    TAKES = 2  # the flag for the mover's link, and shifted left the one for the opponent's


@cython.final
cdef class Block:  # a run of states
    cdef size_t first
    cdef size_t states
    cdef uint32_t* links
    cdef uint16_t* forced  # for each link that takes the line, how many more cells that forces
    cdef Buffer memory


@cython.final
cdef class Layer:
    cdef list rounds  # each a list of Blocks, one for each thread
    cdef readonly size_t width
    cdef size_t block_size  # the most states in a block
    cdef int threads
