# Weighs the orders of bags by their layouts, which gates.h counts.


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
                self.kernels.set_inputs(slot.signals + copy * self.copy_words,
                                        slot.inputs[tower >> copy], stretch)
        for column in range(self.widths[1]):
            given = <uint64_t*>block.right.lanes.data + (
                first // VECTORS * self.widths[1] + column) * self.slot_words
            self.kernels.copy_inputs(self.slots[1][column].signals, given,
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
                self.kernels.set_inputs(signal, 1, stretch)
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
