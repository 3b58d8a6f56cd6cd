from libc.stdint cimport uint64_t

from gomoku_fast.players._state cimport Search


cdef struct Verdict:
    int move
    int score  # for the mover
    int depth  # of the last search that was finished
    bint drawn  # proved so


cdef int glance(Search* search, uint64_t seed, int blur, bint wary) noexcept nogil
cdef Verdict think(Search* search, bint prove) noexcept nogil
