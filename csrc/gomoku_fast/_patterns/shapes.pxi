# The tables that turn the stones around a cell into shapes, and shapes into value and policy.
cdef enum:
    CODES = 1 << 16
    SLOTS = CODES + 2048  # room for the skew of crossing_of()
    FOUL_VALUE = -200  # of a cell that Black may not take
    FOUL_POLICY = -40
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


cdef inline bint can_be_closed(int rule) noexcept nogil:
    """Whether the opponent's stones at both ends of a line keep it from winning."""
    return rule == CARO or rule == FREE_CARO


cdef inline uint64_t ends_of(uint64_t window) noexcept nogil:
    """The bits just before and just after a window."""
    return (window << 1 | window >> 1) & ~window


cdef int classify(PatternTables* tables, int colour, uint64_t usable, uint64_t theirs,
                  int place) noexcept nogil:
    """The shape of a stone on bit `place` of a line. Each side can use its own and empty cells."""
    cdef int start, missing, length = tables.length, fewest = length, openings = 0, last = -2
    cdef uint64_t empty = usable & theirs & ~((<uint64_t>1) << place)
    cdef uint64_t spoilers = usable & ~empty if must_be_exact(tables.rule, colour) else 0
    cdef uint64_t closers = theirs & ~usable if can_be_closed(tables.rule) else 0
    cdef uint64_t window, gaps, closed, last_gaps = 0, last_closed = 0
    cdef bint may_foul = tables.rule == RENJU and colour == BLACK, fouls = False
    for start in range(max(0, place - length + 1), min(place, 64 - length) + 1):
        window = (~(<uint64_t>0) >> (64 - length)) << start
        gaps, missing = window & empty, bit_count(window & empty)
        closed = ends_of(window) & closers
        if window & ~usable or ends_of(window) & spoilers or closed & (closed - 1):
            fouls |= may_foul and not window & ~usable and missing == 0
            continue
        if missing < fewest:
            fewest, openings = missing, 0
        elif missing > fewest:
            continue
        elif may_foul and start != last + 1:  # these two never make a straight four
            fouls |= missing == 1
        elif not (last_closed | closed):  # or one block would stop both
            openings += bit_count(gaps & last_gaps) == missing - 1
        last, last_gaps, last_closed = start, gaps, closed
    if fouls and fewest:
        return FOUL
    return DEAD if fewest == length else grade(fewest, openings, length)


cdef inline uint64_t with_centre(uint64_t around, int reach) noexcept nogil:
    """The bits around a cell, with a set bit for the cell itself between them."""
    return (around & ((1 << reach) - 1)) | (1 << reach) | (around >> reach << (reach + 1))


cdef void fill_shapes(PatternTables* tables) noexcept nogil:
    """Index: the cells around that Black can use, then those that White can. Black's is low."""
    cdef int reach = tables.reach, width = 2 * reach
    cdef int own, other, colour, shape, index
    for colour in range(2):
        for own in range(1 << width):
            for other in range(1 << width):
                index = own << width * colour
                if other & ~own and not can_be_closed(tables.rule):  # a stone blocks as an edge
                    shape = tables.shapes[index | (other & own) << width * (colour ^ 1)]
                    shape = shape >> 4 * colour & 15
                else:
                    shape = classify(tables, colour, with_centre(own, reach),
                                     with_centre(other, reach), reach)
                tables.shapes[index | other << width * (colour ^ 1)] |= shape << 4 * colour


cdef bint looks_forbidden(int* shapes) noexcept nogil:
    """Whether renju forbids Black a cell with these shapes, unless a three is false."""
    cdef int axis, fours = 0, threes = 0
    for axis in range(4):
        if shapes[axis] == FIVE:
            return False
        fours += (shapes[axis] >= FOUR) + (shapes[axis] == FOUL)
        threes += OPEN_THREE <= shapes[axis] < FOUR
    return fours > 1 or threes > 1


cdef int threats_of(int* shapes) noexcept nogil:
    """The threat bits of a cell with these four shapes."""
    cdef int axis, best = DEAD, second = DEAD
    for axis in range(4):
        if shapes[axis] != FOUL:
            second = max(second, min(best, shapes[axis]))
            best = max(best, shapes[axis])
    if best == FIVE:
        return 1 << WINS
    if best == OPEN_FOUR or second == FOUR:
        return 1 << FORKS | 1 << FORCES | 1 << PRESSES
    if best == FOUR:
        return 1 << FORCES | (second >= OPEN_THREE) << FOUR_THREE | (second >= OPEN_TWO) << PRESSES
    return (second >= OPEN_THREE) << TWO_THREES


cdef int nearness_of(int* shapes) noexcept nogil:
    """The nearness bits of a cell with these four shapes."""
    cdef int best = max(shapes[0], shapes[1], shapes[2], shapes[3])
    return ((best >= TWO) + (best >= THREE) + (best >= FOUR)) << NEARNESS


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


cdef int fill_crossings(Crossing* crossings, uint8_t* threats, weights, bint may_foul) except -1:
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
        crossing, threats[code] = crossing_of(crossings, code), nearness_of(shapes)
        if may_foul and looks_forbidden(shapes):
            crossing[0] = Crossing(FOUL_VALUE, FOUL_VALUE, FOUL_POLICY, 0, True)
            continue
        crossing.moving = pair_sum(pairs[0], shapes, 1, 30000)
        crossing.waiting = pair_sum(pairs[1], shapes, 1, 30000)
        crossing.attack = pair_sum(pairs[2], shapes, 8, 127)
        crossing.defence = pair_sum(pairs[3], shapes, 8, 127)
        threats[code] |= threats_of(shapes)
    return 0


@cython.final
cdef class Patterns:
    """The read-only tables for one line length, one rule and one set of weights."""

    def __cinit__(self, int in_a_row, str rule, weights):
        if not 1 <= in_a_row <= 65:
            raise ValueError("the line length must be from 1 to 65")
        cdef PatternTables* tables = &self.tables
        cdef int waiting, threat, colour
        tables.length, tables.rule = in_a_row, rule_code(rule)
        tables.reach = in_a_row - (tables.rule == FREESTYLE)
        cdef size_t size = SLOTS * sizeof(Crossing) + CODES, is_renju = tables.rule == RENJU
        cdef size_t shapes = 1 << 4 * tables.reach if tables.reach <= WIDEST_TABLED else 0
        self.memory = Buffer(Control(), (1 + is_renju) * size + shapes)
        for colour in (WHITE, BLACK):
            tables.threats[colour] = (<uint8_t*>self.memory.data
                                      + is_renju * (colour == BLACK) * size)
            tables.crossings[colour] = <Crossing*>(tables.threats[colour] + CODES)
            if colour == WHITE or is_renju:
                fill_crossings(tables.crossings[colour], tables.threats[colour], weights,
                               colour == BLACK)
        for waiting in range(2):
            for threat in range(THREATS):
                tables.bonus[waiting][threat] = <int16_t>weights.bonus[waiting][threat]
        if shapes:
            tables.shapes = tables.threats[BLACK] + size
            fill_shapes(tables)
