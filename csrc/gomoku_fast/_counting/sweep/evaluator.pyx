"""Runs a plan backwards, to evaluate the polynomial P(x, y) = sum of F(a, b) x^a y^b.

Pair number n stands for s = n // turns + 1 and z = root ** (2 * (n % turns) + 1), where the
root has order 4 * turns. Its two points are (s z, s / z) and (s / z, s z).
"""
cimport cython
from libc.stdint cimport uint32_t, uint64_t

from gomoku_fast._runtime.control cimport Buffer, Control, poll
from gomoku_fast._counting.sweep.kernel cimport (
    LANES, MOST_PAIRS, Points, Stretch, best_vector_path, sweep_stretch,
)
from gomoku_fast._counting.sweep.modular cimport power
from gomoku_fast._counting.sweep.plan cimport Plan

# The paths that this processor can run, slowest first.
VECTOR_PATHS = ("portable", "avx2", "avx512")[:best_vector_path() + 1]

cdef enum:
    POLL_STATES = 1 << 16
    STREAM_FROM = 1 << 18  # states in a layer


cdef struct Layer:
    const uint32_t* edges
    size_t width


cdef struct Circle:  # the points of one prime
    uint64_t prime
    uint64_t root
    uint64_t turns


cdef inline uint64_t turn(Circle* circle, uint64_t pair, bint backwards) noexcept nogil:
    """The z of a pair, or 1 / z."""
    cdef uint64_t exponent = 2 * (pair % circle.turns) + 1
    return power(circle.root, 4 * circle.turns - exponent if backwards else exponent, circle.prime)


cdef void place_points(Points* points, Circle* circle, uint64_t first, int pairs) noexcept nogil:
    """Fill the kernel's lanes for the pairs from number `first` on."""
    cdef uint64_t scale
    cdef uint32_t prime = <uint32_t>circle.prime, reciprocal = prime
    cdef int pair, lane
    for _ in range(4):  # Newton's iteration doubles the correct bits
        reciprocal *= 2 - prime * reciprocal
    points.prime, points.negated_inverse = prime, 0 - reciprocal
    for pair in range(pairs):
        scale = (((first + pair) // circle.turns + 1) << 32) % prime
        points.x[pair] = points.y[pairs + pair] = scale * turn(circle, first + pair, False) % prime
        points.y[pair] = points.x[pairs + pair] = scale * turn(circle, first + pair, True) % prime
    for lane in range(2 * pairs, LANES):
        points.x[lane], points.y[lane] = points.x[lane - 2 * pairs], points.y[lane - 2 * pairs]


def bytes_per_pair(Plan plan not None):
    """The memory of an Evaluator, for each pair that it takes in one pass."""
    return 8 * (max(plan.widths[::2]) + max(plan.widths[1::2]) + 2)


@cython.final
cdef class Evaluator:
    """The values of two neighbouring layers. One thread uses it at a time."""

    cdef Control control
    cdef Plan plan  # keeps the edges alive
    cdef Layer* layers
    cdef int layer_count
    cdef uint32_t* values[2]  # of the even and the odd layers; a state of zeros comes first
    cdef list memory
    cdef int pairs
    cdef int path

    def __cinit__(self, Control control not None, Plan plan not None, int pairs, str path):
        cdef int layer, parity
        if pairs not in (1, 2, 4, MOST_PAIRS) or plan.current is not None:
            raise ValueError("an evaluator takes a complete plan, and 1, 2, 4 or 8 pairs")
        self.control, self.plan, self.pairs = control, plan, pairs
        self.path, self.layer_count = VECTOR_PATHS.index(path), len(plan.edges)
        self.memory = [Buffer(control, 8 * pairs * (max(plan.widths[parity::2]) + 1))
                       for parity in range(2)]
        self.memory.append(Buffer(control, self.layer_count * sizeof(Layer)))
        for parity in range(2):
            self.values[parity] = <uint32_t*>(<Buffer>self.memory[parity]).data
        self.layers = <Layer*>(<Buffer>self.memory[2]).data
        for layer in range(self.layer_count):
            self.layers[layer] = Layer(<uint32_t*>(<Buffer>plan.edges[layer]).data,
                                       plan.widths[layer])

    cdef int sweep(self, Points* points) except -1 nogil:
        """One pass, from the last layer to the first, whose one state then holds P."""
        cdef int index, lanes = 2 * self.pairs
        cdef size_t batch, start, width, unpolled = POLL_STATES
        cdef Stretch stretch
        for index in range(lanes):
            self.values[self.layer_count % 2][lanes + index] = 1
        for index in range(self.layer_count - 1, -1, -1):
            width = self.layers[index].width
            stretch.source, stretch.stream = self.values[1 - index % 2], width >= STREAM_FROM
            for batch in range((width + POLL_STATES - 1) // POLL_STATES):
                start = batch * POLL_STATES
                stretch.edges = self.layers[index].edges + 3 * start
                stretch.states = min(width - start, <size_t>POLL_STATES)
                stretch.target = self.values[index % 2] + lanes * (start + 1)
                unpolled += stretch.states
                if unpolled >= POLL_STATES:
                    unpolled = poll(self.control)
                sweep_stretch(self.path, self.pairs, points, stretch)
        return 0

    cdef void collect(self, Circle* circle, uint64_t pair, int lane, uint64_t* sums) noexcept nogil:
        """Add P, and P / z, at both points of a pair to sums[0] and sums[1]."""
        cdef uint64_t ahead = self.values[0][2 * self.pairs + lane]
        cdef uint64_t behind = self.values[0][3 * self.pairs + lane]
        sums[0] = (sums[0] + ahead + behind) % circle.prime
        sums[1] = (sums[1] + ahead * turn(circle, pair, True)
                   + behind * turn(circle, pair, False)) % circle.prime

    def sums(self, unsigned int prime, unsigned int root, int turns, int start, int stop):
        """For each s among the pairs `start` to `stop` - 1: the sums of P and of P / z."""
        if not (prime > 2 and turns > 0 and 0 <= start < stop):
            raise ValueError("these are no pairs")
        cdef Circle circle = Circle(prime, root, turns)
        cdef int pair, lane, count = 2 * ((stop - 1) // turns - start // turns + 1)
        cdef Buffer memory = Buffer(self.control, 8 * count)
        cdef uint64_t* sums = <uint64_t*>memory.data
        cdef Points points
        with nogil:
            for pair in range(start, stop):
                lane = (pair - start) % self.pairs
                if lane == 0:
                    place_points(&points, &circle, pair, self.pairs)
                    self.sweep(&points)
                self.collect(&circle, pair, lane, sums + 2 * (pair // turns - start // turns))
        return [sums[lane] for lane in range(count)]
