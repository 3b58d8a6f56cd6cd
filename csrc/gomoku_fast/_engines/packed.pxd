# The packed position: every row, column and diagonal as one bit word per colour.
#
#     words[colour][row]                    bit col
#     words[colour][COLUMNS + col]          bit row
#     words[colour][RISING + col - row]     bit col     the diagonal /
#     words[colour][FALLING + col + row]    bit col     the diagonal \ (downwards)
#
# Colour 0 is Black and 1 is White.
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from gomoku_fast._game.cells cimport BLACK, EMPTY, Grid, cell_at

cdef enum:
    PACKED_SIDE = 64  # the most rows or columns
    COLUMNS = 64
    RISING = 191
    FALLING = 256
    WORDS = 384


cdef struct Position:
    uint64_t words[2][WORDS]
    uint8_t heights[PACKED_SIDE]  # stones in each column: under gravity, its open row
    int rows
    int cols
    int longer_side
    int in_a_row  # capped at the longer side + 1
    bint gravity
    int stones  # on the board; its lowest bit is the colour to move


cdef inline bint fits_packed(Grid* grid) noexcept nogil:
    """Whether the board is small enough to pack."""
    return grid.rows <= PACKED_SIDE and grid.cols <= PACKED_SIDE


cdef inline void flip_bits(Position* position, int colour, int row, int col) noexcept nogil:
    """Toggle one stone in its four words."""
    cdef uint64_t* words = position.words[colour]
    cdef uint64_t bit = (<uint64_t>1) << col
    words[row] ^= bit
    words[COLUMNS + col] ^= (<uint64_t>1) << row
    words[RISING + col - row] ^= bit
    words[FALLING + col + row] ^= bit


cdef inline void pack(Position* position, Grid* grid) noexcept nogil:
    """Fill `position` from a linked board that fits."""
    cdef int row, col, stone
    memset(position, 0, sizeof(Position))
    position.rows, position.cols, position.stones = grid.rows, grid.cols, grid.stones
    position.in_a_row, position.gravity = grid.in_a_row, grid.gravity
    position.longer_side = max(grid.rows, grid.cols)
    for row in range(grid.rows):
        for col in range(grid.cols):
            stone = cell_at(grid, row, col).stone
            if stone != EMPTY:
                flip_bits(position, stone - BLACK, row, col)
                position.heights[col] += 1


cdef inline bint is_empty(Position* position, int row, int col) noexcept nogil:
    """Whether a cell on the board has no stone."""
    return not ((position.words[0][row] | position.words[1][row]) >> col) & 1


cdef inline void place(Position* position, int row, int col) noexcept nogil:
    """Make a legal move, without looking for a line."""
    flip_bits(position, position.stones & 1, row, col)
    position.heights[col] += 1
    position.stones += 1


cdef inline void unplace(Position* position, int row, int col) noexcept nogil:
    """Take back the last move, which was on this cell."""
    position.stones -= 1
    position.heights[col] -= 1
    flip_bits(position, position.stones & 1, row, col)


cdef inline uint64_t run_starts(uint64_t word, int length) noexcept nogil:
    """The bits at which `length` set bits in a row begin."""
    cdef int covered = 1
    if length == 5:  # the usual game, without the loop
        word &= word >> 1
        word &= word >> 2
        return word & (word >> 1)
    while 2 * covered <= length:
        word &= word >> covered
        covered *= 2
    return word & (word >> (length - covered))


cdef inline bint any_line(uint64_t across, uint64_t upright, uint64_t rising, uint64_t falling,
                          int side, int length) noexcept nogil:
    """Whether one of four words of `side` bits holds `length` set bits in a row.

    Short words are tested side by side in one, with an empty bit between neighbours.
    """
    if side < 16:
        return run_starts(across | upright << 16 | rising << 32 | falling << 48, length) != 0
    if side < 32:
        return (run_starts(across | upright << 32, length)
                | run_starts(rising | falling << 32, length)) != 0
    return (run_starts(across, length) | run_starts(upright, length)
            | run_starts(rising, length) | run_starts(falling, length)) != 0


cdef inline bint would_win(Position* position, int colour, int row, int col) noexcept nogil:
    """Whether a stone of `colour`, which has no line yet, makes one on this cell."""
    cdef uint64_t* words = position.words[colour]
    cdef uint64_t bit = (<uint64_t>1) << col
    return any_line(words[row] | bit, words[COLUMNS + col] | (<uint64_t>1) << row,
                    words[RISING + col - row] | bit, words[FALLING + col + row] | bit,
                    position.longer_side, position.in_a_row)


cdef inline bint add_stone(uint64_t* words, size_t row, size_t col, int side,
                           int length) noexcept nogil:
    """Put a stone in its colour's words, and say whether it makes a line: both in one pass."""
    cdef uint64_t bit = (<uint64_t>1) << col
    cdef uint64_t across = words[row] | bit
    cdef uint64_t upright = words[COLUMNS + col] | (<uint64_t>1) << row
    cdef uint64_t rising = words[RISING + col - row] | bit
    cdef uint64_t falling = words[FALLING + col + row] | bit
    words[row], words[COLUMNS + col] = across, upright
    words[RISING + col - row], words[FALLING + col + row] = rising, falling
    return any_line(across, upright, rising, falling, side, length)
