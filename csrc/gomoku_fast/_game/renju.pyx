"""The moves that renju forbids Black: six or more in a row, two fours, or two threes.

A four is four stones that one more makes exactly five. A three is three stones that one more
makes a straight four, which has two ways to five; that stone must itself be allowed, and must not
make five. A move that makes exactly five is never forbidden.
"""
from gomoku_fast._game.cells cimport AXES, BLACK, EMPTY, beyond_run, run_length, run_through


cdef inline Cell* empty_end(Cell* cell, int direction) noexcept nogil:
    """The cell that ends the black stones after `cell` in one direction, if it is empty."""
    cdef Cell* end = beyond_run(cell, direction, BLACK)
    return end if end != NULL and end.stone == EMPTY else NULL


cdef int ways_to_five(Cell* cell, int axis) noexcept nogil:
    """At how many ends one more stone makes the run through `cell` exactly five."""
    cdef int side, ways = 0, run = run_through(cell, axis, BLACK)
    cdef Cell* end
    for side in range(2):
        end = empty_end(cell, axis + AXES * side)
        ways += end != NULL and run + 1 + run_length(end, axis + AXES * side, BLACK) == 5
    return ways


cdef bint makes_five(Cell* cell) noexcept nogil:
    """Whether a black stone on `cell` makes exactly five."""
    cdef int axis
    for axis in range(AXES):
        if run_through(cell, axis, BLACK) == 5:
            return True
    return False


cdef bint has_three(Cell* cell, int axis, bint thorough) noexcept nogil:
    """Whether the black stone on `cell` is in a three. Unless `thorough`, it may be a false one."""
    cdef Cell* end
    cdef int side
    for side in range(2):
        end = empty_end(cell, axis + AXES * side)
        if end != NULL and run_through(end, axis, BLACK) == 4 and ways_to_five(end, axis) == 2:
            if not thorough or not (makes_five(end) or foul_of(end)):
                return True
    return False


cdef bint has_two_threes(Cell* cell, bint thorough) noexcept nogil:
    """Whether the black stone on `cell` is in threes along two axes."""
    cdef int axis, threes = 0
    for axis in range(AXES):
        threes += threes < 2 and has_three(cell, axis, thorough)
    return threes == 2


cdef Foul foul_of(Cell* cell) noexcept nogil:
    """Why a black stone on `cell` is forbidden, whatever is on the cell now."""
    cdef int axis, run, longest = 0, fours = 0, stone = cell.stone
    for axis in range(AXES):
        run = run_through(cell, axis, BLACK)
        if run == 5:
            return NO_FOUL
        longest = max(longest, run)
        fours += min(ways_to_five(cell, axis), 1 if run == 4 else 2)  # a straight four is one
    if longest > 5 or fours > 1:
        return OVERLINE if longest > 5 else DOUBLE_FOUR
    cell.stone = BLACK
    cdef bint two_threes = has_two_threes(cell, False) and has_two_threes(cell, True)
    cell.stone = stone
    return DOUBLE_THREE if two_threes else NO_FOUL
