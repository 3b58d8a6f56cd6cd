# Wins by an unbroken chain of fours, which leave the opponent no choice. Not for gravity.
from gomoku_fast._engines.packed cimport NO_CELL
from gomoku_fast.players._field cimport (
    MAX_PLY, Field, find_threats, has_threat, mover, put, shape_of, take_back,
)
from gomoku_fast.players._patterns cimport FORCES, FOUR, PRESSES
from gomoku_fast.players._scores cimport OPEN, PROVED, settle
from gomoku_fast.players._state cimport Search, count_node

cdef enum:
    MOST_FOURS = 24  # tried in one position


cdef inline bint builds_on(Field* field, int cell, int last) noexcept nogil:
    """Whether the mover's four on `cell` lies along a line with its stone on `last`."""
    cdef int up = field.row_of[cell] - field.row_of[last]
    cdef int right = field.col_of[cell] - field.col_of[last]
    cdef int axis = 0 if up == 0 else 1 if right == 0 else 2 if up == right else 3
    if axis == 3 and up != -right or max(up, -up, right, -right) >= field.packed.in_a_row:
        return False
    return shape_of(field, mover(field), cell, axis) >= FOUR


cdef inline int try_four(Search* search, int cell, int fours_left) noexcept nogil:
    """The score if this four and the block that it forces lead to a win, else 0."""
    cdef Field* field = &search.field
    cdef int own = mover(field), block, score
    if fours_left == 0 or field.ply + 2 >= MAX_PLY or count_node(search):
        return 0
    put(field, cell)
    score = -settle(field, &block)
    if block != NO_CELL:
        put(field, block)
        score = settle(field, &block)
        if score == OPEN and block == NO_CELL:
            score = win_by_fours(search, cell, fours_left - 1)
        elif score == OPEN and has_threat(field, own, block, FORCES):
            score = try_four(search, block, fours_left - 1)
        take_back(field)
    take_back(field)
    return score if PROVED <= score < OPEN else 0


cdef inline int win_by_fours(Search* search, int last, int fours_left) noexcept nogil:
    """The score of a win by fours that follow on from `last`, or from anywhere; else 0."""
    cdef Field* field = &search.field
    cdef int[MOST_FOURS] cells
    cdef int number, score
    for number in range(find_threats(field, mover(field), PRESSES, cells, MOST_FOURS)):
        if last == NO_CELL or builds_on(field, cells[number], last):
            score = try_four(search, cells[number], fours_left)
            if score:
                return score
    return 0
