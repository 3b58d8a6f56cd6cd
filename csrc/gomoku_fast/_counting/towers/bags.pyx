# cython: infer_types=True
"""The native half of the count over bags of towers. docs/counting.md has the method.

A tower is the stones of one column, written as a number: a 1, and then a bit for the colour of
each stone, from the bottom up. Colour 0 moves first. A bag is some towers, in no order. Bags of one
*kind* have the same number of stones of each colour.

Half of the columns list their bags, kind by kind. A block counts the orders in which the whole bags
of two kinds can be built, and the counter weighs those by the layouts that have no line.
"""
cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from gomoku_fast._runtime.control cimport (
    Arena, Buffer, Control, Watch, interrupted, new_watch, poll,
)
from gomoku_fast._runtime.key_table cimport KeyTable, number_key
from gomoku_fast._runtime.limbs cimport add_multiple, as_integer
from gomoku_fast._runtime.native cimport bit_count, highest_bit


cdef extern from "gomoku_fast/_counting/towers/gates.h" nogil:
    enum:
        WORDS, LANES, STAGES

    ctypedef struct Signal:
        pass

    ctypedef struct Gates:
        const uint32_t* inputs
        Signal* results
        size_t size
        size_t terms
        size_t factors

    void run_circuit(const Signal* given, const Gates* stages, uint16_t* counts)


cdef enum:
    WIDTH = 4  # the most towers in half a bag
    TOWER_BITS = 16
    TOWER_MASK = (1 << TOWER_BITS) - 1
    STONES = WIDTH * TOWER_BITS  # more than half a bag has
    KINDS = STONES * STONES
    DIGIT_BITS = 60  # a word can take the sum of a digit for each column
    POLL_ENTRIES = 1 << 16
    POLL_STEPS = 1 << 18
    LIMBS = 3  # of a sum of digits
    BY_OPEN_COLUMNS = 2 * WIDTH + 1

MOST_COLUMNS, MOST_ROWS, SIGNAL_BYTES = 2 * WIDTH, TOWER_BITS - 1, sizeof(Signal)
cdef uint64_t DIGIT_MASK = ((<uint64_t>1) << DIGIT_BITS) - 1


cdef struct Bag:
    uint16_t towers[WIDTH]
    uint32_t sources[2][WIDTH]  # for each colour and tower: the place without its top stone, or 0
    uint32_t weight  # the ways to give its towers to the columns that they are credited to
    uint32_t open_columns


@cython.final
cdef class Kind:
    """The bags of one kind in one half of the columns."""

    cdef Buffer memory  # shared by all kinds of a half
    cdef Bag* bags  # those with a weight come first; the first has place 1
    cdef size_t count
    cdef size_t credited  # the bags with a weight
    cdef int width

    def __cinit__(self, Buffer memory, int width, size_t first, size_t uncredited, size_t end):
        self.memory, self.bags, self.width = memory, <Bag*>memory.data + first, width
        self.credited, self.count = uncredited - first, end - first


def kinds_of(Control control not None, list columns not None, int rows):
    """The kinds by their stones of each colour. A column is given as a list of its towers, each
    with whether it is credited; with a tower it must hold all that are shorter at the top."""
    if not (0 < len(columns) <= WIDTH and rows <= MOST_ROWS):
        raise ValueError("the towers do not fit half a bag")
    cdef KeyTable bags = KeyTable(control, 1)  # from towers in order of size, at first to a weight
    cdef uint64_t no_tower = 0
    bags.value_for(&no_tower)[0] = 1
    for column in columns:
        bags = with_column(bags, column)
    cdef Buffer memory = Buffer(control, bags.table.size * sizeof(Bag))
    kinds = place_bags(bags, memory, len(columns))
    with nogil:
        link_bags(bags, <Bag*>memory.data, rows)
    return kinds


cdef inline uint64_t with_tower(uint64_t key, uint64_t tower) noexcept nogil:
    """The key of a bag with one more tower. The largest is in the lowest bits."""
    cdef int shift = 0
    while key >> shift & TOWER_MASK > tower:
        shift += TOWER_BITS
    cdef uint64_t larger = key & (((<uint64_t>1) << shift) - 1)
    return larger | tower << shift | (key ^ larger) << TOWER_BITS


cdef KeyTable with_column(KeyTable bags, list column):
    """The bags that one more column makes."""
    cdef KeyTable wider = KeyTable(bags.control, 1, 1, bags.table.size)
    cdef uint64_t key, tower, is_credited
    for tower, is_credited in column:
        with nogil:
            poll(bags.control)
            for number in range(bags.table.size):
                key = with_tower(bags.table.keys[number], tower)
                wider.value_for(&key)[0] += is_credited * bags.value_at(number)[0]
    return wider


cdef inline size_t group_of(KeyTable bags, size_t number) noexcept nogil:
    """Twice the number of a bag's kind, plus 1 if it has no weight."""
    cdef uint64_t key = bags.table.keys[number]
    cdef int stones = 0, second = 0
    while key:
        stones += highest_bit(key & TOWER_MASK)
        second += bit_count(key & TOWER_MASK) - 1
        key >>= TOWER_BITS
    return 2 * ((stones - second) * STONES + second) + (bags.value_at(number)[0] == 0)


