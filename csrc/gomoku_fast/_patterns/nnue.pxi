# The value of a position and the policy, which says how likely each move is to be the best. Both
# are sums over the shapes. For five in a row a small network corrects them: an NNUE, in which a
# move changes only a few terms of the first layer's sum, the *accumulator*.
#
# On each axis an empty cell sees a *pattern*: two *arms* of up to four cells. A table has an
# embedding of CHANNELS numbers for each pattern. A cell's channels are the sums of its four
# embeddings, or 0 where a sum is negative. They are pooled over the board, and a hidden layer turns
# that into the value, and into the weights by which a cell's own channels give its policy.
#
# An arm's number counts in base three, nearest cell first, from the first number for its length.
# So a stone adds a constant to each of the 32 patterns that see it.

cdef extern from "gomoku_fast/_patterns/nnue.h" nogil:
    ctypedef struct PatternShift:
        uint16_t others[3]
        uint16_t before
        uint16_t after

    void add_shifts(int32_t* pooled, const Embedding* table, const PatternShift* shifts, int count)
    void apply_layer(float* outputs, const float* weights, const float* inputs)
    int32_t cell_policy(const Embedding* table, const uint16_t* patterns, const int16_t* policy)


cdef enum:
    ARMS = 121  # of any length
    HALF = 16  # of the channels
    NO_PATTERN = ARMS * ARMS  # a row so low that its cell has no channels
    POLICY_BITS = 10  # after the point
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


