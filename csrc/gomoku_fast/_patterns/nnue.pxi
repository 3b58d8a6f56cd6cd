# The value of a position and the policy, which says how likely each move is to be the best. For
# five in a row a small network gives them: an NNUE, in which a move changes only a few terms of the
# first layer's sum, the *accumulator*. In other games both are sums over the shapes.
#
# On each axis an empty cell sees a *pattern*: two *arms* of up to four cells. A table has an
# embedding of CHANNELS numbers for each pattern. A cell's channels are the sums of its four
# embeddings, or 0 where a sum is negative. They are pooled over the board, and hidden layers turn
# that into the value, and into the weights by which a cell's own channels give its policy.
#
# An arm's number counts in base three, nearest cell first, from the first number for its length.
# So a stone adds a constant to each of the 32 patterns that see it.

cdef extern from "gomoku_fast/_patterns/nnue.h" nogil:
    void add_stone(int32_t* after, const int32_t* before, const Embedding* table, Star* star,
                   const uint8_t* is_empty, const int* strides, int digit)
    float apply_head(float* hidden, const NetworkHead* head, const int32_t* pooled, int colour)
    void weigh_channels(int16_t* policy, const NetworkHead* head, const float* hidden, int colour)
    int32_t cell_policy(const Embedding* table, const Star* star, const int16_t* policy)


cdef enum:
    LARGEST_ENTRY = 450  # of the table, so that what a stone changes fits 16 bits
    POLICY_BITS = 14  # after the point, of eighths of a log probability
    TOP_RANK = 20000  # so that a ranked move fits an int, whatever the weights
    WELL_TIMED = 90  # under gravity, a winning cell on a row that the filling board will give us
    MOST_FLOATING = 64  # winning cells that are looked at for that

cdef int[ARM + 1] FIRST_ARM = [0, 1, 4, 13, 40]
cdef int[ARM] POWERS = [1, 3, 9, 27]
cdef int[4][2] STEPS = [[0, 1], [1, 0], [1, 1], [-1, 1]]

HEAD_NUMBERS = sizeof(NetworkHead) // sizeof(float)