cdef dict place_bags(KeyTable bags, Buffer memory, int width):
    """Sort the bags into `memory`. A value becomes the bag's index there, above its place."""
    cdef uint32_t[2 * KINDS + 1] starts
    cdef uint32_t[2 * KINDS] filled
    cdef size_t number, group, index
    memset(filled, 0, sizeof(filled))
    with nogil:
        for number in range(bags.table.size):
            filled[group_of(bags, number)] += 1
        starts[0] = 0
        for group in range(<size_t>2 * KINDS):
            starts[group + 1] = starts[group] + filled[group]
            filled[group] = starts[group]
        for number in range(bags.table.size):
            group = group_of(bags, number)
            index = filled[group]
            filled[group] += 1
            (<Bag*>memory.data)[index].weight = bags.value_at(number)[0]
            bags.value_at(number)[0] = <uint64_t>index << 32 | index - starts[group // 2 * 2] + 1
    kinds = {}
    for number in range(<size_t>KINDS):
        if starts[2 * number] < starts[2 * number + 2]:
            kinds[divmod(number, STONES)] = Kind(memory, width, starts[2 * number],
                                                 starts[2 * number + 1], starts[2 * number + 2])
    return kinds


cdef int link_bags(KeyTable bags, Bag* placed, int rows) except -1 nogil:
    """Give each bag its towers, and the places of the bags with one stone fewer."""
    cdef uint64_t key, tower, rest, lower
    for number in range(bags.table.size):
        if number & TOWER_MASK == 0:
            poll(bags.control)
        key, bag = bags.table.keys[number], placed + (bags.value_at(number)[0] >> 32)
        for column in range(highest_bit(key) // TOWER_BITS + 1):
            bag.towers[column] = tower = key >> column * TOWER_BITS & TOWER_MASK
            bag.open_columns += highest_bit(tower) < rows
            if tower > 1:
                lower = ((<uint64_t>1) << column * TOWER_BITS) - 1
                rest = with_tower(key & lower | key >> TOWER_BITS & ~lower, tower >> 1)
                bag.sources[tower & 1][column] = <uint32_t>bags.value_at(
                    number_key(&bags.table, &rest, 1))[0]
    return 0


@cython.final
cdef class Block:
    """The whole bags that one kind of the left half makes with one kind of the right: a row for
    each left bag, and a place in it for each right bag. An entry is the number of orders in which
    two players who take turns can build those towers.

    It is made from the blocks in which the left half, or the right, lacks the last stone, which has
    this `colour`. If both are None, this is the empty board.
    """

    cdef Kind left
    cdef Kind right
    cdef Buffer memory
    cdef int digits  # of an entry; each has a row of its own
    cdef uint64_t top  # all highest digits, or-ed together

    def __cinit__(self, Control control not None, Kind left not None, Kind right not None,
                  int colour, Block left_source, Block right_source):
        cdef Watch watch = new_watch(control, POLL_ENTRIES)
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
        """One digit of the entries for a left bag. Entry 0 is 0."""
        return <uint64_t*>self.memory.data + ((place - 1) * self.digits + digit) * (
            self.right.count + 1)

    cdef void fill_row(self, size_t place, int colour, Block left_source,
                       Block right_source) noexcept nogil:
        """The last stone is the top of a left tower, or of a right one."""
        cdef const uint32_t* sources = self.left.bags[place - 1].sources[colour]
        cdef size_t count = self.right.count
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
    for index in range(count):
        places = bags[index].sources[colour]
        row[index + 1] = (source[places[0]] + source[places[1]]
                          + source[places[2]] + source[places[3]])


cdef inline void add_row(uint64_t* row, const uint64_t* source, size_t count) noexcept nogil:
    """Add the orders that end on one left tower."""
    for place in range(1, count + 1):
        row[place] += source[place]


cdef inline void carry(uint64_t* row, uint64_t* lower, size_t count) noexcept nogil:
    """Take over what does not fit in the digit below."""
    for place in range(1, count + 1):
        row[place] += lower[place] >> DIGIT_BITS
        lower[place] &= DIGIT_MASK


cdef inline uint64_t any_bits(const uint64_t* row, size_t count) noexcept nogil:
    """The entries of a row, or-ed together."""
    cdef uint64_t bits = 0
    for place in range(1, count + 1):
        bits |= row[place]
    return bits


@cython.final
cdef class LayoutCounter:
    """Runs a circuit, whose first inputs say which cells hold a stone of each colour."""

    cdef Control control
    cdef Arena memory
    cdef object inputs
    cdef Signal* cells  # by column, row and colour
    cdef Gates stages[STAGES]
    cdef int rows
    cdef size_t steps
    cdef uint16_t with_line[LANES]

    def __cinit__(self, Control control not None, circuit):
        cdef const uint32_t[::1] inputs
        self.control, self.rows, self.inputs = control, circuit.rows, circuit.stages
        self.memory = Arena(control)
        self.cells = <Signal*>self.memory.array(2 * circuit.rows * circuit.cols, sizeof(Signal))
        for index in range(STAGES):
            size, terms, factors, inputs = circuit.stages[index]
            self.stages[index] = Gates(NULL, <Signal*>self.memory.array(size, sizeof(Signal)),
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
