# A gravity board in one word per colour, with a spare bit on top of each column. For 3x4:
#
#     .  .  .  .        The spare bits are never set, so no line runs from one
#     2  6 10 14        column into the next.
#     1  5  9 13
#     0  4  8 12
from libc.stdint cimport uint64_t

from gomoku_fast._engines.packed cimport Packed


cdef struct Shape:
    uint64_t cells  # the whole board
    uint64_t bottom  # the lowest row
    uint64_t top_parity  # the top row, and every second row below it
    int rows
    int cols
    int in_a_row
    int directions  # in which a line fits
    int strides[4]  # bits between neighbours, in each of those directions
    uint64_t lines[4]  # the line from bit 0, in each of them


cdef inline bint fits_word(Packed* packed) noexcept nogil:
    """Whether the board and its spare bits fit one word."""
    return (packed.rows + 1) * packed.cols <= 64


cdef inline uint64_t cell_bit(Shape* shape, int row, int col) noexcept nogil:
    """One cell."""
    return (<uint64_t>1) << (col * (shape.rows + 1) + row)


cdef inline uint64_t column_bits(Shape* shape, int col) noexcept nogil:
    """The cells of one column."""
    return cell_bit(shape, shape.rows, col) - cell_bit(shape, 0, col)


cdef inline void measure(Shape* shape, Packed* packed) noexcept nogil:
    """Fill a zeroed `shape` for a board that fits."""
    cdef int rows = packed.rows, cols = packed.cols, length = packed.in_a_row
    cdef int row, col, slope, direction, step
    shape.rows, shape.cols, shape.in_a_row = rows, cols, length
    for col in range(cols):
        shape.cells |= column_bits(shape, col)
        shape.bottom |= cell_bit(shape, 0, col)
    for row in range(rows - 1, -1, -2):
        shape.top_parity |= shape.bottom << row
    if length <= rows:
        shape.strides[0], shape.directions = 1, 1
    for slope in range(-1, 2):
        if length <= cols and (slope == 0 or length <= rows):
            shape.strides[shape.directions] = rows + 1 + slope
            shape.directions += 1
    for direction in range(shape.directions):
        for step in range(length):
            shape.lines[direction] |= (<uint64_t>1) << step * shape.strides[direction]


cdef inline uint64_t playable(Shape* shape, uint64_t filled) noexcept nogil:
    """The lowest empty cell of each column."""
    return (filled + shape.bottom) & shape.cells


cdef inline uint64_t above(Shape* shape, uint64_t marks) noexcept nogil:
    """The cells that are higher than the lowest mark of their column."""
    marks |= shape.bottom << shape.rows  # the spare bit stops the borrow
    return shape.cells & ~(marks ^ (marks - shape.bottom))


cdef inline uint64_t line_starts(Shape* shape, uint64_t cells, int stride) noexcept nogil:
    """The first cells of the lines in one direction that lie within these cells."""
    for _ in range(shape.in_a_row - 1):
        cells &= cells >> stride
    return cells


cdef inline bint has_line(Shape* shape, uint64_t stones) noexcept nogil:
    """Whether these cells contain a whole line."""
    cdef int direction
    for direction in range(shape.directions):
        if line_starts(shape, stones, shape.strides[direction]):
            return True
    return False


cdef inline uint64_t completing_four(uint64_t stones, int stride) noexcept nogil:
    """`completing` for lines of four, unrolled."""
    cdef uint64_t before = stones << stride & stones << 2 * stride
    cdef uint64_t after = stones >> stride & stones >> 2 * stride
    return (before & (stones << 3 * stride | stones >> stride)
            | after & (stones >> 3 * stride | stones << stride))


cdef inline uint64_t completing(uint64_t stones, int stride, int length) noexcept nogil:
    """The bits that would complete a line in one direction."""
    cdef uint64_t whole = ~(<uint64_t>0), one_gap = whole, gaps = 0, shifted
    cdef int step
    for step in range(length):  # both sets hold the first cells of lines
        shifted = stones >> step * stride
        one_gap = one_gap & shifted | whole
        whole &= shifted
    for step in range(length):
        gaps |= one_gap << step * stride
    return gaps & ~stones


cdef inline uint64_t threats(Shape* shape, uint64_t stones, uint64_t filled) noexcept nogil:
    """The empty cells, playable or not, that would give `stones` a line."""
    cdef uint64_t gaps = 0
    cdef int direction
    for direction in range(shape.directions):
        if shape.in_a_row == 4:
            gaps |= completing_four(stones, shape.strides[direction])
        else:
            gaps |= completing(stones, shape.strides[direction], shape.in_a_row)
    return gaps & shape.cells & ~filled
