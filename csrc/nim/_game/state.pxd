# A game of NIM: its piles, its Status, and its history on the move stack.
from libc.stdint cimport int64_t

from gomoku_fast._game.move_stack cimport Pair, PairStack
from nim._game.rules cimport Status


cdef class GameState:
    cdef int64_t* sizes  # stones per pile; owned; NULL until __init__ has run
    cdef Py_ssize_t pile_count
    cdef object checked_rules  # the Rules, of which the next two fields are the native form
    cdef int rule_set
    cdef int64_t max_take  # INT64_MAX for any amount
    cdef Status status  # skips are already made: the mover can take, or the game is over
    cdef PairStack history  # per move: the pile packed with the Status before it, and the change

    cdef int ready(self) except -1
    cdef int set_up(self, Py_ssize_t pile_count) except -1
    cdef int64_t largest(self) noexcept
    cdef int make(self, Py_ssize_t pile, int64_t change) except -1
    cdef Pair unmake(self) noexcept
    cdef Status snapshot(self, list sizes) except? 0
