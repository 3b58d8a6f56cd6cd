# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True
"""The network's first layer on 15x15 in floating point, with its gradients, for fit_network.py."""
from libc.math cimport expf, logf
from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t
from libc.string cimport memset

import numpy as np

cdef enum:
    CHANNELS = 64
    SIDE = 15
    CELLS = 225
    REACH = 4
    ARMS = 121
    WIDTH = SIDE + REACH  # of a row of spots: the cells, with a margin
    SPOTS = (SIDE + 2 * REACH + 1) * WIDTH

cdef int[4][2] STEPS = [[0, 1], [1, 0], [1, 1], [-1, 1]]
cdef int[REACH + 1] FIRST_ARM = [0, 1, 4, 13, 40]
cdef int[REACH] POWERS = [1, 3, 9, 27]


cdef struct Star:  # an empty cell that sees a stone
    uint16_t patterns[4]
    int cell
    float chance  # of being the best move, and later the gradient of its logit


cdef uint16_t[CELLS][4] BARE = [  # the patterns of the empty board
    [sum([unit * FIRST_ARM[sum([0 <= cell // SIDE + far * way * up < SIDE
                                and 0 <= cell % SIDE + far * way * right < SIDE
                                for far in range(1, REACH + 1)])]
          for way, unit in ((1, ARMS), (-1, 1))]) for up, right in STEPS] for cell in range(CELLS)]
cdef int[CELLS] SPOT = [(cell // SIDE + REACH) * WIDTH + cell % SIDE + REACH
                        for cell in range(CELLS)]


cdef int find_stars(const uint8_t* moves, int stones, Star* stars) noexcept:
    """List the stars after some moves, and count them. The mover's stones are the digit 1."""
    cdef uint16_t[SPOTS][4] added
    cdef char[CELLS] is_taken
    cdef int number, cell, spot, axis, far, step, digit, count = 0
    memset(added, 0, sizeof(added))
    memset(is_taken, 0, sizeof(is_taken))
    for number in range(stones):
        is_taken[moves[number]], spot, digit = True, SPOT[moves[number]], 1 + (stones - number) % 2
        for axis in range(4):
            for far in range(REACH):
                step = (far + 1) * (STEPS[axis][0] * WIDTH + STEPS[axis][1])
                added[spot + step][axis] += digit * POWERS[far]
                added[spot - step][axis] += digit * POWERS[far] * ARMS
    for cell in range(CELLS):
        stars[count].cell, digit = cell, 0
        for axis in range(4):
            stars[count].patterns[axis] = BARE[cell][axis] + added[SPOT[cell]][axis]
            digit |= added[SPOT[cell]][axis]
        count += (digit != 0) & (not is_taken[cell])
    return count


cdef inline void activate(const float* table, Star* star, float* channels) noexcept:
    """A star's channels."""
    cdef const float* first = table + CHANNELS * star.patterns[0]
    cdef const float* second = table + CHANNELS * star.patterns[1]
    cdef const float* third = table + CHANNELS * star.patterns[2]
    cdef const float* fourth = table + CHANNELS * star.patterns[3]
    cdef int at
    for at in range(CHANNELS):
        channels[at] = max(first[at] + second[at] + third[at] + fourth[at], <float>0)


cdef class CellLayer:
    """Holds one batch, from `pool` through `choose` to `add_gradient`."""

    cdef object memory
    cdef Star* stars
    cdef int[::1] starts
    cdef const float[:, ::1] table

    def __init__(self, int positions):
        cdef char[::1] memory = np.zeros((positions * CELLS + 1) * sizeof(Star), np.int8)
        self.memory, self.stars = memory, <Star*>&memory[0]
        self.starts = np.zeros(positions + 1, np.intc)

    def pool(self, const float[:, ::1] table, const uint8_t[::1] played, const int64_t[::1] ends,
             const uint8_t[::1] stones):
        """The sum of the stars' channels, for the position before each of the moves at `ends`."""
        cdef float[:, ::1] pooled = np.zeros((len(ends), CHANNELS), np.float32)
        cdef float[CHANNELS] total, channels
        cdef int number, index, at
        self.table = table
        for number in range(ends.shape[0]):
            self.starts[number + 1] = self.starts[number] + find_stars(
                &played[ends[number] - stones[number]], stones[number],
                self.stars + self.starts[number])
            memset(total, 0, sizeof(total))
            for index in range(self.starts[number], self.starts[number + 1]):
                activate(&table[0, 0], &self.stars[index], channels)
                for at in range(CHANNELS):
                    total[at] += channels[at]
            for at in range(CHANNELS):
                pooled[number, at] = total[at]
        return np.asarray(pooled)

    def choose(self, const float[:, ::1] policy, const int16_t[::1] best):
        """The summed cross-entropy of the best moves, and its gradient by `policy`.

        A star's logit is its channels times the position's `policy`.
        """
        cdef float[:, ::1] by_policy = np.zeros((len(policy), CHANNELS), np.float32)
        cdef float[CELLS][CHANNELS] channels
        cdef float[CHANNELS] total
        cdef float logit
        cdef double loss = 0
        cdef Star* stars
        cdef int number, count, index, at
        for number in range(policy.shape[0]):
            stars = self.stars + self.starts[number]
            count = self.starts[number + 1] - self.starts[number]
            for index in range(count):
                activate(&self.table[0, 0], &stars[index], channels[index])
                logit = 0
                for at in range(CHANNELS):
                    logit += policy[number, at] * channels[index][at]
                stars[index].chance = logit
            loss += softmax(stars, count, best[number])
            memset(total, 0, sizeof(total))
            for index in range(count):
                for at in range(CHANNELS):
                    total[at] += stars[index].chance * channels[index][at]
            for at in range(CHANNELS):
                by_policy[number, at] = total[at]
        return loss, np.asarray(by_policy)

    def add_gradient(self, float[:, ::1] by_table, const float[:, ::1] by_pooled,
                     const float[:, ::1] policy):
        """The gradient by the table, from that by the pooled channels and those of `choose`."""
        cdef float[CHANNELS] slope
        cdef float* row
        cdef Star* star
        cdef int number, index, at, axis
        for number in range(by_pooled.shape[0]):
            for index in range(self.starts[number], self.starts[number + 1]):
                star = &self.stars[index]
                activate(&self.table[0, 0], star, slope)
                for at in range(CHANNELS):
                    slope[at] = (slope[at] > 0) * (by_pooled[number, at]
                                                   + star.chance * policy[number, at])
                for axis in range(4):
                    row = &by_table[star.patterns[axis], 0]
                    for at in range(CHANNELS):
                        row[at] += slope[at]


cdef float softmax(Star* stars, int count, int best) noexcept:
    """Turn logits into their gradient, and give the cross-entropy: 0 if `best` is no star."""
    cdef int index, chosen = -1
    cdef float total = 0
    for index in range(count):
        stars[index].chance = expf(max(<float>-40, min(stars[index].chance, <float>40)))
        total += stars[index].chance
        chosen = index if stars[index].cell == best else chosen
    for index in range(count):
        stars[index].chance *= (chosen >= 0) / total
    if chosen < 0:
        return 0
    total = -logf(stars[chosen].chance)
    stars[chosen].chance -= 1
    return total
