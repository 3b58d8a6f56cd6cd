from gomoku_fast._game.cells cimport Cell


cdef enum Foul:  # why renju forbids a move of Black's
    NO_FOUL
    OVERLINE
    DOUBLE_FOUR
    DOUBLE_THREE


cdef Foul foul_of(Cell* cell) noexcept nogil
