"""The tables that turn the stones around a cell into shapes, and shapes into worth."""
cimport cython

from gomoku_fast._runtime.control cimport Control
from gomoku_fast._runtime.native cimport bit_count

cdef enum:
    CODES = 1 << 16
    SLOTS = CODES + 2048  # room for the skew of crossing_of()
    NIBBLE = 16  # the values of the four bits that hold a shape


cdef int grade(int missing, int openings, int length) noexcept nogil:
    """The shape whose best lines lack `missing` stones and can be forked in `openings` ways."""
    if missing == 0:
        return FIVE
    if missing == 1:
        return FOUR + min(openings, 1)
    if missing == 2:
        return THREE + min(openings, 2)
    if missing == 3:
        return TWO + min(openings, 3)
    if length > 5 and missing == length - 1:
        return ONE  # where lines are long, any company is better than room
    return ONE + (openings > 0) + (openings > 3)


cdef int classify(uint64_t usable, uint64_t empty, int place, int length) noexcept nogil:
    """The shape of a stone on bit `place` of a line whose own and empty cells are `usable`."""
    cdef int start, missing, fewest = length, openings = 0
    cdef uint64_t window, gaps, last_gaps = 0
    empty &= ~((<uint64_t>1) << place)
    for start in range(max(0, place - length + 1), min(place, 64 - length) + 1):
        window = (~(<uint64_t>0) >> (64 - length)) << start
        if window & ~usable:
            continue
        gaps = window & empty
        missing = bit_count(gaps)
        if missing < fewest:
            fewest, openings, last_gaps = missing, 0, gaps
        elif missing == fewest:
            openings += bit_count(gaps & last_gaps) == missing - 1
            last_gaps = gaps
    return DEAD if fewest == length else grade(fewest, openings, length)


cdef inline uint64_t with_centre(uint64_t around, int reach) noexcept nogil:
    """The bits around a cell, with a set bit for the cell itself between them."""
    return (around & ((1 << reach) - 1)) | (1 << reach) | (around >> reach << (reach + 1))


cdef void fill_shapes(uint8_t* shapes, int length) noexcept nogil:
    """Index: the cells around that Black can use, then those that White can. Black's is low."""
    cdef int reach = length - 1, width = 2 * reach
    cdef int black, white, shape
    for black in range(1 << width):
        for white in range(1 << width):
            if white & ~black:  # a white stone blocks Black just as the edge does
                shape = shapes[black | (white & black) << width] & 15
            else:
                shape = classify(with_centre(black, reach), with_centre(white, reach), reach,
                                 length)
            shapes[black | white << width] |= shape
            shapes[white | black << width] |= shape << 4


cdef int threats_of(int* shapes) noexcept nogil:
    """The threat bits of a cell with these four shapes."""
    cdef int axis, best = DEAD, second = DEAD
    for axis in range(4):
        second = max(second, min(best, shapes[axis]))
        best = max(best, shapes[axis])
    if best == FIVE:
        return 1 << WINS
    if best == OPEN_FOUR or second == FOUR:
        return 1 << FORKS | 1 << FORCES | 1 << PRESSES
    if best == FOUR:
        return 1 << FORCES | (second >= OPEN_THREE) << FOUR_THREE | (second >= OPEN_TWO) << PRESSES
    return (second >= OPEN_THREE) << TWO_THREES


cdef int pair_sum(int* weights, int* shapes, int divisor, int limit) noexcept nogil:
    """The sum of the weights of the six pairs of shapes, scaled and kept within the limit."""
    cdef int first, second, total = 0
    for first in range(4):
        for second in range(first):
            total += weights[shapes[first] * NIBBLE + shapes[second]]
    return max(-limit, min(limit, total // divisor))


cdef int read_triangle(int* square, triangle) except -1:
    """Spread the weights of unordered pairs of shapes over a symmetric table."""
    cdef int high, low
    cdef int16_t weight
    for high in range(NIBBLE):
        for low in range(high + 1):
            weight = triangle[high][low] if high < SHAPES else 0
            square[high * NIBBLE + low] = square[low * NIBBLE + high] = weight
    return 0


cdef int fill_crossings(Crossing* crossings, weights) except -1:
    """Work out every code but 0, which stands for dead and occupied cells and is worth nothing."""
    cdef int[4][NIBBLE * NIBBLE] pairs
    cdef int[4] shapes
    cdef Crossing* crossing
    cdef int code, axis
    read_triangle(pairs[0], weights.moving)
    read_triangle(pairs[1], weights.waiting)
    read_triangle(pairs[2], weights.attack)
    read_triangle(pairs[3], weights.defence)
    for code in range(1, CODES):
        for axis in range(4):
            shapes[axis] = (code >> 4 * axis) & 15
        crossing = crossing_of(crossings, code)
        crossing.moving = pair_sum(pairs[0], shapes, 1, 30000)
        crossing.waiting = pair_sum(pairs[1], shapes, 1, 30000)
        crossing.attack = pair_sum(pairs[2], shapes, 8, 127)
        crossing.defence = pair_sum(pairs[3], shapes, 8, 127)
        crossing.threats = threats_of(shapes)
    return 0


@cython.final
cdef class Patterns:
    """The read-only tables for one line length and one set of weights."""

    def __cinit__(self, int in_a_row, weights):
        if not 1 <= in_a_row <= 65:
            raise ValueError("the line length must be from 1 to 65")
        cdef bint tabled = in_a_row <= LONGEST_TABLED
        cdef int waiting, threat
        cdef int16_t bonus
        self.in_a_row = in_a_row
        self.memory = Buffer(
            Control(), SLOTS * sizeof(Crossing) + (1 << 4 * (in_a_row - 1) if tabled else 0))
        self.tables.crossings = <Crossing*>self.memory.data
        fill_crossings(self.tables.crossings, weights)
        for waiting in range(2):
            for threat in range(THREATS):
                bonus = weights.bonus[waiting][threat]
                self.tables.bonus[waiting][threat] = bonus
        if tabled:
            self.tables.shapes = <uint8_t*>(self.tables.crossings + SLOTS)
            fill_shapes(self.tables.shapes, in_a_row)
