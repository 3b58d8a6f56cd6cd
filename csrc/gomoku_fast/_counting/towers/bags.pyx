# cython: infer_types=True
"""The native half of the count over bags of towers. docs/counting.md has the method.

A tower is the stones added to one column, written as a number: a 1, and then a bit for the colour
of each stone, from the bottom up. Colour 0 moves first. A bag is a tower for each column, in no
order among columns of equal room. Bags of one *kind* have the same number of stones of each colour.

Half of the columns list their bags, kind by kind. A block counts the orders in which the whole bags
of two kinds can be built, and the counter weighs those by the layouts that have no line.
"""
cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from gomoku_fast._runtime.control cimport (
    Arena, Buffer, Control, Watch, interrupted, new_watch, poll,
)
from gomoku_fast._runtime.key_table cimport KeyTable, number_key
from gomoku_fast._runtime.limbs cimport add_multiple, as_integer
from gomoku_fast._runtime.native cimport bit_count, highest_bit, lowest_bit, prefetch


cdef extern from "gomoku_fast/_counting/towers/gates.h" nogil:
    enum:
        TILE, BATCH, DIGIT_BITS, HALF_BITS, VECTORS

    ctypedef struct Gates:
        void* signals
        void* windows
        void* batches
        void* counts
        const uint32_t* pair_gates
        const uint32_t* tile_gates
        const uint32_t* layout_gates
        size_t inputs, pairs, tiles, layout_batches, shared, terms, factors
        uint32_t live

    ctypedef struct Stretch:
        size_t lane_vector, bag_vector, vectors
        const uint64_t* weights
        uint64_t** digits
        uint64_t left_weight

    ctypedef struct Kernels:
        size_t words
        uint64_t add_rows(uint64_t*, uint64_t**, size_t, uint64_t*, size_t) noexcept nogil
        void enter_left(void*, uint64_t, const Stretch*) noexcept nogil
        void enter_right(void*, const void*, size_t, const Stretch*) noexcept nogil
        int clear_reached(void*, const uint64_t*, const Stretch*) noexcept nogil
        void run_circuit(const Gates*) noexcept nogil
        uint64_t weigh(const Gates*, const Stretch*, uint64_t*) noexcept nogil

    const Kernels* KERNELS[3]
    uint64_t bits_of(const Stretch* stretch)


cdef enum:
    WIDTH = 4  # the most towers in half a bag
    TOWER_BITS = 16
    TOWER_MASK = (1 << TOWER_BITS) - 1
    STONES = WIDTH * TOWER_BITS  # more than half a bag has
    KINDS = STONES * STONES
    GROUPS = WIDTH + 2  # of a kind: by their top stones, and those without a weight
    LINE = 8  # words in a cache line, and in the widest signal
    DIGITS = 7  # and one to spare: the orders of 120 stones in 8 columns are below 2 ** 360
    ROWS_IN_A_PAGE = 3  # of the longest
    STRIP = 128  # right bags: so few have much the same top stones, and leave many terms false
    LIMBS = 3  # of a sum of halves of digits
    POLL_STEPS = 1 << 18

MOST_COLUMNS, MOST_ROWS = 2 * WIDTH, TOWER_BITS - 1
WINDOWS_IN_A_TILE, LAYOUTS_IN_A_BATCH = TILE, BATCH
PATHS = ["portable", "avx2", "avx512"]
SIGNAL_BYTES = {name: 8 * KERNELS[path].words for path, name in enumerate(PATHS)}


@cython.final
cdef class Kind:
    """The bags of one kind in one half of the columns. Those with a weight come first.

    A weight is the ways to give a bag's towers to the columns that they are credited to. In its
    upper 32 bits, it is multiplied by the open columns.
    """

    cdef Buffer memory
    cdef Buffer lanes  # in the right half: the circuit's inputs, for each run of lanes
    cdef uint64_t* weights
    cdef uint64_t* keys  # the towers, the first in the lowest bits
    cdef uint32_t* sources[2]  # by colour, bag and tower: 1 + the bag without that top stone, or 0
    cdef size_t count, credited, stride  # the stride is whole lines, and more than the count

    def __cinit__(self, Control control, size_t credited, size_t count):
        self.credited, self.count, self.stride = credited, count, count // LINE * LINE + LINE
        self.memory = Buffer(control, self.stride * (8 + 8 + 2 * 4 * WIDTH))
        self.weights = <uint64_t*>self.memory.data
        self.keys = self.weights + self.stride
        self.sources[0] = <uint32_t*>(self.keys + self.stride)
        self.sources[1] = self.sources[0] + WIDTH * self.stride


