# The first half of planning: find the states, forwards from the one with no forced cell.
#
# The frontier is the cells that have both an earlier and a later line. A state has two bits for
# each: the lower says that the cell is forced to the mover, and the upper that it is forced to the
# opponent. A cell that leaves the frontier hands its two bits on to one that enters it.
#
# The states between two lines are a layer, with links to the next. Every state has a link for
# leaving the line out. Its flags say whether further links follow, for taking the line in the
# mover's colour and in the opponent's.

cdef enum:
    TAKES = 2  # the flag for the mover's link, and shifted left the one for the opponent's
    STATES_FOR_A_THREAD = 1 << 14  # fewer are not worth starting one
    LARGEST_BLOCK = 1 << 17
    SMALLEST_BLOCK = 1 << 8
    BUDGET_FOR_A_STATE = 1 << 11  # bytes; this keeps the batches to a few percent of the budget


cdef struct Step:  # what one line does to a state; a mask has the mover's bits, unless noted
    uint64_t* before  # the line's cells in the frontier before the step
    uint64_t* after  # and in the frontier after it
    uint64_t* kept  # both bits of the cells that are in both frontiers
    uint64_t* fatal[2]  # for each colour, the later lines that this one may help to fill
    int fatal_count[2]
    int* mirror  # for each bit, its place in the mirror image; NULL if the step has no mirror
    int fresh  # the line's cells that no earlier line has
    int colours  # bit 0 if it is a line of the mover, and bit 1 if of the opponent
    int words  # in a state, and in a mask
    bint may_swap  # both colours have the same lines