cdef int swapped_arm(int arm) noexcept:
    """The number of an arm after the colours are exchanged."""
    cdef int first = max([first for first in FIRST_ARM if first <= arm]), power
    return first + sum([(3 - (arm - first) // power % 3) % 3 * power for power in POWERS])


cdef inline const int16_t* half_row(const int16_t* halves, int one, int other) noexcept:
    """A pattern's entry among the halves. It shares that with its reverse."""
    return halves + HALF * (max(one, other) * (max(one, other) + 1) // 2 + min(one, other))


@cython.final
cdef class Network:
    """Made from the numbers of a NetworkHead, and half a row for each unordered pair of arms."""

    def __cinit__(self, const float[::1] head not None, const int16_t[::1] halves not None):
        if len(head) != HEAD_NUMBERS or len(halves) != HALF * ARMS * (ARMS + 1) // 2:
            raise ValueError("these are not the weights of this network")
        cdef int[ARMS] swapped = [swapped_arm(arm) for arm in range(ARMS)]
        cdef int ahead, behind, channel
        cdef Embedding* row
        self.memory = Buffer(Control(), (NO_PATTERN + 1) * sizeof(Embedding) + 4 * HEAD_NUMBERS)
        self.table = row = <Embedding*>self.memory.data
        self.head = <NetworkHead*>(self.table + NO_PATTERN + 1)
        for ahead in range(ARMS):
            for behind in range(ARMS):
                for channel in range(HALF):
                    row.channels[channel] = half_row(&halves[0], ahead, behind)[channel]
                    row.channels[HALF + channel] = half_row(
                        &halves[0], swapped[ahead], swapped[behind])[channel]
                row += 1
        for channel in range(CHANNELS):
            row.channels[channel] = -3 * LARGEST_ENTRY
        memcpy(self.head, &head[0], sizeof(NetworkHead))


cdef inline int spot_of(PatternBoard* board, int cell) noexcept nogil:
    """A cell's place among the spots."""
    return (board.row_of[cell] + ARM) * (board.packed.cols + ARM) + board.col_of[cell] + ARM


cdef inline void show_stone(Accumulator* nnue, int spot, int colour, int32_t* after,
                            const int32_t* before) noexcept nogil:
    """Let the patterns and the pooled channels show one more stone."""
    nnue.is_empty[spot] = False
    add_stone(after, before, nnue.table, &nnue.stars[spot], &nnue.is_empty[spot], nnue.strides,
              colour + 1)


cdef void remove_stone(Accumulator* nnue, int spot, int colour) noexcept nogil:
    """Take a stone out of the patterns."""
    cdef int axis, far, step
    nnue.is_empty[spot] = True
    for axis in range(4):
        for far in range(ARM):
            step = (far + 1) * nnue.strides[axis]
            nnue.stars[spot + step].patterns[axis] -= (colour + 1) * POWERS[far]
            nnue.stars[spot - step].patterns[axis] -= (colour + 1) * POWERS[far] * ARMS


cdef int first_arm(Accumulator* nnue, int spot, int stride) noexcept:
    """The number of the arm from a spot on the empty board."""
    cdef int length = 0
    while length < ARM and nnue.is_empty[spot + (length + 1) * stride]:
        length += 1
    return FIRST_ARM[length]


cdef void reset_accumulator(PatternBoard* board, Network network) noexcept:
    """Set up an accumulator that is all zeros, for a board on which no move has been made."""
    cdef Accumulator* nnue = &board.nnue
    cdef int cell, spot, axis, colour
    nnue.table, nnue.head, nnue.levels[0].value = network.table, network.head, OPEN
    for cell in range(board.cells):
        nnue.is_empty[spot_of(board, cell)] = True
    for axis in range(4):
        nnue.strides[axis] = STEPS[axis][0] * (board.packed.cols + ARM) + STEPS[axis][1]
        for cell in range(board.cells):
            spot = spot_of(board, cell)
            nnue.stars[spot].patterns[axis] = (first_arm(nnue, spot, nnue.strides[axis]) * ARMS
                                               + first_arm(nnue, spot, -nnue.strides[axis]))
    for colour in range(2):
        for cell in range(board.cells):
            if board.packed.words[colour][board.row_of[cell]] >> board.col_of[cell] & 1:
                nnue.levels[1] = nnue.levels[0]
                show_stone(nnue, spot_of(board, cell), colour, nnue.levels[0].pooled,
                           nnue.levels[1].pooled)


cdef AccumulatorPly* catch_up(PatternBoard* board) noexcept nogil:
    """Take back and make moves until the accumulator is that of the board; gives its last ply."""
    cdef Accumulator* nnue = &board.nnue
    cdef int shared = 0, first_colour = mover(board) ^ board.ply & 1
    cdef AccumulatorPly* level
    while (shared < min(nnue.ply, board.ply)
           and nnue.levels[shared].cell == board.steps[shared].cell):
        shared += 1
    while nnue.ply > shared:
        nnue.ply -= 1
        level = &nnue.levels[nnue.ply]
        if level.cell != NO_CELL:
            remove_stone(nnue, spot_of(board, level.cell), first_colour ^ nnue.ply & 1)
    while nnue.ply < board.ply:
        level = &nnue.levels[nnue.ply]
        level.cell, level[1].value = board.steps[nnue.ply].cell, OPEN
        if level.cell == NO_CELL:
            memcpy(level[1].pooled, level.pooled, sizeof(level.pooled))
        else:
            show_stone(nnue, spot_of(board, level.cell), first_colour ^ nnue.ply & 1,
                       level[1].pooled, level.pooled)
        nnue.ply += 1
    level = &nnue.levels[nnue.ply]
    if level.value == OPEN:
        level.value = <int>min(apply_head(level.hidden, nnue.head, level.pooled, mover(board)),
                               <float>DECIDED)
    return level


cdef inline int timing(PatternBoard* board, int colour) noexcept nogil:
    """Under gravity, the bonus for a winning cell that `colour` gets if all else is filled."""
    cdef int[MOST_FLOATING] cells
    cdef int number, rows = board.packed.rows, elsewhere = board.cells - rows
    for number in range(find_threats(board, colour, WINS, cells, MOST_FLOATING)):
        if (elsewhere + board.row_of[cells[number]]) & 1 == colour:
            return WELL_TIMED * (2 - colour)
    return 0


cdef inline int shape_value(PatternBoard* board) noexcept nogil:
    """What the weights of the shapes say."""
    cdef int own = mover(board), other = own ^ 1, threat
    cdef int value = board.totals.lead[own]
    for threat in range(THREATS):
        value += board.tables.bonus[0][threat] * has_any(board, own, threat)
        value -= board.tables.bonus[1][threat] * has_any(board, other, threat)
    return value // 8 + (timing(board, own) - timing(board, other) if board.packed.gravity else 0)


cdef inline int shape_policy(PatternBoard* board, int cell) noexcept nogil:
    """How likely a move is to be the best, in eighths of a log probability."""
    cdef int own = mover(board)
    return (crossing_of(board.tables.crossings[own], code_of(board, own, cell)).attack
            + crossing_of(board.tables.crossings[own ^ 1], code_of(board, own ^ 1, cell)).defence)


cdef inline int as_opinion(PatternBoard* board, int score) noexcept nogil:
    """A score within the range of opinions, blurred a little so that seeds play differently."""
    score += <int>(board.totals.key >> 61) - 4
    return max(-STRONGEST_OPINION, min(STRONGEST_OPINION, score))


cdef int evaluate(PatternBoard* board) noexcept nogil:
    """The opinion of a position, for the mover."""
    if board.nnue.table == NULL:
        return as_opinion(board, shape_value(board))
    return as_opinion(board, catch_up(board).value)


cdef void rank_by_policy(PatternBoard* board, int* cells, int count) noexcept nogil:
    """Turn cells into moves that are ranked by how likely each is to be the best."""
    cdef Accumulator* nnue = &board.nnue
    cdef int16_t[CHANNELS] policy
    cdef int number, cell, rank
    if nnue.table != NULL:
        weigh_channels(policy, nnue.head, catch_up(board).hidden, mover(board))
    for number in range(count):
        cell = cells[number]
        rank = shape_policy(board, cell) if nnue.table == NULL else (
            cell_policy(nnue.table, &nnue.stars[spot_of(board, cell)], policy) >> POLICY_BITS)
        cells[number] = ranked(cell, max(-TOP_RANK, min(rank, TOP_RANK)))
