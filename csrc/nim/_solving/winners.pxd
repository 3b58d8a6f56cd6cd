# Who wins, for every sorted set of piles up to a bound, once each player may add 3 or nothing.
#
# A player is then one of 8 Sides (a ban, and ADD_LEFT), so one word holds a set's 64 verdicts:
# bit 8 * mine + theirs says that I win. A set has two such words, both for the player who has
# just moved there: PASSED if the turn went to the other, and AGAIN on an extra turn.
cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from gomoku_fast._runtime.control cimport Buffer, Control
from nim._game.rules cimport MOST, Status


cdef struct Route:  # how one move changes the mover's Side
    int shift  # of the byte for the Side after the move
    uint64_t sources  # the lowest bit of the byte of each Side that may make it


@cython.final
cdef class WinnerTable:
    cdef list shapes  # per number of adds made from the start: the largest sorted piles
    cdef int rule_set
    cdef int width  # piles in a set
    cdef int stride  # words per set; AGAIN is left out without the extra turn
    cdef Route[2 * MOST + 1][2] routes  # by change + MOST, and by whether the mover has ADD_LEFT
    cdef Buffer word_buffer, rank_buffer, column_buffer
    cdef uint64_t* words
    cdef int64_t** ranks  # a set's number is the sum of ranks[place][size] over its piles

    cdef int number_sets(self, Control control) except -1
    cdef int fill(self, Control control) except -1
    cdef int sweep(self, uint32_t* piles, const uint32_t* bounds, bint adding,
                   Control control) except -1 nogil
    cdef void judge(self, const uint32_t* piles, int64_t rank, bint adding) noexcept nogil
    cdef uint64_t wins_by_taking(self, const uint32_t* piles, int64_t rank) noexcept nogil
    cdef uint64_t wins_by_adding(self, const uint32_t* piles, int64_t rank) noexcept nogil
    cdef int64_t rank_of(self, const uint32_t* piles) noexcept nogil
    cdef bint mover_wins(self, int64_t rank, Status status) noexcept nogil


cdef bint is_tabled(Status status) noexcept nogil
