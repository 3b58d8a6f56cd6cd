# A position of any size as its lines, with the stones of each colour on every line.
# A cell is row * cols + col. A line is live for a colour while the other has no stone on it.
cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memchr

from gomoku_fast._engines.packed cimport NO_CELL
from gomoku_fast._game.cells cimport EMPTY
from gomoku_fast._runtime.rng cimport scramble

cdef enum:
    MAX_KEY_WORDS = 128  # two bits for each of 64 x 64 cells


cdef struct Stripe:  # a line, by the numbers of its cells
    short first  # its cells are first + i * stride
    short stride


cdef struct LineTally:
    int rows
    int cols
    int cells
    int in_a_row
    bint gravity
    int count  # of lines; those that were dead for both colours at the start are left out
    int empties
    int key_words
    uint64_t hashed  # of `key`
    uint64_t key[MAX_KEY_WORDS]  # bit 2 * cell + colour for each stone
    Stripe* lines
    uint8_t* stones[2]  # by colour and line
    uint8_t* owner  # by cell
    int* crossing_from  # a cell's lines are crossing[crossing_from[cell]:crossing_from[cell + 1]]
    int* crossing


@cython.final
cdef class LineBoard:
    cdef LineTally state
    cdef int mover  # the colour to move at the start
    cdef list buffers  # all that `state` points to

    cdef void* allocate(self, control, size_t size) except NULL


cdef inline int line_cell(LineTally* board, int line, int index) noexcept nogil:
    """One of a line's cells."""
    return board.lines[line].first + index * board.lines[line].stride


cdef inline bint is_live(LineTally* board, int colour, int line) noexcept nogil:
    """Whether `colour` can still complete the line."""
    return board.stones[1 - colour][line] == 0


cdef inline bint is_playable(LineTally* board, int cell) noexcept nogil:
    """Whether a move on this cell is legal."""
    return board.owner[cell] == EMPTY and (
        not board.gravity or cell < board.cols or board.owner[cell - board.cols] != EMPTY)


cdef inline void toggle_key(LineTally* board, int colour, int cell) noexcept nogil:
    """Add a stone to the key and its hash, or remove it."""
    cdef int bit = 2 * cell + colour
    board.key[bit >> 6] ^= (<uint64_t>1) << (bit & 63)
    board.hashed ^= scramble(bit + 1)


cdef inline void put(LineTally* board, int colour, int cell) noexcept nogil:
    """Add a stone."""
    cdef int index
    cdef uint8_t* stones = board.stones[colour]
    for index in range(board.crossing_from[cell], board.crossing_from[cell + 1]):
        stones[board.crossing[index]] += 1
    board.owner[cell] = colour
    board.empties -= 1
    toggle_key(board, colour, cell)


cdef inline void lift(LineTally* board, int cell) noexcept nogil:
    """Remove a stone."""
    cdef int index, colour = board.owner[cell]
    cdef uint8_t* stones = board.stones[colour]
    for index in range(board.crossing_from[cell], board.crossing_from[cell + 1]):
        stones[board.crossing[index]] -= 1
    board.owner[cell] = EMPTY
    board.empties += 1
    toggle_key(board, colour, cell)


cdef inline int next_line(LineTally* board, int colour, int missing, int start) noexcept nogil:
    """The first live line from `start` on that lacks exactly `missing` stones, or -1."""
    cdef uint8_t* stones = board.stones[colour]
    cdef uint8_t* found
    while start < board.count and missing <= board.in_a_row:
        found = <uint8_t*>memchr(stones + start, board.in_a_row - missing, board.count - start)
        if found == NULL:
            break
        start = <int>(found - stones) + 1
        if is_live(board, colour, start - 1):
            return start - 1
    return -1


cdef inline int winning_cells(LineTally* board, int colour, int* found) noexcept nogil:
    """Put up to two cells on which `colour` would win now in `found`; returns how many."""
    cdef int line = next_line(board, colour, 1, 0), index, cell
    found[0] = NO_CELL
    while line >= 0:
        for index in range(board.in_a_row):
            cell = line_cell(board, line, index)
            if cell != found[0] and is_playable(board, cell):
                if found[0] != NO_CELL:
                    found[1] = cell
                    return 2
                found[0] = cell
        line = next_line(board, colour, 1, line + 1)
    return found[0] != NO_CELL


cdef inline uint64_t line_weight(int missing) noexcept nogil:
    """2**-missing in units of 2**-32, rounded up. See `is_low` for its use."""
    return (<uint64_t>1) << (32 - min(missing, 32))


cdef inline bint is_low(uint64_t potential) noexcept nogil:
    """Whether the defender, on move, holds against live lines of this total weight.

    Erdos and Selfridge: the defender takes the cell whose lines weigh most, which removes that
    weight. The attacker's answer doubles the lines of one cell, which adds no more. So the total
    stays under 1, the weight of a completed line. This needs a free choice: no gravity.
    """
    return potential < line_weight(0)
