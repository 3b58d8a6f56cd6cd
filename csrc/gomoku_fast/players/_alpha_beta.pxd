from gomoku_fast.players._state cimport Search


cdef int score_move(Search* search, int cell, int number, int alpha, int beta, int depth,
                    int reduction) noexcept nogil
cdef int reduction_of(Search* search, int number, int depth) noexcept nogil
