"""The first half of planning: find the states, forwards from the one with no forced cell."""
cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from gomoku_fast._counting.sweep.numbering cimport (
    MOST_SHARDS, Batch, Numbering, Shards, key_of, submit,
)
from gomoku_fast._counting.sweep.steps cimport Step, Steps
from gomoku_fast._runtime.control cimport Control
from gomoku_fast._runtime.native cimport bit_count, lowest_bit

from gomoku_fast._counting.sweep.numbering import on_threads

cdef enum:
    STATES_FOR_A_THREAD = 1 << 14  # fewer are not worth starting one
    LARGEST_BLOCK = 1 << 17
    SMALLEST_BLOCK = 1 << 8
    BUDGET_FOR_A_STATE = 1 << 11  # bytes; this keeps the batches to a few percent of the budget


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


cdef inline void arrive(const Step* step, const Shards* shards, Batch* batch) noexcept nogil:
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


cdef inline size_t expand(Step step, Shards source, Shards target, Batch* shared, size_t first,
                          size_t states, uint16_t* forced) noexcept nogil:
    """Submit the successors of a run of states, and return how many take the line."""
    cdef Batch batch = shared[0]
    cdef const uint64_t* state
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
cdef class Block:
    """The links of a run of states."""


@cython.final
cdef class Layer:
    """Cuts `width` states into blocks, which threads take in rounds."""

    def __cinit__(self, Control control not None, size_t width, int threads):
        cdef Block block
        cdef size_t first, room = control.memory_limit // BUDGET_FOR_A_STATE
        self.width, self.rounds = width, []
        self.threads = max(1, min(threads, MOST_SHARDS, <int>(width // STATES_FOR_A_THREAD)))
        room = max(<size_t>SMALLEST_BLOCK, min(room // self.threads, <size_t>LARGEST_BLOCK))
        cdef size_t blocks = (width // (room * self.threads) + 1) * self.threads
        self.block_size = width // blocks + 1
        for first in range(blocks):
            if first % self.threads == 0:
                self.rounds.append([])
            block = Block.__new__(Block)
            block.first = width * first // blocks
            block.states = width * (first + 1) // blocks - block.first
            self.rounds[first // self.threads].append(block)


@cython.final
cdef class Explorer:
    """Holds the states of one layer, and makes those of the next."""

    cdef Control control
    cdef Steps steps
    cdef Numbering source
    cdef Numbering target
    cdef Buffer scratch  # for each thread: the links and the forced cells of one block
    cdef size_t block_size
    cdef list blocks  # of the current round

    def __cinit__(self, Control control not None, Steps steps not None):
        self.control, self.steps = control, steps
        self.source = Numbering(control, steps.step.words)
        self.target = Numbering(control, steps.step.words)
        self.source.start(1, 0, 0)  # the first state is all zeros, as any number left over

    cdef Py_ssize_t link(self, Layer layer) except -1:
        """Fill in the links of the current layer, move on, and return the new width."""
        self.block_size = layer.block_size
        if self.scratch is None or self.scratch.size < 16 * layer.threads * layer.block_size:
            self.scratch = Buffer(self.control, 16 * layer.threads * layer.block_size)
        self.target.take_memory(self.source, layer.threads)
        self.target.start(layer.threads, 3 * layer.block_size + 1, layer.width)
        for self.blocks in layer.rounds:
            on_threads(self.control, self._expand, layer.threads)
            self.target.number_batches()
        self.source, self.target = self.target, self.source
        return self.source.finish()

    def _expand(self, int thread):
        """Submit the successors of one block, and give it memory of just the right size."""
        cdef Block block = self.blocks[thread]
        cdef Batch* batch = &self.target.batches[thread]
        cdef size_t taken
        batch.links = <uint32_t*>self.scratch.data + 4 * thread * self.block_size
        cdef uint16_t* forced = <uint16_t*>(batch.links + 3 * self.block_size)
        with nogil:
            taken = expand(self.steps.step, self.source.shards, self.target.shards, batch,
                           block.first, block.states, forced)
        block.memory = Buffer(self.control, 4 * batch.size + 2 * taken)
        block.links = <uint32_t*>block.memory.data
        block.forced = <uint16_t*>(block.links + batch.size)
        with nogil:
            memcpy(block.links, batch.links, 4 * batch.size)
            memcpy(block.forced, forced, 2 * taken)
        batch.links = block.links


def explore(Control control not None, dict lines not None, list order not None,
            dict mirrors not None, int threads):
    """The layer before each line of `order`."""
    cdef Steps steps = Steps(control, lines, order, mirrors)
    cdef Explorer explorer = Explorer(control, steps)
    cdef int place
    layers, width = [], 1
    for place in range(len(order)):
        steps.advance(place)
        layers.append(Layer(control, width, threads))
        width = explorer.link(layers[place])
    return layers