cdef inline const signed char* half_row(const signed char* halves, int one, int other) noexcept:
    """A pattern's entry among the halves. It shares that with its reverse."""
    return halves + HALF * (max(one, other) * (max(one, other) + 1) // 2 + min(one, other))


@cython.final
cdef class Network:
    """Made from the numbers of a NetworkHead, and half a row for each unordered pair of arms."""

    def __cinit__(self, const float[::1] head not None, const signed char[::1] halves not None):
        if len(head) != HEAD_NUMBERS or len(halves) != HALF * ARMS * (ARMS + 1) // 2:
            raise ValueError("these are not the weights of this network")
        cdef int[ARMS] swapped = [swapped_arm(arm) for arm in range(ARMS)]
        cdef int ahead, behind, channel, other
        cdef Embedding* row
        self.memory = Buffer(Control(), (NO_PATTERN + 1) * sizeof(Embedding))
        self.table = row = <Embedding*>self.memory.data
        for ahead in range(ARMS):
            for behind in range(ARMS):
                for channel in range(HALF):
                    row.channels[channel] = half_row(&halves[0], ahead, behind)[channel]
                    row.channels[HALF + channel] = half_row(
                        &halves[0], swapped[ahead], swapped[behind])[channel]
                row += 1
        memcpy(&self.heads[BLACK], &head[0], sizeof(NetworkHead))
        self.heads[WHITE] = self.heads[BLACK]
        for channel in range(CHANNELS):
            row.channels[channel] = -1000
            self.heads[WHITE].hidden[channel] = self.heads[BLACK].hidden[channel ^ HALF]
            for other in range(CHANNELS + 1):
                self.heads[WHITE].policy[other][channel] = (
                    self.heads[BLACK].policy[other][channel ^ HALF])


cdef inline int spot_of(PatternBoard* board, int cell) noexcept nogil:
    """A cell's place among the spots."""
    return (board.row_of[cell] + ARM) * (board.packed.cols + ARM) + board.col_of[cell] + ARM


cdef inline PatternShift shift_of(const uint16_t* patterns, int axis, int after) noexcept nogil:
    """The change of one of a cell's patterns."""
    cdef PatternShift shift
    shift.others[0], shift.others[1] = patterns[axis ^ 1], patterns[axis ^ 2]
    shift.others[2], shift.before, shift.after = patterns[axis ^ 3], patterns[axis], after
    return shift


cdef void add_stone(Accumulator* nnue, int spot, int colour, int32_t* pooled) noexcept nogil:
    """Let the patterns and the pooled channels show one more stone."""
    cdef PatternShift[8 * ARM + 2] shifts
    cdef int axis, far, way, other, after, count = 1
    shifts[0], nnue.is_empty[spot] = shift_of(nnue.patterns[spot], 0, NO_PATTERN), False
    for axis in range(4):
        for far in range(ARM):
            for way in range(2):
                other = spot + (2 * way - 1) * (far + 1) * nnue.strides[axis]
                after = nnue.patterns[other][axis]
                after += (colour + 1) * POWERS[far] * (1 if way else ARMS)
                shifts[count] = shift_of(nnue.patterns[other], axis, after)
                nnue.patterns[other][axis] = after
                count += nnue.is_empty[other]
    add_shifts(pooled, nnue.table, shifts, count)


cdef void remove_stone(Accumulator* nnue, int spot, int colour) noexcept nogil:
    """Take a stone out of the patterns."""
    cdef int axis, far, step
    nnue.is_empty[spot] = True
    for axis in range(4):
        for far in range(ARM):
            step = (far + 1) * nnue.strides[axis]
            nnue.patterns[spot + step][axis] -= (colour + 1) * POWERS[far]
            nnue.patterns[spot - step][axis] -= (colour + 1) * POWERS[far] * ARMS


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
    nnue.table, nnue.heads = network.table, network.heads
    for cell in range(board.cells):
        nnue.is_empty[spot_of(board, cell)] = True
    for axis in range(4):
        nnue.strides[axis] = STEPS[axis][0] * (board.packed.cols + ARM) + STEPS[axis][1]
        for cell in range(board.cells):
            spot = spot_of(board, cell)
            nnue.patterns[spot][axis] = (first_arm(nnue, spot, nnue.strides[axis]) * ARMS
                                         + first_arm(nnue, spot, -nnue.strides[axis]))
    for colour in range(2):
        for cell in range(board.cells):
            if board.packed.words[colour][board.row_of[cell]] >> board.col_of[cell] & 1:
                add_stone(nnue, spot_of(board, cell), colour, nnue.levels[0].pooled)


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
        level.cell, level[1].has_hidden = board.steps[nnue.ply].cell, False
        memcpy(level[1].pooled, level.pooled, sizeof(level.pooled))
        if level.cell != NO_CELL:
            add_stone(nnue, spot_of(board, level.cell), first_colour ^ nnue.ply & 1,
                      level[1].pooled)
        nnue.ply += 1
    return &nnue.levels[nnue.ply]


cdef const float* hidden_layer(PatternBoard* board) noexcept nogil:
    """The hidden layer for the board's position."""
    cdef AccumulatorPly* level = catch_up(board)
    cdef float[CHANNELS] values
    cdef int channel
    if not level.has_hidden:
        for channel in range(CHANNELS):
            values[channel] = level.pooled[channel]
        apply_layer(level.hidden, board.nnue.heads[mover(board)].hidden[0], values)
        for channel in range(CHANNELS):
            level.hidden[channel] = max(level.hidden[channel], <float>0)
        level.has_hidden = True
    return level.hidden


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
    cdef const NetworkHead* head = &board.nnue.heads[mover(board)]
    cdef const float* hidden = hidden_layer(board)
    cdef float[4] sums = [head.trust_in_value * shape_value(board), 0, 0, 0]
    cdef int group, lane
    for group in range(CHANNELS // 4):
        for lane in range(4):
            sums[lane] += hidden[4 * group + lane] * head.value[4 * group + lane]
    return as_opinion(board, <int>(sums[0] + sums[1] + sums[2] + sums[3]))


cdef void rank_by_policy(PatternBoard* board, int* cells, int count) noexcept nogil:
    """Turn cells into moves that are ranked by how likely each is to be the best."""
    cdef float[CHANNELS] exact
    cdef int16_t[CHANNELS] policy
    cdef int number, rank, trust = 1 << POLICY_BITS
    if board.nnue.table != NULL:
        apply_layer(exact, board.nnue.heads[mover(board)].policy[0], hidden_layer(board))
        trust = <int>(trust * board.nnue.heads[mover(board)].trust_in_policy)
        for number in range(CHANNELS):
            policy[number] = <int16_t>max(<float>-30000, min(
                exact[number] * (1 << POLICY_BITS), <float>30000))
    for number in range(count):
        rank = trust * shape_policy(board, cells[number])
        if board.nnue.table != NULL:
            rank += cell_policy(board.nnue.table,
                                board.nnue.patterns[spot_of(board, cells[number])], policy)
        cells[number] = ranked(cells[number], max(-TOP_RANK, min(rank >> POLICY_BITS, TOP_RANK)))
