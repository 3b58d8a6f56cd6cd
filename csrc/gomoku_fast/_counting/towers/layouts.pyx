"""Counts the layouts of a bag that have no line, and weighs the bag's orders by that."""
cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from gomoku_fast._counting.towers.bags cimport WIDTH, Bag
from gomoku_fast._counting.towers.orders cimport DIGIT_BITS, Block
from gomoku_fast._runtime.control cimport Buffer, Control, Watch, interrupted, new_watch, poll
from gomoku_fast._runtime.limbs cimport add_multiple, as_integer
from gomoku_fast._runtime.native cimport highest_bit

cdef enum:
    POLL_STEPS = 1 << 18
    LIMBS = 3  # of a sum of digits
    BY_OPEN_COLUMNS = 2 * WIDTH + 1


cdef extern from "gomoku_fast/_counting/towers/gates.h" nogil:
    enum:
        WORDS
        LANES
        STAGES

    ctypedef struct Signal:
        pass

    ctypedef struct Stage:
        const uint32_t* inputs
        Signal* results
        size_t size
        size_t terms
        size_t factors

    void run_circuit(const Signal* given, const Stage* stages, uint16_t* counts)

SIGNAL_BYTES = sizeof(Signal)


@cython.final
cdef class Judge:
    """Runs a circuit, whose first inputs say which cells hold a stone of each colour."""

    cdef Control control
    cdef Buffer memory
    cdef object inputs
    cdef Signal* cells  # by column, row and colour
    cdef Stage stages[STAGES]
    cdef int rows
    cdef size_t steps
    cdef uint16_t with_line[LANES]

    def __cinit__(self, Control control not None, circuit):
        cdef const uint32_t[::1] inputs
        cdef int index
        self.control, self.rows, self.inputs = control, circuit.rows, circuit.stages
        sizes = [2 * circuit.rows * circuit.cols] + [stage.size for stage in circuit.stages]
        self.memory = Buffer(control, sizeof(Signal) * sum(sizes))
        self.cells = <Signal*>self.memory.data
        for index in range(STAGES):
            size, terms, factors, inputs = circuit.stages[index]
            self.stages[index] = Stage(NULL, self.cells + <size_t>sum(sizes[:index + 1]),
                                       size, terms, factors)
            if len(inputs):
                self.stages[index].inputs = &inputs[0]
            self.steps += size + len(inputs)

    def weigh(self, Block block not None):
        """Of the layouts without a line: those that can be reached, the sequences of moves that
        do so, and the moves that can follow those."""
        cdef Buffer memory = Buffer(self.control, 8 * LIMBS * BY_OPEN_COLUMNS * block.digits)
        cdef uint64_t* sums = <uint64_t*>memory.data
        cdef uint64_t reached
        cdef int digit, open_columns
        with nogil:
            reached = self.weigh_block(block, sums)
        sequences = moves = 0
        for digit in range(block.digits):
            for open_columns in range(BY_OPEN_COLUMNS):
                if sums[0] | sums[1] | sums[2]:
                    some = as_integer(sums, LIMBS) << DIGIT_BITS * digit
                    sequences, moves = sequences + some, moves + some * open_columns
                sums += LIMBS
        return reached, sequences, moves

    cdef uint64_t weigh_block(self, Block block, uint64_t* sums) except? 0 nogil:
        """Put some right bags in the lanes, and try each left bag beside them."""
        cdef Watch watch = new_watch(self.control, POLL_STEPS)
        cdef size_t first = 0, count, index
        cdef uint64_t reached = 0
        while first < block.right.credited and block.left.credited:
            count = min(<size_t>LANES, block.right.credited - first)
            self.spread(block.right.bags + first, count, block.right.width)
            for index in range(block.left.credited):
                if interrupted(&watch, self.steps):
                    poll(self.control)
                self.repeat(block.left.bags + index, block.left.width, block.right.width)
                run_circuit(self.cells, self.stages, self.with_line)
                reached += self.add_row(block, index, first, count, sums)
            first += count
        return reached

    cdef void spread(self, const Bag* bags, size_t count, int width) noexcept nogil:
        """Give each bag a lane in the first columns."""
        cdef uint64_t* words = <uint64_t*>memset(self.cells, 0,
                                                 2 * width * self.rows * sizeof(Signal))
        cdef size_t lane, cell
        cdef int column, tower, row
        for lane in range(count):
            for column in range(width):
                tower = bags[lane].towers[column]
                for row in reversed(range(highest_bit(tower))):
                    cell, tower = 2 * (column * self.rows + row) + (tower & 1), tower >> 1
                    words[cell * WORDS + lane // 64] |= (<uint64_t>1) << lane % 64

    cdef void repeat(self, const Bag* bag, int width, int first) noexcept nogil:
        """Put one bag in all lanes, from column `first`."""
        cdef Signal* cells = self.cells + 2 * first * self.rows
        cdef int column, tower, row
        memset(cells, 0, 2 * width * self.rows * sizeof(Signal))
        for column in range(width):
            tower = bag.towers[column]
            for row in reversed(range(highest_bit(tower))):
                memset(cells + 2 * (column * self.rows + row) + (tower & 1), 0xFF, sizeof(Signal))
                tower >>= 1

    cdef uint64_t add_row(self, Block block, size_t index, size_t first, size_t count,
                          uint64_t* sums) noexcept nogil:
        """Add the lanes' orders to `sums`, and return how many of their layouts have any."""
        cdef const Bag* left = block.left.bags + index
        cdef const Bag* right = block.right.bags + first
        cdef const uint64_t* orders = block.row(index + 1, 0) + 1 + first
        cdef size_t lane, digit, digits = block.digits, stride = block.right.count + 1
        cdef uint64_t any_order, reached = 0
        cdef uint32_t factor, layouts = self.stages[STAGES - 1].size
        cdef uint64_t* total
        for lane in range(count):
            factor = (layouts - self.with_line[lane]) * left.weight * right[lane].weight
            any_order = 0
            total = sums + LIMBS * (left.open_columns + right[lane].open_columns)
            for digit in range(digits):
                any_order |= orders[digit * stride + lane]
                add_multiple(total + digit * LIMBS * BY_OPEN_COLUMNS,
                             orders + digit * stride + lane, 1, factor)
            reached += factor * (any_order != 0)
        return reached
