"""The second half of planning: turn the layers into a program, backwards from the last.

A state's value is that of leaving the line out, less those of taking it, each times a weight.
A state that cannot take the line only shares its successor's value, and states with the same sum
share one too.
"""
cimport cython
from libc.stdint cimport uint16_t, uint64_t

from gomoku_fast._counting.sweep.layers cimport TAKES, Block, Layer
from gomoku_fast._counting.sweep.numbering cimport (
    FLAG_BITS, MOST_SHARDS, SWAPPED, Batch, Numbering, Shards, key_of, submit,
)
from gomoku_fast._counting.sweep.window cimport Term, Window, add_term
from gomoku_fast._runtime.control cimport Buffer, Control, Watch, interrupted, new_watch, poll
from gomoku_fast._runtime.native cimport prefetch

from gomoku_fast._counting.sweep.numbering import on_threads

cdef enum:
    IS_SUM = 2  # the flag of a link that has the number of a sum, and not yet of a value
    POLL_WORK = 1 << 18
    LINKS_AHEAD = 48  # links


cdef struct Sum:  # a key of two words; all links lead to values
    uint32_t rest  # without the line
    uint32_t taken[2]  # with the line, in each colour
    uint16_t forced[2]  # the power of that colour's weight; 0 if it cannot take the line


cdef union SumKey:
    Sum sum
    uint64_t words[2]


cdef inline uint32_t turned(uint32_t link, uint32_t swap) noexcept nogil:
    """A link to a value, with the colours exchanged if `swap`, which changes nothing for 1."""
    return link ^ (swap & (link != 0))


cdef void gather(const uint32_t* links, const uint32_t* end, const uint16_t* forced,
                 const uint32_t* following, uint32_t* values, Shards shards,
                 Batch* shared) noexcept nogil:
    """For a run of states: copy the successor's link to its value, or submit a sum."""
    cdef Batch batch = shared[0]
    cdef SumKey key
    cdef uint32_t head, rest, swap, link, colour
    cdef size_t state = 0
    batch.links = shared.links = values
    while links < end:
        if end - links > LINKS_AHEAD:
            prefetch(following + (links[LINKS_AHEAD] >> FLAG_BITS))
        head, links = links[0], links + 1
        values[state] = rest = turned(following[head >> FLAG_BITS], head & SWAPPED)
        if head & 3 * TAKES:
            key.words[0] = key.words[1] = 0
            swap = rest & SWAPPED
            key.sum.rest = rest ^ swap
            for colour in range(2):
                if head & TAKES << colour:
                    link = turned(following[links[0] >> FLAG_BITS], links[0] & SWAPPED ^ swap)
                    key.sum.taken[colour ^ swap], key.sum.forced[colour ^ swap] = link, forced[0]
                    links, forced = links + 1, forced + 1
            batch.keys[2 * batch.size], batch.keys[2 * batch.size + 1] = key.words[0], key.words[1]
            values[state] = IS_SUM | swap
            submit(&shards, &batch, state)
        state += 1
    shared.size = batch.size


cdef inline Sum sum_of(const Shards* shards, size_t number) noexcept nogil:
    """The sum that has this number."""
    cdef const uint64_t* words = key_of(shards, <uint32_t>number)
    cdef SumKey key
    key.words[0], key.words[1] = words[0], words[1]
    return key.sum


@cython.final
cdef class Compiler:
    """Knows the value of each state in one layer, and works out those of the layer before."""

    cdef Control control
    cdef Plan plan
    cdef Numbering sums
    cdef Buffer following  # for each state of the later layer, the link to its value
    cdef Buffer values  # and of the earlier layer
    cdef Window window
    cdef Watch watch
    cdef list blocks  # of the current round
    cdef size_t sum_count

    def __cinit__(self, Control control not None, Plan plan not None):
        self.control, self.plan, self.sums = control, plan, Numbering(control, 2)
        self.values = Buffer(control, 4 * MOST_SHARDS)  # after the last line, all are 1
        self.window, self.watch = Window(control), new_watch(control, POLL_WORK)

    cdef int find_sums(self, Layer layer) except -1:
        """Link each state of `layer` to a value or to a sum."""
        self.following = self.values
        self.values = Buffer(self.control, 4 * layer.width)
        self.sums.start(layer.threads, layer.block_size, self.sum_count)
        for self.blocks in layer.rounds:
            on_threads(self.control, self._gather, layer.threads)
            self.sums.number_batches()
        self.following = self.blocks = layer.rounds = None
        self.sum_count = self.sums.finish()
        return 0

    def _gather(self, int thread):
        """One thread's block."""
        cdef Block block = self.blocks[thread]
        with nogil:
            gather(block.links, <uint32_t*>block.forced, block.forced,
                   <uint32_t*>self.following.data, <uint32_t*>self.values.data + block.first,
                   self.sums.shards, &self.sums.batches[thread])
        block.memory = None

    cdef Py_ssize_t add_sums(self, size_t width) except -1:
        """Turn the sums into terms of the window, and return how many those are."""
        cdef Buffer results = Buffer(self.control, 4 * self.sum_count)
        cdef size_t index, terms = 0
        cdef Sum sum
        with nogil:
            for index in range(self.sum_count):
                sum = sum_of(&self.sums.shards, index)
                terms += (sum.forced[0] != 0) + (sum.forced[1] != 0)
                self.look_up()
        self.window.reserve(terms)
        with nogil:
            self.write_terms(<uint32_t*>results.data)
            self.resolve_sums(width, <uint32_t*>results.data)
        return terms

    cdef int write_terms(self, uint32_t* results) except -1 nogil:
        """Add the terms of each sum one by one, and note the link to its value."""
        cdef size_t index
        cdef uint32_t colour
        cdef Sum sum
        for index in range(self.sum_count):
            sum = sum_of(&self.sums.shards, index)
            for colour in range(2):
                if sum.forced[colour]:
                    sum.rest = add_term(self.window, Term(sum.rest, sum.taken[colour],
                                                          2 * sum.forced[colour] + colour))
                    self.plan.most_forced = max(self.plan.most_forced, sum.forced[colour])
            results[index] = sum.rest
            self.look_up()
        return 0

    cdef int resolve_sums(self, size_t width, const uint32_t* results) except -1 nogil:
        """Replace each link to a sum by the link to its value."""
        cdef uint32_t* values = <uint32_t*>self.values.data
        cdef size_t state
        for state in range(width):
            if values[state] & IS_SUM:
                values[state] = results[values[state] >> FLAG_BITS] | values[state] & SWAPPED
            self.look_up()
        return 0

    cdef inline int look_up(self) except -1 nogil:
        """Now and then, see whether the job must stop."""
        return poll(self.control) if interrupted(&self.watch, 1) else 0


@cython.final
cdef class Plan:
    """The program for the `layers` of an exploration, which it uses up."""

    def __cinit__(self, Control control not None, list layers not None):
        cdef Compiler compiler = Compiler(control, self)
        cdef Window window = compiler.window
        cdef Layer layer
        cdef size_t terms
        cdef uint32_t* links
        self.stretches = []
        while layers:
            layer = layers.pop()
            compiler.find_sums(layer)
            terms = compiler.add_sums(layer.width)
            self.operations += terms
            if window.size + terms > window.room or not layers:
                links = <uint32_t*>compiler.values.data
                self.stretches.append(window.write_out(links, layer.width))
        cdef uint32_t link = (<uint32_t*>compiler.values.data)[0]
        self.slots, self.result = window.slots, 2 * (link >> FLAG_BITS) + (link & SWAPPED)
