from libc.stdint cimport uint64_t

from gomoku_fast._game.cells cimport Grid
from gomoku_fast._runtime.control cimport Control, Watch


cdef struct Walk:  # one count
    Grid* grid
    uint64_t (*wins)[2]  # by further move, from 0, and by winner
    uint64_t draws  # each game adds 1, so 64 bits last for centuries
    bint (*shortcut)(Walk*, int) noexcept nogil  # may tally a position in one go, and says so
    Watch watch  # for Ctrl-C and the time limit
    bint stopped


cdef list count_continuations(Grid* grid, Control control,
                              bint (*shortcut)(Walk*, int) noexcept nogil)
