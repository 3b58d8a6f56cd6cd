from libc.stdint cimport uint8_t, uint64_t

from gomoku_fast.players._state cimport Search


cdef struct Verdict:
    int move  # NO_CELL if all that make sense were skipped
    int score  # for the mover
    int depth  # of the last search that was finished
    bint drawn  # proved so


cdef int glance(Search* search, uint64_t seed, int blur, bint wary) noexcept nogil
cdef Verdict think(Search* search, bint prove, const uint8_t* skipped) noexcept nogil
cdef int expected_line(Search* search, int* line, int most) noexcept nogil