cdef struct Rooms:  # of the columns of a half
    int width
    int room[WIDTH]


def kinds_of(Control control not None, list columns not None, list rooms not None):
    """The kinds by their stones of each colour. A column is given as a list of its towers, each
    with whether it is credited; with a tower it must hold all that are shorter at the top.
    Columns of equal room must stand together."""
    if not (0 < len(columns) == len(rooms) <= WIDTH and max(rooms) <= MOST_ROWS):
        raise ValueError("the towers do not fit half a bag")
    cdef KeyTable bags = KeyTable(control, 1)  # at first to a weight
    cdef uint64_t no_tower = 0
    cdef Rooms half
    bags.value_for(&no_tower)[0], half.width = 1, 0
    for column, room in zip(columns, rooms):
        half.room[half.width] = room
        half.width += 1
        bags = with_column(bags, column, &half)
    kinds = place_bags(bags)
    for kind in kinds.values():
        link_bags(kind, bags, &half)
    return kinds


cdef inline uint64_t tower_in(uint64_t key, int column) noexcept nogil:
    """One tower of a bag."""
    return key >> column * TOWER_BITS & TOWER_MASK


cdef inline uint64_t rank(uint64_t tower) noexcept nogil:
    """Towers go by their top stone first, so that bags in neighbouring lanes are alike in those."""
    return tower | (tower & 1) << TOWER_BITS


cdef inline uint64_t in_order(uint64_t key, int column, int step, const Rooms* half) noexcept nogil:
    """Move one tower by steps, past those of equal room, until the higher ranks come first."""
    cdef uint64_t change
    cdef int first = min(column, column + step)
    while (0 <= first < half.width - 1 and half.room[first] == half.room[first + 1]
           and rank(tower_in(key, first)) < rank(tower_in(key, first + 1))):
        change = tower_in(key, first) ^ tower_in(key, first + 1)
        key ^= (change << TOWER_BITS | change) << first * TOWER_BITS
        first += step
    return key


cdef KeyTable with_column(KeyTable bags, list column, const Rooms* half):
    """The bags that the last column of the half makes with those before."""
    cdef KeyTable wider = KeyTable(bags.control, 1, 1, bags.table.size)
    cdef uint64_t key, tower, is_credited
    cdef int last = half.width - 1
    for tower, is_credited in column:
        with nogil:
            poll(bags.control)
            for number in range(bags.table.size):
                key = in_order(bags.table.keys[number] | tower << last * TOWER_BITS, last, -1, half)
                wider.value_for(&key)[0] += is_credited * bags.value_at(number)[0]
    return wider


cdef inline size_t group_of(KeyTable bags, size_t number) noexcept nogil:
    """The number of a bag's group, among those of all kinds."""
    cdef uint64_t key = bags.table.keys[number]
    cdef int stones = 0, second = 0, tops = 0
    while key:
        stones += highest_bit(key & TOWER_MASK)
        second += bit_count(key & TOWER_MASK) - 1
        tops += key & 1
        key >>= TOWER_BITS
    return GROUPS * ((stones - second) * STONES + second) + (
        tops if bags.value_at(number)[0] else GROUPS - 1)


