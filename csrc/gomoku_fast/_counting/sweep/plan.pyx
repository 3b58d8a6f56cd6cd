"""The second half of planning: turn the layers into a program, backwards from the last.

A state's value is that of leaving the line out, less those of taking it, each times a weight.
A state that cannot take the line only shares its successor's slot, and states with the same sum
share one too. A slot is free again as soon as its last reader has run.
"""
cimport cython
from libc.stdint cimport uint16_t, uint64_t

from gomoku_fast._counting.sweep.kernel cimport LOOK_AHEAD, Operation
from gomoku_fast._counting.sweep.layers cimport TAKES, Block, Layer
from gomoku_fast._counting.sweep.numbering cimport (
    FLAG_BITS, MOST_SHARDS, SWAPPED, Batch, Numbering, Shards, key_of, submit,
)
from gomoku_fast._runtime.control cimport Buffer, Control, Watch, interrupted, new_watch, poll
from gomoku_fast._runtime.native cimport prefetch

from gomoku_fast._counting.sweep.numbering import on_threads
from gomoku_fast._runtime.errors import MemoryBudgetExceeded

cdef enum:
    IS_SUM = 2  # the flag of a link that has the number of a sum, and not yet a slot
    POLL_WORK = 1 << 18
    LINKS_AHEAD = 48  # links


cdef struct Sum:  # a key of two words; all links lead to slots
    uint32_t rest  # without the line
    uint32_t taken[2]  # with the line, in each colour
    uint16_t forced[2]  # the power of that colour's weight; 0 if it cannot take the line


cdef union SumKey:
    Sum sum
    uint64_t words[2]


cdef struct Slots:
    uint32_t* readers  # for each slot, the reads that are still to come
    uint32_t* free  # a stack, so that a result goes where an operand has just been read
    size_t free_count
    size_t count


cdef inline uint32_t turned(uint32_t link, uint32_t swap) noexcept nogil:
    """A link to a slot, with the colours exchanged if `swap`. That changes nothing for slot 0."""
    return link ^ (swap & (link != 0))


cdef void gather(const uint32_t* links, const uint32_t* end, const uint16_t* forced,
                 const uint32_t* following, uint32_t* values, Shards shards,
                 Batch* shared) noexcept nogil:
    """For a run of states: copy the successor's link to its slot, or submit a sum."""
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


cdef inline uint32_t half_of(uint32_t link) noexcept nogil:
    """The kernel's name for where a link leads."""
    return 2 * (link >> FLAG_BITS) + (link & SWAPPED)


cdef inline void release(Slots* slots, uint32_t link) noexcept nogil:
    """Count one read of a slot."""
    slots.readers[link >> FLAG_BITS] -= 1
    slots.free[slots.free_count] = link >> FLAG_BITS
    slots.free_count += slots.readers[link >> FLAG_BITS] == 0


cdef inline uint32_t claim(Slots* slots) noexcept nogil:
    """The link to a slot that nobody will read, which now has one reader."""
    if slots.free_count == 0:
        slots.free[0], slots.free_count = <uint32_t>slots.count, 1
        slots.count += 1
    slots.free_count -= 1
    slots.readers[slots.free[slots.free_count]] = 1
    return slots.free[slots.free_count] << FLAG_BITS


@cython.final
cdef class Compiler:
    """Knows the slot of each state in one layer, and works out those of the layer before."""

    cdef Control control
    cdef Plan plan
    cdef Numbering sums
    cdef Buffer following  # for each state of the later layer, the link to its slot
    cdef Buffer values  # and of the earlier layer
    cdef Slots slots
    cdef Watch watch
    cdef list blocks  # of the current round
    cdef size_t sum_count

    def __cinit__(self, Control control not None, Plan plan not None):
        self.control, self.plan, self.sums = control, plan, Numbering(control, 2)
        self.values, self.slots.count = Buffer(control, 4 * MOST_SHARDS), 1  # after the last line
        self.watch = new_watch(control, POLL_WORK)

    cdef int find_sums(self, Layer layer) except -1:
        """Link each state of `layer` to a slot or to a sum."""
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

    cdef int add_stretch(self, size_t width) except -1:
        """Add the operations for the sums, after which all `width` states link to slots."""
        cdef size_t operations, room = self.slots.count + self.sum_count + 2
        if room >> (32 - FLAG_BITS):
            raise MemoryBudgetExceeded("the plan has more than 2**29 values at once")
        cdef Buffer memory = Buffer(self.control, 4 * (2 * room + self.sum_count))
        self.slots.readers = <uint32_t*>memory.data
        self.slots.free = self.slots.readers + room
        with nogil:
            operations = self.count_readers(width)
        cdef Buffer stretch = Buffer(self.control, (operations + LOOK_AHEAD) * sizeof(Operation))
        with nogil:
            self.write_operations(<Operation*>stretch.data, self.slots.free + room)
            self.resolve_sums(width, self.slots.free + room)
        self.plan.stretches.append(stretch)
        self.plan.operations += operations
        return 0

    cdef Py_ssize_t count_readers(self, size_t width) except -1 nogil:
        """Find out which slots are needed how often, and return the number of operations."""
        cdef uint32_t* values = <uint32_t*>self.values.data
        cdef uint32_t* readers = self.slots.readers
        cdef size_t index, colour, operations = 0
        cdef Sum sum
        for index in range(width):  # a slot that a state shares is kept by a read that never comes
            readers[0 if values[index] & IS_SUM else values[index] >> FLAG_BITS] = 1
            self.look_up()
        readers[0] = 1
        for index in range(self.sum_count):
            sum = sum_of(&self.sums.shards, index)
            readers[sum.rest >> FLAG_BITS] += 1
            for colour in range(2):
                readers[sum.taken[colour] >> FLAG_BITS] += 1
                operations += sum.forced[colour] != 0
            self.look_up()
        self.slots.free_count = 0
        for index in range(self.slots.count - 1, 0, -1):
            self.slots.free[self.slots.free_count] = <uint32_t>index
            self.slots.free_count += readers[index] == 0
        return operations

    cdef int write_operations(self, Operation* operation, uint32_t* results) except -1 nogil:
        """Write one operation for each term of each sum, and note the link to the sum's slot."""
        cdef size_t index
        cdef uint32_t colour, target
        cdef Sum sum
        for index in range(self.sum_count):
            sum = sum_of(&self.sums.shards, index)
            for colour in range(2):
                if sum.forced[colour]:
                    release(&self.slots, sum.taken[colour])
                    release(&self.slots, sum.rest)
                    target = claim(&self.slots)
                    operation[0] = Operation(half_of(target), half_of(sum.rest),
                                             half_of(sum.taken[colour]),
                                             2 * sum.forced[colour] + colour)
                    self.plan.most_forced = max(self.plan.most_forced, sum.forced[colour])
                    sum.rest, operation = target, operation + 1
            results[index] = sum.rest
            self.look_up()
        return 0

    cdef int resolve_sums(self, size_t width, const uint32_t* results) except -1 nogil:
        """Replace each link to a sum by the link to its slot."""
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
        cdef Layer layer
        self.stretches = []
        while layers:
            layer = layers.pop()
            compiler.find_sums(layer)
            compiler.add_stretch(layer.width)
        self.slots = compiler.slots.count
        self.result = half_of((<uint32_t*>compiler.values.data)[0])
