# Gravity boards on which few lines cross, such as wide low ones. Their lines die early, so most
# stones soon stop to matter, and a defender does best by killing lines rather than by threats.
from libc.stdint cimport uint64_t

from gomoku_fast._runtime.native cimport bit_count, highest_bit, lowest_bit
from gomoku_fast._solving.columns cimport Shape, line_starts, playable


cdef inline bint is_sparse(int rows, int in_a_row) noexcept nogil:
    """Whether the rules below save more time than they take."""
    return rows < in_a_row or in_a_row > 4


cdef inline uint64_t on_lines(Shape* shape, uint64_t cells) noexcept nogil:
    """The cells of all lines that lie within these cells."""
    cdef uint64_t found = 0, starts
    cdef int direction
    for direction in range(shape.directions):
        starts = line_starts(shape, cells, shape.strides[direction])
        for _ in range(shape.in_a_row):
            found |= starts
            starts <<= shape.strides[direction]
    return found


cdef inline uint64_t columns_with(Shape* shape, uint64_t marks) noexcept nogil:
    """The whole columns that hold a mark: adding a full column carries into their spare bits."""
    cdef uint64_t spare = (marks + shape.cells) & ~shape.cells
    return spare - (spare >> shape.rows)


cdef inline int weight_through(Shape* shape, uint64_t cell, uint64_t stones,
                               uint64_t empty) noexcept nogil:
    """How much the live lines of `stones` through one cell weigh; each stone doubles a line."""
    cdef uint64_t starts, through
    cdef int direction, stride, step, weight = 0
    for direction in range(shape.directions):
        stride, through = shape.strides[direction], 0
        for step in range(shape.in_a_row):
            through |= cell >> step * stride
        starts = through & line_starts(shape, stones | empty, stride)
        while starts:
            weight += 1 << min(bit_count(stones & shape.lines[direction] << lowest_bit(starts)), 8)
            starts &= starts - 1
    return weight


cdef inline bint is_paired(Shape* shape, uint64_t stones, uint64_t filled) noexcept nogil:
    """Whether each live line of `stones` can get a pair of playable cells, none in two pairs.

    The opponent then answers one cell of a pair with the other, and no other move can spoil that.
    Each line takes its last two free cells, since those serve most of the lines after it.
    """
    cdef uint64_t free = playable(shape, filled), starts, line, pair, last
    cdef int direction, stride
    for direction in range(shape.directions):
        stride, pair = shape.strides[direction], 0
        starts = line_starts(shape, stones | shape.cells & ~filled, stride)
        while starts:
            line = shape.lines[direction] << lowest_bit(starts)
            starts &= starts - 1
            if pair and not pair & ~line:
                continue
            pair = line & free
            if not pair & (pair - 1):
                return False
            last = (<uint64_t>1) << highest_bit(pair)
            pair = last | (<uint64_t>1) << highest_bit(pair ^ last)
            free ^= pair
    return True


cdef inline bint twins_hold(Shape* shape, uint64_t own, uint64_t filled,
                            uint64_t kept) noexcept nogil:
    """Whether the opponent stops every line of the mover, `own`, by only answering their moves.

    All lines must be level, and the empty cells even in number. Two neighbouring columns of the
    same height are twins, unless one is `kept`: a move in one is answered beside it in the other.
    In all other columns the opponent gets the upper cells, as in `follow_up_bound`.
    """
    cdef int stride = shape.rows + 1
    cdef uint64_t empty = shape.cells & ~filled, left = 0, first
    cdef uint64_t level = playable(shape, filled) & ~kept
    level &= level >> stride
    while level:
        first = level & (0 - level)
        left |= first
        level &= ~(first | first << stride)
    left = columns_with(shape, left) & empty
    cdef uint64_t upper = shape.top_parity & ~playable(shape, filled) & ~(left | left << stride)
    cdef uint64_t starts = line_starts(shape, own | empty & ~upper, stride)
    for _ in range(shape.in_a_row - 1):
        starts &= ~left
        left >>= stride
    return not starts


cdef inline bint twins_win(Shape* shape, uint64_t own, uint64_t filled) noexcept nogil:
    """Whether `twins_hold`, with columns kept whose upper cells give the opponent a line."""
    cdef uint64_t upper = shape.top_parity & ~filled & ~playable(shape, filled), line
    cdef uint64_t starts = line_starts(shape, own ^ filled | upper, shape.rows + 1)
    while starts:
        line = shape.lines[0] << lowest_bit(starts)
        if twins_hold(shape, own, filled, columns_with(shape, line & upper)):
            return True
        starts &= starts - 1
    return False