cdef dict place_bags(KeyTable bags):
    """Sort the bags into their kinds. A value becomes 1 + the bag's place there."""
    cdef uint32_t[GROUPS * KINDS] filled
    cdef void* by_number[KINDS]
    cdef size_t number, group, count
    memset(filled, 0, sizeof(filled))
    with nogil:
        for number in range(bags.table.size):
            filled[group_of(bags, number)] += 1
    kinds = {}
    for number in range(<size_t>KINDS):
        count = 0
        for group in range(GROUPS * number, GROUPS * (number + 1)):
            filled[group], count = count, count + filled[group]
        if count:
            kinds[divmod(number, STONES)] = kind = Kind(bags.control, filled[group], count)
            by_number[number] = <void*>kind
    with nogil:
        for number in range(bags.table.size):
            group = group_of(bags, number)
            (<Kind>by_number[group // GROUPS]).keys[filled[group]] = bags.table.keys[number]
            (<Kind>by_number[group // GROUPS]).weights[filled[group]] = bags.value_at(number)[0]
            filled[group] += 1
            bags.value_at(number)[0] = filled[group]
    return kinds


cdef int link_bags(Kind kind, KeyTable bags, const Rooms* half) except -1:
    """Give each bag its open columns, and the places of the bags with one stone fewer."""
    cdef uint64_t tower, rest, open_columns
    with nogil:
        poll(bags.control)
        for bag in range(kind.count):
            open_columns = 0
            for column in range(half.width):
                tower = tower_in(kind.keys[bag], column)
                open_columns += highest_bit(tower) < half.room[column]
                if tower > 1:
                    rest = kind.keys[bag] ^ (tower ^ tower >> 1) << column * TOWER_BITS
                    rest = in_order(in_order(rest, column, 1, half), column, -1, half)
                    kind.sources[tower & 1][WIDTH * bag + column] = <uint32_t>bags.value_at(
                        number_key(&bags.table, &rest, 1))[0]
            kind.weights[bag] |= kind.weights[bag] * open_columns << 32
    return 0


@cython.final
cdef class Pages:
    """The memory for a slice's rows. To use it again is much faster than to get it anew, so the
    `spare` buffers of earlier slices come first.

    The first word of a page links it to the next free page, or to the next of its block.
    """

    cdef Control control
    cdef list buffers, spare
    cdef uint64_t* free
    cdef size_t words, count

    def __cinit__(self, Control control, size_t longest_row, list spare not None):
        self.control, self.buffers, self.spare = control, [], spare
        self.words = LINE + ROWS_IN_A_PAGE * longest_row

    cdef int grow(self) except -1:
        """Cut one more buffer into pages."""
        cdef Buffer buffer
        try:
            buffer = self.spare.pop()
        except IndexError:
            buffer = Buffer(self.control, 8 * self.words * (1 + self.count // 8))
        for page in range(buffer.size // (8 * self.words)):
            start = <uint64_t*>buffer.data + page * self.words
            self.give_back(<uint64_t*>memset(start, 0, 8 * LINE))
            self.count += 1
        self.buffers += [buffer] if self.free else []
        return 0

    cdef uint64_t* take(self) except NULL nogil:
        """A free page."""
        while self.free == NULL:
            with gil:
                self.grow()
        taken, self.free = self.free, (<uint64_t**>self.free)[0]
        return taken

    cdef void give_back(self, uint64_t* page) noexcept nogil:
        """Make a page free."""
        (<uint64_t**>page)[0], self.free = self.free, page


@cython.final
@cython.no_gc
cdef class Block:
    """The whole bags that one kind of the left half makes with one kind of the right: a row for
    each left bag, and a place in it for each right bag. An entry is the number of orders in which
    two players who take turns can build those towers.

    Entries are written in digits, each with a row of its own, and a left bag has as many as it
    needs. A word can take the sum of a digit for each column. The word before a row is 0.
    """

    cdef Kind left, right
    cdef Pages pages
    cdef Buffer memory
    cdef uint64_t** rows  # by left bag and digit, or NULL
    cdef uint64_t* page  # the last that it took
    cdef size_t used  # words of that

    def __cinit__(self, Control control, Pages pages not None, Kind left not None,
                  Kind right not None):
        self.left, self.right, self.pages, self.used = left, right, pages, pages.words
        self.memory = Buffer(control, left.count * DIGITS * sizeof(uint64_t*))
        self.rows = <uint64_t**>self.memory.data

    def __dealloc__(self):
        while self.page != NULL:
            page, self.page = self.page, (<uint64_t**>self.page)[0]
            self.pages.give_back(page)

    cdef uint64_t* new_row(self, size_t bag, int digit) except NULL nogil:
        """Room for one digit of a left bag."""
        if self.used + self.right.stride > self.pages.words:
            page = self.pages.take()
            (<uint64_t**>page)[0], self.page, self.used = self.page, page, LINE
        self.rows[DIGITS * bag + digit] = self.page + self.used
        self.used += self.right.stride
        return self.rows[DIGITS * bag + digit]

    cdef int fill(self, size_t bag, int colour, Block left_source, Block right_source,
                  const Kernels* kernels) except -1 nogil:
        """The last stone is the top of a left tower, or of a right one."""
        cdef const uint32_t* places = self.left.sources[colour] + WIDTH * bag
        cdef uint64_t* rows[WIDTH]
        cdef uint64_t* lower = NULL
        cdef bint carries = False
        cdef int digit, column, count
        for digit in range(DIGITS - 1):
            count = 0
            for column in range(WIDTH):
                rows[count] = row_in(left_source, places[column], digit)
                count += rows[count] != NULL
            source = row_in(right_source, bag + 1, digit)
            if count == 0 and source == NULL and not carries:
                break
            row = self.new_row(bag, digit)
            gather(row, self.right, colour, source, rows, count)
            carries, lower = kernels.add_rows(row, rows, count, lower, self.right.stride) != 0, row
        return 0


cdef void gather(uint64_t* row, Kind right, int colour, const uint64_t* source, uint64_t** later,
                 int count) noexcept nogil:
    """Begin each entry with the orders that end on a right tower. Meanwhile, fetch the rows that
    will be added `later`, and what follows the `source`, which is mostly the next one."""
    cdef const uint32_t* places = right.sources[colour]
    cdef size_t size = right.stride, line
    cdef int place
    if source == NULL:
        memset(row, 0, 8 * size)
        return
    source -= 1
    for line in range(size // LINE):
        prefetch(source + size + LINE * line)
        for other in range(count):
            prefetch(later[other] + LINE * line)
        for place in range(LINE):
            row[place] = (source[places[0]] + source[places[1]]
                          + source[places[2]] + source[places[3]])
            places += WIDTH
        row += LINE


cdef inline uint64_t* row_in(Block block, size_t place, int digit) noexcept nogil:
    """One digit for the left bag before `place`, or NULL if there is none."""
    return NULL if block is None or place == 0 else block.rows[DIGITS * (place - 1) + digit]


cdef struct Slot:  # a tower of the bag, to the circuit
    int number
    uint64_t* signals
    const uint64_t* inputs  # for each tower, a bit for each of those signals


@cython.final
cdef class LayoutCounter:
    """Makes the blocks of a slice, and weighs them by a circuit. `left` and `right` say which of
    the circuit's slots the towers of each half fill, and `kinds` are those of the right half.

    Rows wait in the circuit's lanes until all are taken, so that short ones waste none.
    """

    cdef Control control
    cdef Arena memory
    cdef Pages pages
    cdef object circuit
    cdef list waiting  # blocks
    cdef Block left_source, right_source  # of the block that is being made
    cdef int colour  # of its last stone
    cdef uint64_t* gathered  # the orders of a strip's sources
    cdef Watch watch
    cdef Gates gates
    cdef const Kernels* kernels
    cdef Slot slots[2][WIDTH]  # the left, and the right
    cdef int widths[2]
    cdef Stretch stretches[VECTORS]
    cdef size_t stretch_count, vectors  # that wait
    cdef size_t words, copies, copy_words, slot_words, steps
    cdef uint64_t reached
    cdef uint64_t sums[2 * DIGITS][2][LIMBS]  # by half digit: the sequences, and the moves

    def __cinit__(self, Control control not None, circuit, left, right, kinds, spare):
        cdef const uint64_t[::1] inputs
        cdef Kind kind
        self.control, self.circuit, self.memory, self.waiting = control, circuit, Arena(control), []
        self.watch = new_watch(control, POLL_STEPS)
        self.kernels = KERNELS[<int>PATHS.index(circuit.path)]
        self.words, self.copies = self.kernels.words, circuit.copies
        self.copy_words = circuit.inputs_of_a_copy * self.words
        self.slot_words = self.copies * self.copy_words
        self.wire(circuit.pair_gates, circuit.tile_gates, circuit.layout_gates)
        signals = <uint64_t*>self.gates.signals
        memset(signals + self.words, 0xFF, 8 * self.words)
        for half, slots in enumerate([left, right]):
            self.widths[half] = len(slots)
            for column, slot in enumerate(slots):
                inputs = circuit.inputs[slot]
                self.slots[half][column] = Slot(
                    slot, signals + 2 * self.words + <size_t>slot * self.slot_words, &inputs[0])
        self.gathered = <uint64_t*>self.memory.array(STRIP, 8)
        self.pages = Pages(control, max([kind.stride for kind in kinds]), spare)
        for kind in kinds:
            self.spread(kind)

    cdef int wire(self, const uint32_t[::1] pairs, const uint32_t[::1] tiles,
                  const uint32_t[::1] layouts) except -1:
        """Give the gates room for their results."""
        circuit, gates = self.circuit, &self.gates
        gates.pair_gates, gates.tile_gates, gates.layout_gates = &pairs[0], &tiles[0], &layouts[0]
        gates.inputs, gates.pairs, gates.tiles = circuit.first_pair, len(pairs) // 4, circuit.tiles
        gates.shared, gates.terms, gates.factors = circuit.shared, circuit.terms, circuit.factors
        gates.layout_batches = len(layouts) // (BATCH * gates.terms * gates.factors)
        gates.signals = self.memory.array(gates.inputs + gates.pairs, 8 * self.words)
        gates.windows = self.memory.array(1 + TILE * gates.tiles, 8 * self.words)
        gates.batches = self.memory.array(gates.layout_batches, 8 * self.words)
        gates.counts = self.memory.array(VECTORS, 8 * self.words)
        self.steps = len(pairs) + len(tiles) + len(layouts)
        return 0

    cdef int spread(self, Kind right) except -1:
        """Give each bag of a right kind a lane of its own, in as many signals as that takes."""
        cdef size_t lanes = VECTORS * self.words, run_words = self.widths[1] * self.slot_words
        cdef uint64_t inputs, bit
        right.lanes = Buffer(self.control, 8 * run_words * ((right.credited + lanes - 1) // lanes))
        with nogil:
            poll(self.control)
            for bag in range(right.credited):
                words = <uint64_t*>right.lanes.data + bag // lanes * run_words + bag % self.words
                bit = (<uint64_t>1) << bag % lanes // self.words
                for column in range(self.widths[1]):
                    for copy in range(self.copies):
                        tower = tower_in(right.keys[bag], column) >> copy
                        inputs = self.slots[1][column].inputs[tower]
                        while inputs:
                            words[lowest_bit(inputs) * self.words] |= bit
                            inputs &= inputs - 1
                        words += self.copy_words
        return 0

    def block(self, Kind left not None, Kind right not None, bint colour, Block left_source,
              Block right_source):
        """Make and weigh a block, from those in which the left half, or the right, lacks the last
        stone, which has this `colour`. If both are None, no stone has been added."""
        cdef Block block = Block(self.control, self.pages, left, right)
        cdef size_t vectors = (right.credited + self.words - 1) // self.words
        cdef size_t bag, strip, width = STRIP // self.words
        self.waiting.append(block)
        self.colour, self.left_source, self.right_source = colour, left_source, right_source
        with nogil:
            if left_source is None and right_source is None:
                (<uint64_t*>memset(block.new_row(0, 0), 0, 8 * right.stride))[0] = 1
            for bag in range(left.count):
                block.fill(bag, colour, left_source, right_source, self.kernels)
                self.count_work(right.count)
                if self.copies == 1:
                    self.enter_row(block, bag, 0, vectors)
            for strip in range((vectors + width - 1) // width if self.copies > 1 else 0):
                for bag in range(left.credited):
                    self.enter_row(block, bag, strip * width, min(vectors, (strip + 1) * width))
        self.left_source = self.right_source = None
        return block

    cdef inline int count_work(self, size_t steps) except -1 nogil:
        """Now and then, see whether the count must stop."""
        return poll(self.control) if interrupted(&self.watch, steps) else 0

    cdef int enter_row(self, Block block, size_t bag, size_t first, size_t end) except -1 nogil:
        """Give lanes to some vectors of a row, if it is credited and has any orders."""
        while first < end and bag < block.left.credited and block.rows[DIGITS * bag]:
            stretch = self.enter(block, bag, first, end)
            if self.copies > 1:
                self.mark_tops(stretch, block, bag)
            first += stretch.vectors
            if self.vectors == VECTORS:
                self.weigh()
                self.count_work(self.steps)
        return 0

    def take_figures(self):
        """Of the layouts that counted since the last call: those that can be reached, the sequences
        of moves that do so, and the moves that can follow those."""
        if self.vectors:
            self.weigh()
        figures, self.reached, self.waiting = [self.reached, 0, 0], 0, []
        for half in range(2 * DIGITS):
            for figure in range(2):
                limbs = self.sums[half][figure]
                if limbs[0] | limbs[1] | limbs[2]:
                    shift = half // 2 * DIGIT_BITS + half % 2 * HALF_BITS
                    figures[1 + figure] += as_integer(limbs, LIMBS) << shift
        memset(self.sums, 0, sizeof(self.sums))
        return figures

    def spare(self):
        """The buffers of its rows, for another counter once this one and its blocks are gone."""
        return self.pages.buffers

    cdef const Stretch* enter(self, Block block, size_t bag, size_t first,
                              size_t end) noexcept nogil:
        """Put as many vectors of a row in the free lanes as lie together, from the `first`."""
        cdef Stretch* stretch = self.stretches + self.stretch_count
        stretch[0] = Stretch(
            self.vectors, first, min(end - first, VECTORS - max(self.vectors, first % VECTORS)),
            block.right.weights, block.rows + DIGITS * bag, block.left.weights[bag])
        self.stretch_count, self.vectors = self.stretch_count + 1, self.vectors + stretch.vectors
        for column in range(self.widths[0]):
            slot, tower = self.slots[0][column], tower_in(block.left.keys[bag], column)
            for copy in range(self.copies):
                self.kernels.enter_left(slot.signals + copy * self.copy_words,
                                        slot.inputs[tower >> copy], stretch)
        for column in range(self.widths[1]):
            given = <uint64_t*>block.right.lanes.data + (
                first // VECTORS * self.widths[1] + column) * self.slot_words
            self.kernels.enter_right(self.slots[1][column].signals, given,
                                     self.slot_words // self.words, stretch)
        return stretch

    cdef void mark_tops(self, const Stretch* stretch, Block block, size_t bag) noexcept nogil:
        """The last input of a slot: the lanes in which its top stone cannot have been the last."""
        cdef size_t first = stretch.bag_vector * self.words, place, lane
        cdef int half, column, digit
        for half in range(2):
            for column in range(self.widths[half]):
                slot = self.slots[half][column]
                signal = slot.signals + self.slot_words - self.words
                self.kernels.enter_left(signal, 1, stretch)
                place = bag + 1 if half else block.left.sources[self.colour][WIDTH * bag + column]
                places = block.right.sources[self.colour] + WIDTH * first + column
                for digit in range(DIGITS):
                    row = (row_in(self.right_source, place, digit) if half
                           else row_in(self.left_source, place, digit))
                    if row == NULL:
                        break
                    for lane in range(stretch.vectors * self.words if half else 0):
                        self.gathered[lane] = (row - 1)[places[WIDTH * lane]]
                    row = self.gathered if half else row + first
                    if self.kernels.clear_reached(signal, row, stretch):
                        self.gates.live |= 1 << slot.number

    cdef void weigh(self) noexcept nogil:
        """Run the circuit, and add the stretches that wait to the figures."""
        cdef uint64_t found[2 * DIGITS][2]
        cdef uint32_t weight, open_weight
        self.gates.live |= self.copies == 1
        self.kernels.run_circuit(&self.gates)
        for stretch in self.stretches[:self.stretch_count]:
            weight, open_weight = <uint32_t>stretch.left_weight, stretch.left_weight >> 32
            self.reached += weight * self.kernels.weigh(&self.gates, &stretch, found[0])
            half = 0
            while stretch.digits[half // 2]:
                add_multiple(self.sums[half][0], &found[half][0], 1, weight)
                add_multiple(self.sums[half][1], &found[half][0], 1, open_weight)
                add_multiple(self.sums[half][1], &found[half][1], 1, weight)
                half += 1
        self.stretch_count = self.vectors = self.gates.live = 0
