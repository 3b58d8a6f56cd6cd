# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
# distutils: extra_compile_args = -O3 -march=native -fassociative-math -fno-signed-zeros -fno-trapping-math
"""The network's first layer on 15x15 in floating point, with its gradients, for fit_network.py."""
from libc.math cimport expf, logf
from libc.stdint cimport int8_t, int16_t, uint16_t

import numpy as np

cdef enum:
    CHANNELS = 32
    SIDE = 15
    CELLS = 225
    REACH = 4
    ARMS = 121

cdef int[4][2] STEPS = [[0, 1], [1, 0], [1, 1], [-1, 1]]
cdef int[REACH + 1] FIRST_ARM = [0, 1, 4, 13, 40]
cdef int[REACH] POWERS = [1, 3, 9, 27]


cdef struct Star:  # an empty cell that sees a stone
    uint16_t patterns[4]
    int cell
    float chance  # of being the best move, and later the gradient of its logit
    float channels[CHANNELS]


cdef inline bint on_board(int row, int col) noexcept:
    return 0 <= row < SIDE and 0 <= col < SIDE


cdef uint16_t[CELLS][4] BARE  # the patterns of the empty board
cdef int _cell, _axis, _ahead, _behind
for _cell in range(CELLS):
    for _axis in range(4):
        _ahead, _behind = [
            sum([on_board(_cell // SIDE + way * far * STEPS[_axis][0],
                          _cell % SIDE + way * far * STEPS[_axis][1])
                 for far in range(1, REACH + 1)])
            for way in (1, -1)]
        BARE[_cell][_axis] = FIRST_ARM[_ahead] * ARMS + FIRST_ARM[_behind]


cdef int find_stars(const int8_t* stones, Star* stars) noexcept:
    """List the empty cells that see a stone, with their patterns, and count them."""
    cdef uint16_t[CELLS][4] added = BARE
    cdef char[CELLS] sees
    cdef int cell, axis, far, row, col, count = 0
    for cell in range(CELLS):
        sees[cell] = False
    for cell in range(CELLS):
        for axis in range(4 if stones[cell] else 0):
            for far in range(-REACH, REACH + 1):
                row, col = cell // SIDE - far * STEPS[axis][0], cell % SIDE - far * STEPS[axis][1]
                if far and on_board(row, col):
                    sees[row * SIDE + col] = True
                    added[row * SIDE + col][axis] += (
                        (1 if stones[cell] > 0 else 2) * POWERS[abs(far) - 1] * (ARMS if far > 0 else 1))
    for cell in range(CELLS):
        stars[count].patterns, stars[count].cell = added[cell], cell
        count += sees[cell] and not stones[cell]
    return count


cdef class CellLayer:
    """Holds one batch, from `pool` through `choose` to `table_gradient`."""

    cdef object memory
    cdef Star* stars
    cdef int[::1] starts

    def __init__(self, int positions):
        cdef char[::1] memory = np.zeros((positions * CELLS + 1) * sizeof(Star), np.int8)
        self.memory, self.stars = memory, <Star*>&memory[0]
        self.starts = np.zeros(positions + 1, np.intc)

    def pool(self, const float[:, ::1] table, const int8_t[:, ::1] stones):
        """For each position, the sum of its cells' channels."""
        cdef float[:, ::1] pooled = np.zeros((len(stones), CHANNELS), np.float32)
        cdef float[CHANNELS] total
        cdef float value
        cdef Star star
        cdef int number, index, channel
        for number in range(stones.shape[0]):
            self.starts[number + 1] = self.starts[number] + find_stars(
                &stones[number, 0], self.stars + self.starts[number])
            for channel in range(CHANNELS):
                total[channel] = 0
            for index in range(self.starts[number], self.starts[number + 1]):
                star.patterns = self.stars[index].patterns
                for channel in range(CHANNELS):
                    value = (table[star.patterns[0], channel] + table[star.patterns[1], channel]
                             + table[star.patterns[2], channel] + table[star.patterns[3], channel])
                    star.channels[channel] = value if value > 0 else 0
                    total[channel] += star.channels[channel]
                self.stars[index].channels = star.channels
            for channel in range(CHANNELS):
                pooled[number, channel] = total[channel]
        return np.asarray(pooled)

    def choose(self, const float[:, ::1] policy, const int8_t[:, ::1] shapes, float trust,
               const int16_t[::1] best):
        """The summed cross-entropy of the best moves, and its gradients by `policy` and `trust`.

        A cell's logit is its channels times the position's `policy`, plus `trust` times its `shapes`.
        """
        cdef float[:, ::1] by_policy = np.zeros((len(policy), CHANNELS), np.float32)
        cdef float[CHANNELS] total
        cdef double loss = 0, by_trust = 0
        cdef Star* star
        cdef int number, index, channel
        for number in range(policy.shape[0]):
            loss += self.softmax(number, &policy[number, 0], &shapes[number, 0], trust, best[number])
            for channel in range(CHANNELS):
                total[channel] = 0
            for index in range(self.starts[number], self.starts[number + 1]):
                star = &self.stars[index]
                by_trust += star.chance * shapes[number, star.cell]
                for channel in range(CHANNELS):
                    total[channel] += star.chance * star.channels[channel]
            for channel in range(CHANNELS):
                by_policy[number, channel] = total[channel]
        return loss, np.asarray(by_policy), by_trust

    cdef float softmax(self, int number, const float* policy, const int8_t* shapes, float trust,
                       int best) noexcept:
        """The cross-entropy of one position. One whose best move is not listed teaches nothing."""
        cdef Star* stars = self.stars + self.starts[number]
        cdef int index, channel, chosen = -1, count = self.starts[number + 1] - self.starts[number]
        cdef float logit, total = 0
        for index in range(count):
            logit = trust * shapes[stars[index].cell]
            for channel in range(CHANNELS):
                logit += policy[channel] * stars[index].channels[channel]
            stars[index].chance = expf(max(-40, min(logit, 40))) if best >= 0 else 0
            total += stars[index].chance
            chosen = index if stars[index].cell == best else chosen
        for index in range(count):
            stars[index].chance = stars[index].chance / total if chosen >= 0 else 0
        if chosen < 0:
            return 0
        logit = logf(stars[chosen].chance)
        stars[chosen].chance -= 1
        return -logit

    def table_gradient(self, const float[:, ::1] by_pooled, const float[:, ::1] policy):
        """The gradient by the table, from that by the pooled channels and those of `choose`."""
        cdef float[:, ::1] by_table = np.zeros((ARMS * ARMS, CHANNELS), np.float32)
        cdef float[CHANNELS] slope
        cdef float* row
        cdef Star* star
        cdef int number, index, channel, axis
        for number in range(by_pooled.shape[0]):
            for index in range(self.starts[number], self.starts[number + 1]):
                star = &self.stars[index]
                for channel in range(CHANNELS):
                    slope[channel] = (star.channels[channel] > 0) * (
                        by_pooled[number, channel] + star.chance * policy[number, channel])
                for axis in range(4):
                    row = &by_table[star.patterns[axis], 0]
                    for channel in range(CHANNELS):
                        row[channel] += slope[channel]
        return np.asarray(by_table)
