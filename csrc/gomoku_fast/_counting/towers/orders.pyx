"""Counts the orders in which the towers of a bag can be built. The .pxd defines a block."""
cimport cython
from libc.stdint cimport uint32_t

from gomoku_fast._counting.towers.bags cimport WIDTH, Bag
from gomoku_fast._runtime.control cimport Control, Watch, interrupted, new_watch, poll

cdef enum:
    POLL_ENTRIES = 1 << 16

cdef uint64_t DIGIT_MASK = ((<uint64_t>1) << DIGIT_BITS) - 1


@cython.final
cdef class Block:
    """Made from the blocks in which the left half, or the right, lacks the last stone.

    That stone has this `colour`. If both are None, this is the empty board.
    """

    def __cinit__(self, Control control not None, Kind left not None, Kind right not None,
                  int colour, Block left_source, Block right_source):
        cdef Watch watch = new_watch(control, POLL_ENTRIES)
        cdef size_t place
        self.left, self.right = left, right
        self.digits = max(digits_after(left_source), digits_after(right_source))
        self.memory = Buffer(control, 8 * self.digits * left.count * (right.count + 1))
        if left_source is None and right_source is None:
            self.row(1, 0)[1] = 1
        with nogil:
            for place in range(1, left.count + 1):
                if interrupted(&watch, right.count):
                    poll(control)
                self.fill_row(place, colour & 1, left_source, right_source)

    cdef inline uint64_t* row(self, size_t place, int digit) noexcept nogil:
        """One digit of the entries for a left bag."""
        return <uint64_t*>self.memory.data + ((place - 1) * self.digits + digit) * (
            self.right.count + 1)

    cdef void fill_row(self, size_t place, int colour, Block left_source,
                       Block right_source) noexcept nogil:
        """The last stone is the top of a left tower, or of a right one."""
        cdef const uint32_t* sources = self.left.bags[place - 1].sources[colour]
        cdef size_t count = self.right.count
        cdef int digit, column
        cdef uint64_t* row
        for digit in range(self.digits):
            row = self.row(place, digit)
            if right_source is not None and digit < right_source.digits:
                gather(row, right_source.row(place, digit), self.right.bags, count, colour)
            if left_source is not None and digit < left_source.digits:
                for column in range(WIDTH):
                    if sources[column]:
                        add_row(row, left_source.row(sources[column], digit), count)
            if digit > 0:
                carry(row, self.row(place, digit - 1), count)
        self.top |= any_bits(self.row(place, self.digits - 1), count)


cdef int digits_after(Block source) noexcept:
    """Enough digits for a sum of one entry for each column."""
    if source is None:
        return 1
    return source.digits + (source.top > DIGIT_MASK // (2 * WIDTH))


cdef inline void gather(uint64_t* row, const uint64_t* source, const Bag* bags, size_t count,
                        int colour) noexcept nogil:
    """Begin each entry with the orders that end on a right tower."""
    cdef const uint32_t* places
    cdef size_t index
    for index in range(count):
        places = bags[index].sources[colour]
        row[index + 1] = (source[places[0]] + source[places[1]]
                          + source[places[2]] + source[places[3]])


cdef inline void add_row(uint64_t* row, const uint64_t* source, size_t count) noexcept nogil:
    """Add the orders that end on one left tower."""
    cdef size_t place
    for place in range(1, count + 1):
        row[place] += source[place]


cdef inline void carry(uint64_t* row, uint64_t* lower, size_t count) noexcept nogil:
    """Take over what does not fit in the digit below."""
    cdef size_t place
    for place in range(1, count + 1):
        row[place] += lower[place] >> DIGIT_BITS
        lower[place] &= DIGIT_MASK


cdef inline uint64_t any_bits(const uint64_t* row, size_t count) noexcept nogil:
    """The entries of a row, or-ed together."""
    cdef uint64_t bits = 0
    cdef size_t place
    for place in range(1, count + 1):
        bits |= row[place]
    return bits
