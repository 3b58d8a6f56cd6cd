# The rule of hypergraph.remove_pairs on a whole board, where it cuts large regions apart.
from libc.stdint cimport int8_t

from gomoku_fast._game.cells cimport EMPTY
from gomoku_fast._solving.effort cimport Effort, spend
from gomoku_fast._solving.lines cimport LineTally, line_cell


cdef inline int next_open(LineTally* board, int8_t* closed, int cell, int* crossing) noexcept nogil:
    """The cell's next line that is not closed, or -1; moves `crossing` past it."""
    while crossing[0] < board.crossing_from[cell + 1]:
        crossing[0] += 1
        if not closed[board.crossing[crossing[0] - 1]]:
            return board.crossing[crossing[0] - 1]
    return -1


cdef inline bint are_twins(LineTally* board, int8_t* closed, int cell, int other) noexcept nogil:
    """Whether two cells have the same open lines. All cells list their lines in one order."""
    cdef int here = board.crossing_from[cell], there = board.crossing_from[other], line = 0
    while line >= 0:
        line = next_open(board, closed, cell, &here)
        if line != next_open(board, closed, other, &there):
            return False
    return True


cdef inline bint close_if_twinned(LineTally* board, int8_t* closed, int cell) noexcept nogil:
    """Close the open lines of an empty cell, if it has some and an empty twin."""
    cdef int crossing = board.crossing_from[cell], index, other
    cdef int line = next_open(board, closed, cell, &crossing)
    for index in range(board.in_a_row if line >= 0 else 0):
        other = line_cell(board, line, index)
        if other > cell and board.owner[other] == EMPTY and are_twins(board, closed, cell, other):
            for crossing in range(board.crossing_from[cell], board.crossing_from[cell + 1]):
                closed[board.crossing[crossing]] = True
            return True
    return False


cdef inline void close_paired_lines(LineTally* board, int8_t* closed,
                                    Effort* effort) noexcept nogil:
    """Close the lines that twins cover, until none is left or the allowance is spent."""
    cdef bint changed = True
    cdef int cell
    while changed and spend(effort, 1 + board.count * board.in_a_row // 256):
        changed = False
        for cell in range(board.cells):
            if board.owner[cell] == EMPTY and close_if_twinned(board, closed, cell):
                changed = True