@cython.final
@cython.internal
cdef class Steps:
    """The steps of `order`, one at a time. `mirrors` maps a place to a symmetry after it."""

    cdef Step step  # the current one
    cdef Arena memory  # of `step`
    cdef int* mirror  # room for that of `step`
    cdef list order
    cdef dict lines
    cdef dict mirrors
    cdef dict last  # for each cell, the place in `order` of its last line
    cdef dict completed  # for a place, the lines whose cells are all in the frontier from there on
    cdef dict inner  # the later lines that lie wholly in the frontier, each with its colours
    cdef dict bits  # for each cell of the frontier, its lower bit
    cdef list free_bits

    def __cinit__(self, Control control not None, dict lines not None, list order not None,
                  dict mirrors not None):
        self.memory, self.lines, self.order, self.mirrors = Arena(control), lines, order, mirrors
        self.last, self.completed, self.inner, self.bits = {}, {}, {}, {}
        cdef dict first = {}
        cdef int latest, colour
        for place, line in enumerate(order):
            latest = 0
            for cell in <tuple>line:
                latest = max(latest, <int>first.setdefault(cell, place))
                self.last[cell] = place
            self.completed.setdefault(latest, []).append(line)
        changes = [0] * len(order)  # of the frontier's size
        for cell, place in first.items():
            changes[place] += 1
            changes[self.last[cell]] -= 1
        cdef int widest = max(accumulate(changes), default=0)
        self.free_bits = list(range(2 * widest - 2, -1, -2))
        cdef int words = max(1, (widest + 31) // 32)
        self.step.words, self.step.may_swap = words, set(lines.values()) == {3}
        self.step.before = <uint64_t*>self.memory.array(words, 8)
        self.step.after = <uint64_t*>self.memory.array(words, 8)
        self.step.kept = <uint64_t*>self.memory.array(words, 8)
        for colour in range(2):
            self.step.fatal[colour] = <uint64_t*>self.memory.array(len(order), 8 * words)
        self.mirror = <int*>self.memory.array(2 * widest, sizeof(int))

    cdef void advance(self, int place):
        """Make `step` that of the next line, which has this place in the order."""
        cdef Step* step = &self.step
        cdef list later = self.inner_lines(place)
        cdef int colour, words = step.words
        step.colours, step.mirror = self.lines[self.order[place]], NULL
        self.move_frontier(place)
        for colour in range(2):
            step.fatal_count[colour] = 0
            for line in later:
                if <int>self.inner[line] >> colour & 1:
                    self.mark(step.fatal[colour] + words * step.fatal_count[colour], line, colour)
                    step.fatal_count[colour] += 1
        if place in self.mirrors:
            step.mirror = self.mirror
            for cell, bit in self.bits.items():
                step.mirror[<int>bit] = self.bits[self.mirrors[place][cell]]
                step.mirror[<int>bit + 1] = step.mirror[<int>bit] + 1

    cdef void move_frontier(self, int place):
        """Let the line's cells leave or enter the frontier, and fill in the masks of that."""
        cdef Step* step = &self.step
        cdef tuple line = self.order[place]
        cdef list fresh = [cell for cell in line if cell not in self.bits]
        self.mark(step.before, line, 0)
        for cell in line:
            if cell in self.bits and <int>self.last[cell] == place:
                self.free_bits.append(self.bits.pop(cell))
        self.mark(step.kept, line, 0)
        for word in range(step.words):
            step.kept[word] = ~(3 * (step.before[word] ^ step.kept[word]))
        for cell in fresh:
            if <int>self.last[cell] > place:
                self.bits[cell] = self.free_bits.pop()
        self.mark(step.after, line, 0)
        step.fresh = len(fresh)

    cdef list inner_lines(self, int place):
        """The later lines that meet this one, and lie wholly in the frontier after it."""
        for line in self.completed.get(place, ()):
            self.inner[line] = self.lines[line]
        del self.inner[self.order[place]]
        cdef set cells = set(self.order[place])
        return [line for line in self.inner if not cells.isdisjoint(line)]

    cdef void mark(self, uint64_t* mask, tuple cells, int colour):
        """Make a mask of one colour's bits of those `cells` that are in the frontier."""
        cdef int bit
        memset(mask, 0, 8 * self.step.words)
        for cell in cells:
            bit = self.bits.get(cell, -1)
            if bit >= 0:
                mask[bit >> 6] |= (<uint64_t>1) << ((bit & 63) + colour)


cdef inline uint64_t swapped(uint64_t word) noexcept nogil:
    """A word of a state, with the colours exchanged."""
    return (word & 0x5555555555555555ULL) << 1 | (word >> 1) & 0x5555555555555555ULL


cdef inline uint32_t order_colours(const Step* step, uint64_t* state) noexcept nogil:
    """Replace a state by its colour swap if that is less, and return whether it was."""
    cdef int word, top = step.words - 1
    while top > 0 and state[top] == 0:
        top -= 1
    cdef bint swap = step.may_swap & (swapped(state[top]) < state[top])
    for word in range(top + 1):
        state[word] ^= (state[word] ^ swapped(state[word])) & (0 - <uint64_t>swap)
    return swap


cdef uint32_t order_mirror(const Step* step, uint64_t* state, uint32_t swap) noexcept nogil:
    """Replace a state by its mirror image if that is less. The words behind it are scratch."""
    cdef uint64_t* image = state + step.words
    cdef uint64_t rest
    cdef int word, bit
    for word in range(step.words):
        image[word] = 0
    for word in range(step.words):
        rest = state[word]
        while rest:
            bit = step.mirror[64 * word + lowest_bit(rest)]
            image[bit >> 6] |= (<uint64_t>1) << (bit & 63)
            rest &= rest - 1
    cdef uint32_t image_swap = swap ^ order_colours(step, image)
    word = step.words - 1
    while word > 0 and image[word] == state[word]:
        word -= 1
    if image[word] >= state[word]:
        return swap
    memcpy(state, image, 8 * step.words)
    return image_swap


cdef inline void arrive(const Step* step, const Shards* shards, KeyBatch* batch) noexcept nogil:
    """Link to the state that was written behind the batch's last one, or to a twin of it."""
    cdef uint64_t* state = batch.keys + batch.size * step.words
    cdef uint32_t swap = order_colours(step, state)
    batch.links[batch.size] = swap if step.mirror == NULL else order_mirror(step, state, swap)
    submit(shards, batch, batch.size)


cdef inline int take_line(const Step* step, const uint64_t* state, int colour,
                          uint64_t* result) noexcept nogil:
    """Force the line's cells, and return how many were free; 0 if the term vanishes."""
    cdef int word, line, forced = step.fresh
    cdef uint64_t missing
    cdef const uint64_t* fatal = step.fatal[colour]
    for word in range(step.words):
        if state[word] & step.before[word] << (1 - colour):
            return 0
        result[word] = state[word] & step.kept[word] | step.after[word] << colour
    for line in range(step.fatal_count[colour]):
        missing = 0
        for word in range(step.words):
            missing |= fatal[line * step.words + word] & ~result[word]
        if missing == 0:
            return 0
    for word in range(step.words):
        forced += bit_count(step.before[word] << colour & ~state[word])
    return forced


cdef inline size_t expand(Step step, Shards source, Shards target, KeyBatch* shared, size_t first,
                          size_t states, uint16_t* forced) noexcept nogil:
    """Submit the successors of a run of states, and return how many take the line."""
    cdef KeyBatch batch = shared[0]
    cdef size_t number, head, taken = 0
    cdef int word, colour, cells
    for number in range(first, first + states):
        state, head = key_of(&source, <uint32_t>number), batch.size
        for word in range(step.words):
            batch.keys[head * step.words + word] = state[word] & step.kept[word]
        arrive(&step, &target, &batch)
        for colour in range(2):
            if step.colours >> colour & 1:
                cells = take_line(&step, state, colour, batch.keys + batch.size * step.words)
                if cells:
                    batch.links[head] |= TAKES << colour
                    forced[taken] = <uint16_t>cells
                    taken += 1
                    arrive(&step, &target, &batch)
    shared.size = batch.size
    return taken


@cython.final
@cython.internal
cdef class LinkBlock:
    """The links of a run of states."""

    cdef size_t first
    cdef size_t states
    cdef uint32_t* links
    cdef uint16_t* forced  # for each link that takes the line, how many more cells that forces
    cdef uint32_t* end  # of the links
    cdef Arena memory


@cython.final
cdef class StateLayer:
    """Cuts `width` states into blocks, which threads take in rounds."""

    cdef list rounds  # each a list of LinkBlocks, one for each thread
    cdef readonly size_t width
    cdef size_t block_size  # the most states in a block
    cdef int threads

    def __cinit__(self, Control control not None, size_t width, int threads):
        cdef LinkBlock block
        cdef size_t first, room = control.memory_limit // BUDGET_FOR_A_STATE
        self.width, self.rounds = width, []
        self.threads = max(1, min(threads, MOST_SHARDS, <int>(width // STATES_FOR_A_THREAD)))
        room = max(<size_t>SMALLEST_BLOCK, min(room // self.threads, <size_t>LARGEST_BLOCK))
        cdef size_t blocks = (width // (room * self.threads) + 1) * self.threads
        self.block_size = width // blocks + 1
        for first in range(blocks):
            if first % self.threads == 0:
                self.rounds.append([])
            block = LinkBlock.__new__(LinkBlock)
            block.first = width * first // blocks
            block.states = width * (first + 1) // blocks - block.first
            self.rounds[first // self.threads].append(block)


@cython.final
@cython.internal
cdef class Explorer:
    """Holds the states of one layer, and makes those of the next."""

    cdef Control control
    cdef Steps steps
    cdef Numbering source
    cdef Numbering target
    cdef Arena scratch  # for each thread: the links and the forced cells of `room` states
    cdef uint32_t* links[MOST_SHARDS]
    cdef uint16_t* forced[MOST_SHARDS]
    cdef size_t room
    cdef list blocks  # of the current round

    def __cinit__(self, Control control not None, lines, order, mirrors):
        self.control, self.steps = control, Steps(control, lines, order, mirrors)
        self.source, self.target = [Numbering(control, self.steps.step.words) for _ in range(2)]
        self.source.start(1, 0, 0)  # the first state is all zeros, as any number left over

    cdef Py_ssize_t link(self, StateLayer layer) except -1:
        """Fill in the links of the current layer, move on, and return the new width."""
        if layer.threads != len(self.source.tables) or layer.block_size > self.room:
            self.scratch, self.room = Arena(self.control), layer.block_size + 64
            for thread in range(layer.threads):
                self.links[thread] = <uint32_t*>self.scratch.array(3 * self.room, 4)
                self.forced[thread] = <uint16_t*>self.scratch.array(2 * self.room, 2)
        self.target.take_memory(self.source, layer.threads)
        self.target.start(layer.threads, 3 * layer.block_size + 1, layer.width)
        for self.blocks in layer.rounds:
            on_threads(self.control, self._expand, layer.threads)
            self.target.number_batches()
        self.source, self.target = self.target, self.source
        return self.source.finish()

    def _expand(self, int thread):
        """Submit the successors of one block, and give it memory of just the right size."""
        cdef LinkBlock block = self.blocks[thread]
        cdef KeyBatch* batch = &self.target.batches[thread]
        cdef size_t taken
        cdef uint16_t* forced = self.forced[thread]
        batch.links = self.links[thread]
        with nogil:
            taken = expand(self.steps.step, self.source.shards, self.target.shards, batch,
                           block.first, block.states, forced)
        block.memory = Arena(self.control)
        block.links = <uint32_t*>block.memory.array(batch.size, 4)
        block.end, block.forced = block.links + batch.size, <uint16_t*>block.memory.array(taken, 2)
        with nogil:
            memcpy(block.links, batch.links, 4 * batch.size)
            memcpy(block.forced, forced, 2 * taken)
        batch.links = block.links


def explore(Control control not None, lines, order, mirrors, int threads):
    """The layer before each line of `order`."""
    cdef Explorer explorer = Explorer(control, lines, order, mirrors)
    layers, width = [], 1
    for place in range(len(order)):
        explorer.steps.advance(place)
        layers.append(StateLayer(control, width, threads))
        width = explorer.link(layers[place])
    return layers
