"""Reads the network's weights, and follows a field with them. The .pxd describes the network."""
cimport cython
from libc.string cimport memcpy

from gomoku_fast._game.cells cimport BLACK, WHITE
from gomoku_fast._runtime.control cimport Control
from gomoku_fast.players._field cimport mover
from gomoku_fast.players._moves cimport appeal, ranked
from gomoku_fast.players._scores cimport as_opinion, shape_score

cdef enum:
    ARMS = 121  # of any length
    HALF = 16  # of the channels
    NO_PATTERN = ARMS * ARMS  # a row so low that its cell has no channels
    TASTE_BITS = 10  # after the point
    TOP_RANK = 20000  # so that a ranked move fits an int, whatever the weights

cdef int[ARM + 1] FIRST_ARM = [0, 1, 4, 13, 40]
cdef int[ARM] POWERS = [1, 3, 9, 27]
cdef int[4][2] STEPS = [[0, 1], [1, 0], [1, 1], [-1, 1]]

HEAD_NUMBERS = sizeof(Head) // sizeof(float)


cdef int swapped_arm(int arm) noexcept:
    """The number of an arm after the colours are exchanged."""
    cdef int first = max([first for first in FIRST_ARM if first <= arm]), power
    return first + sum([(3 - (arm - first) // power % 3) % 3 * power for power in POWERS])


cdef inline const signed char* half_row(const signed char* halves, int one, int other) noexcept:
    """A pattern's entry among the halves. It shares that with its reverse."""
    return halves + HALF * (max(one, other) * (max(one, other) + 1) // 2 + min(one, other))


@cython.final
cdef class Network:
    """Made from the numbers of a Head, and half a row for each unordered pair of arms."""

    def __cinit__(self, const float[::1] head not None, const signed char[::1] halves not None):
        if len(head) != HEAD_NUMBERS or len(halves) != HALF * ARMS * (ARMS + 1) // 2:
            raise ValueError("these are not the weights of this network")
        cdef int[ARMS] swapped = [swapped_arm(arm) for arm in range(ARMS)]
        cdef int ahead, behind, channel, other
        cdef Row* row
        self.memory = Buffer(Control(), (NO_PATTERN + 1) * sizeof(Row))
        self.table = row = <Row*>self.memory.data
        for ahead in range(ARMS):
            for behind in range(ARMS):
                for channel in range(HALF):
                    row.channels[channel] = half_row(&halves[0], ahead, behind)[channel]
                    row.channels[HALF + channel] = half_row(
                        &halves[0], swapped[ahead], swapped[behind])[channel]
                row += 1
        memcpy(&self.heads[BLACK], &head[0], sizeof(Head))
        self.heads[WHITE] = self.heads[BLACK]
        for channel in range(CHANNELS):
            row.channels[channel] = -1000
            self.heads[WHITE].hidden[channel] = self.heads[BLACK].hidden[channel ^ HALF]
            for other in range(CHANNELS + 1):
                self.heads[WHITE].tastes[other][channel] = (
                    self.heads[BLACK].tastes[other][channel ^ HALF])


cdef inline int spot_of(Field* field, int cell) noexcept nogil:
    """A cell's place among the spots."""
    return (field.row_of[cell] + ARM) * (field.packed.cols + ARM) + field.col_of[cell] + ARM


cdef inline Shift shift_of(const uint16_t* patterns, int axis, int after) noexcept nogil:
    """The change of one of a cell's patterns."""
    cdef Shift shift
    shift.others[0], shift.others[1] = patterns[axis ^ 1], patterns[axis ^ 2]
    shift.others[2], shift.before, shift.after = patterns[axis ^ 3], patterns[axis], after
    return shift


cdef void add_stone(Sight* sight, int spot, int colour, int32_t* pooled) noexcept nogil:
    """Let the patterns and the pooled channels show one more stone."""
    cdef Shift[8 * ARM + 2] shifts
    cdef int axis, far, way, other, after, count = 1
    shifts[0], sight.is_empty[spot] = shift_of(sight.patterns[spot], 0, NO_PATTERN), False
    for axis in range(4):
        for far in range(ARM):
            for way in range(2):
                other = spot + (2 * way - 1) * (far + 1) * sight.strides[axis]
                after = sight.patterns[other][axis]
                after += (colour + 1) * POWERS[far] * (1 if way else ARMS)
                shifts[count] = shift_of(sight.patterns[other], axis, after)
                sight.patterns[other][axis] = after
                count += sight.is_empty[other]
    add_shifts(pooled, sight.table, shifts, count)


cdef void remove_stone(Sight* sight, int spot, int colour) noexcept nogil:
    """Take a stone out of the patterns."""
    cdef int axis, far, step
    sight.is_empty[spot] = True
    for axis in range(4):
        for far in range(ARM):
            step = (far + 1) * sight.strides[axis]
            sight.patterns[spot + step][axis] -= (colour + 1) * POWERS[far]
            sight.patterns[spot - step][axis] -= (colour + 1) * POWERS[far] * ARMS


cdef int first_arm(Sight* sight, int spot, int stride) noexcept:
    """The number of the arm from a spot on the empty board."""
    cdef int length = 0
    while length < ARM and sight.is_empty[spot + (length + 1) * stride]:
        length += 1
    return FIRST_ARM[length]


cdef void open_eyes(Sight* sight, Network network, Field* field) noexcept:
    """Set up a sight that is all zeros, for a field on which no move has been made."""
    cdef int cell, spot, axis, colour
    sight.table, sight.heads = network.table, network.heads
    for cell in range(field.cells):
        sight.is_empty[spot_of(field, cell)] = True
    for axis in range(4):
        sight.strides[axis] = STEPS[axis][0] * (field.packed.cols + ARM) + STEPS[axis][1]
        for cell in range(field.cells):
            spot = spot_of(field, cell)
            sight.patterns[spot][axis] = (first_arm(sight, spot, sight.strides[axis]) * ARMS
                                          + first_arm(sight, spot, -sight.strides[axis]))
    for colour in range(2):
        for cell in range(field.cells):
            if field.packed.words[colour][field.row_of[cell]] >> field.col_of[cell] & 1:
                add_stone(sight, spot_of(field, cell), colour, sight.levels[0].pooled)


cdef Level* catch_up(Sight* sight, Field* field) noexcept nogil:
    """Take back and make moves until the sight is that of the field, and give its last level."""
    cdef int shared = 0, first_colour = mover(field) ^ field.ply & 1
    cdef Level* level
    while (shared < min(sight.ply, field.ply)
           and sight.levels[shared].cell == field.steps[shared].cell):
        shared += 1
    while sight.ply > shared:
        sight.ply -= 1
        level = &sight.levels[sight.ply]
        remove_stone(sight, spot_of(field, level.cell), first_colour ^ sight.ply & 1)
    while sight.ply < field.ply:
        level = &sight.levels[sight.ply]
        level.cell, level[1].has_hidden = field.steps[sight.ply].cell, False
        memcpy(level[1].pooled, level.pooled, sizeof(level.pooled))
        add_stone(sight, spot_of(field, level.cell), first_colour ^ sight.ply & 1, level[1].pooled)
        sight.ply += 1
    return &sight.levels[sight.ply]


cdef const float* hidden_layer(Sight* sight, Field* field) noexcept nogil:
    """The hidden layer for the field's position."""
    cdef Level* level = catch_up(sight, field)
    cdef float[CHANNELS] values
    cdef int channel
    if not level.has_hidden:
        for channel in range(CHANNELS):
            values[channel] = level.pooled[channel]
        apply_layer(level.hidden, sight.heads[mover(field)].hidden[0], values)
        for channel in range(CHANNELS):
            level.hidden[channel] = max(level.hidden[channel], <float>0)
        level.has_hidden = True
    return level.hidden


cdef int judge(Sight* sight, Field* field) noexcept nogil:
    """The opinion of a position, for the mover."""
    if sight.table == NULL:
        return as_opinion(field, shape_score(field))
    cdef const Head* head = &sight.heads[mover(field)]
    cdef const float* hidden = hidden_layer(sight, field)
    cdef float[4] sums = [head.trust_in_score * shape_score(field), 0, 0, 0]
    cdef int group, lane
    for group in range(CHANNELS // 4):
        for lane in range(4):
            sums[lane] += hidden[4 * group + lane] * head.worth[4 * group + lane]
    return as_opinion(field, <int>(sums[0] + sums[1] + sums[2] + sums[3]))


cdef void rank_by_appeal(Sight* sight, Field* field, int* cells, int count) noexcept nogil:
    """Turn cells into moves that are ranked by how likely each is to be the best."""
    cdef float[CHANNELS] exact
    cdef int16_t[CHANNELS] tastes
    cdef int number, rank, trust = 1 << TASTE_BITS
    if sight.table != NULL:
        apply_layer(exact, sight.heads[mover(field)].tastes[0], hidden_layer(sight, field))
        trust = <int>(trust * sight.heads[mover(field)].trust_in_appeal)
        for number in range(CHANNELS):
            tastes[number] = <int16_t>max(<float>-30000, min(
                exact[number] * (1 << TASTE_BITS), <float>30000))
    for number in range(count):
        rank = trust * appeal(field, cells[number])
        if sight.table != NULL:
            rank += taste_cell(sight.table, sight.patterns[spot_of(field, cells[number])], tastes)
        cells[number] = ranked(cells[number], max(-TOP_RANK, min(rank >> TASTE_BITS, TOP_RANK)))
