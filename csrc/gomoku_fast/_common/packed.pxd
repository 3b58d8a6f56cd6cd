# The packed position: every row, column and diagonal as one bit word per colour.
#
#     words[colour][row]                    bit col
#     words[colour][COLUMNS + col]          bit row
#     words[colour][RISING + col - row]     bit col     the diagonal /
#     words[colour][FALLING + col + row]    bit col     the diagonal \ (downwards)
#
# It is a fast form of the freestyle rule in rules.pxd.
from libc.stdint cimport uint8_t, uint64_t

from gomoku_fast._game.cells cimport Grid

cdef enum:
    PACKED_SIDE = 64  # the most rows or columns
    PACKED_CELLS = PACKED_SIDE * PACKED_SIDE
    NO_CELL = -1  # in place of a cell's number, which is row * cols + col
    COLUMNS = 64
    RISING = 191
    FALLING = 256
    WORDS = 384


cdef struct Packed:
    uint64_t words[2][WORDS]
    uint8_t heights[PACKED_SIDE]  # stones in each column: under gravity, its open row
    int rows
    int cols
    int longer_side
    int in_a_row  # capped at the longer side + 1
    bint gravity
    int turn  # BLACK or WHITE


cdef inline bint fits_packed(Grid* grid) noexcept nogil:
    """Whether the board is small enough to pack."""
    return grid.rows <= PACKED_SIDE and grid.cols <= PACKED_SIDE


cdef inline void flip_bits(Packed* packed, int colour, int row, int col) noexcept nogil:
    """Toggle one stone in its four words."""
    cdef uint64_t* words = packed.words[colour]
    cdef uint64_t bit = (<uint64_t>1) << col
    words[row] ^= bit
    words[COLUMNS + col] ^= (<uint64_t>1) << row
    words[RISING + col - row] ^= bit
    words[FALLING + col + row] ^= bit


cdef int pack(Packed* packed, Grid* grid) except -1


cdef inline bint is_empty(Packed* packed, int row, int col) noexcept nogil:
    """Whether a cell on the board has no stone."""
    return not ((packed.words[0][row] | packed.words[1][row]) >> col) & 1


cdef inline void place(Packed* packed, int row, int col) noexcept nogil:
    """Make a legal move, without looking for a line."""
    flip_bits(packed, packed.turn, row, col)
    packed.heights[col] += 1
    packed.turn ^= 1


cdef inline void unplace(Packed* packed, int row, int col) noexcept nogil:
    """Take back the last move, which was on this cell."""
    packed.turn ^= 1
    packed.heights[col] -= 1
    flip_bits(packed, packed.turn, row, col)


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


cdef inline bint would_win(Packed* packed, int colour, int row, int col) noexcept nogil:
    """Whether a stone of `colour`, which has no line yet, makes one on this cell."""
    cdef uint64_t* words = packed.words[colour]
    cdef uint64_t bit = (<uint64_t>1) << col
    return any_line(words[row] | bit, words[COLUMNS + col] | (<uint64_t>1) << row,
                    words[RISING + col - row] | bit, words[FALLING + col + row] | bit,
                    packed.longer_side, packed.in_a_row)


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
