# The second half of planning: turn the layers into a straight program of Operations on numbered
# slots, backwards from the last layer. Slot 0 always holds 1.
#
# A state's value is that of leaving the line out, less those of taking it, each times a weight.
# A state that cannot take the line only shares its successor's value, and states with the same sum
# share one too.
#
# Line by line, a pass would fetch nearly every operand from main memory. But states that are close
# in a layer draw on the same values. So the operations of several lines are collected in a window,
# and the slots are ranked by the first state that leads to them. Each operation runs as soon as
# its operands' ranks are reached, whichever line it belongs to. A slot is free again when its last
# reader has run.

cdef enum:
    TERMS_FOR_A_SLOT = 5  # in a window
    FEWEST_TERMS = 256
    MOST_RANKS = 1 << 14
    POLL_WORK = 1 << 18
    AHEAD = 16  # operands that are on their way to the cache
    IS_SUM = 2  # the flag of a link that has the number of a sum, and not yet of a value
    LINKS_AHEAD = 48


cdef struct Term:  # rest + weight * taken
    uint32_t rest
    uint32_t taken
    uint32_t weight  # 2 * the cells that the line forces + its colour


cdef struct Value:
    uint32_t readers  # the reads that are still to come
    uint32_t slot


cdef inline int check_stop(Window window) except -1 nogil:
    """Now and then, see whether the job must stop."""
    return poll(window.control) if interrupted(&window.watch, 1) else 0


cdef inline size_t ranks_for(size_t slots) noexcept nogil:
    """How many different ranks so many slots get."""
    return min(slots // 64 + 1, <size_t>MOST_RANKS)


@cython.final
@cython.internal
cdef class Window:
    """The operations of the last few lines, before they have an order and slots.

    Meanwhile a link leads to a value: one that is in a slot, by that slot's number, or the result
    of an operation of the window, numbered on from there.
    """

    cdef Term* terms
    cdef uint16_t* ranks  # for each value, how late it can be computed
    cdef size_t size  # terms
    cdef size_t room
    cdef size_t slots  # that the plan has used so far
    cdef Value* values  # while it is written out, as are the next three
    cdef uint32_t* order
    cdef uint32_t* free  # a stack of slots, so that a result goes where an operand was just read
    cdef size_t free_count
    cdef Arena memory
    cdef Control control
    cdef Watch watch

    def __cinit__(self, Control control not None):
        self.control, self.watch, self.slots = control, new_watch(control, POLL_WORK), 1
        self.reserve(0)

    cdef void reserve(self, size_t more):
        """Make room for so many more terms."""
        if self.memory is not None and self.size + more <= self.room:
            return
        self.room = max(self.size + more, TERMS_FOR_A_SLOT * self.slots + FEWEST_TERMS)
        if (self.slots + self.room) >> (32 - FLAG_BITS):
            raise MemoryBudgetExceeded(limit_met("states", 2**29))
        cdef Arena memory = Arena(self.control)
        cdef Term* terms = <Term*>memory.array(self.room, sizeof(Term))
        cdef uint16_t* ranks = <uint16_t*>memory.array(self.slots + self.room, 2)
        if self.memory is not None:
            with nogil:
                memcpy(terms, self.terms, self.size * sizeof(Term))
                memcpy(ranks, self.ranks, 2 * (self.slots + self.size))
        self.memory, self.terms, self.ranks = memory, terms, ranks

    cdef Buffer write_out(self, uint32_t* links, size_t width):
        """The operations of all terms. The `links` of the latest layer then lead to slots."""
        cdef size_t count = self.slots + self.size, ranks = ranks_for(self.slots)
        cdef Buffer values = Buffer(self.control, count * sizeof(Value))
        cdef Buffer stretch = Buffer(self.control, (self.size + LOOK_AHEAD) * sizeof(Operation))
        cdef uint32_t* starts = <uint32_t*>self.memory.array(ranks + 1, 4)
        self.values, self.order = <Value*>values.data, <uint32_t*>self.memory.array(self.size, 4)
        self.free = <uint32_t*>self.memory.array(count + 1, 4)
        with nogil:
            self.sort_terms(starts, ranks)
            self.count_readers(links, width)
            self.write_operations(stretch.data)
        self.memory, self.size = None, 0
        self.reserve(0)
        with nogil:
            self.relink(links, width)
        return stretch

    cdef int sort_terms(self, uint32_t* starts, size_t ranks) except -1 nogil:
        """Put the terms in order of rank. Equal ones keep theirs, so operands stay ahead."""
        cdef const uint16_t* rank = self.ranks + self.slots
        for index in range(self.size):
            starts[rank[index] + 1] += 1
        for index in range(ranks):
            starts[index + 1] += starts[index]
        for index in range(self.size):
            self.order[starts[rank[index]]] = <uint32_t>index
            starts[rank[index]] += 1
            check_stop(self)
        return 0

    cdef int count_readers(self, const uint32_t* links, size_t width) except -1 nogil:
        """Find out how often each value is read, and which slots are free."""
        cdef Value* values = self.values
        values[0].readers = 1  # a value is kept by a read that never comes
        for index in range(width):
            values[links[index] >> FLAG_BITS].readers = 1
            check_stop(self)
        for index in range(self.size):
            values[self.terms[index].rest >> FLAG_BITS].readers += 1
            values[self.terms[index].taken >> FLAG_BITS].readers += 1
            check_stop(self)
        self.free_count = 0
        for index in range(self.slots - 1, 0, -1):
            values[index].slot = self.free[self.free_count] = <uint32_t>index
            self.free_count += values[index].readers == 0
        return 0

    cdef inline uint32_t read(self, uint32_t link) noexcept nogil:
        """Count one read of a value, and return the kernel's offset for it."""
        cdef Value* value = self.values + (link >> FLAG_BITS)
        value.readers -= 1
        self.free[self.free_count] = value.slot
        self.free_count += value.readers == 0
        return SLOT_WORDS * value.slot + HALF_WORDS * (link & SWAPPED)

    cdef int write_operations(self, void* memory) except -1 nogil:
        """Give each result a slot, in the order in which the operations will run."""
        cdef Operation* operations = <Operation*>memory
        cdef Value* results = self.values + self.slots
        cdef uint32_t rest, taken, slot
        for index in range(self.size):
            if index + 2 * AHEAD < self.size:
                prefetch(self.terms + self.order[index + 2 * AHEAD])
                prefetch(results + self.order[index + AHEAD])
                prefetch(self.values + (self.terms[self.order[index + AHEAD]].rest >> FLAG_BITS))
                prefetch(self.values + (self.terms[self.order[index + AHEAD]].taken >> FLAG_BITS))
            term = self.terms[self.order[index]]
            taken = self.read(term.taken)
            rest = self.read(term.rest)
            if self.free_count == 0:
                self.free[0], self.free_count = <uint32_t>self.slots, 1
                self.slots += 1
            self.free_count -= 1
            results[self.order[index]].slot = slot = self.free[self.free_count]
            operations[index] = Operation(SLOT_WORDS * slot, rest, taken,
                                          WEIGHT_WORDS * term.weight)
            check_stop(self)
        return 0

    cdef int relink(self, uint32_t* links, size_t width) except -1 nogil:
        """Let each link lead to its value's slot, and rank the slots for the next window."""
        cdef double scale = <double>ranks_for(self.slots) / (width + 1)
        cdef uint32_t slot
        for state in reversed(range(width)):
            slot = self.values[links[state] >> FLAG_BITS].slot
            links[state] = slot << FLAG_BITS | links[state] & SWAPPED
            self.ranks[slot] = <uint16_t>(state * scale)
            check_stop(self)
        return 0


cdef inline uint32_t add_term(Window window, Term term) noexcept nogil:
    """The link to the result of one more operation, for which there must be room."""
    cdef size_t value = window.slots + window.size
    window.terms[window.size] = term
    window.ranks[value] = max(window.ranks[term.rest >> FLAG_BITS],
                              window.ranks[term.taken >> FLAG_BITS])
    window.size += 1
    return <uint32_t>value << FLAG_BITS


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
                 KeyBatch* shared) noexcept nogil:
    """For a run of states: copy the successor's link to its value, or submit a sum."""
    cdef KeyBatch batch = shared[0]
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
cdef class Plan:
    """The program for the `layers` of an exploration, which it uses up.

    While it is made, it knows the value of each state in one layer, and works out the layer before.
    """

    cdef list stretches  # Buffers of Operations, each followed by LOOK_AHEAD blank ones
    cdef readonly size_t operations
    cdef readonly size_t slots
    cdef uint32_t result  # 2 * the slot in which the program leaves its value + the half
    cdef int most_forced  # by one operation

    cdef Control control
    cdef Numbering sums
    cdef size_t sum_count
    cdef Buffer following  # for each state of the later layer, the link to its value
    cdef Buffer values  # and of the earlier layer
    cdef Window window
    cdef list blocks  # of the current round

    def __cinit__(self, Control control not None, list layers not None):
        cdef StateLayer layer
        self.control, self.sums, self.window = control, Numbering(control, 2), Window(control)
        self.values = Buffer(control, 4 * MOST_SHARDS)  # after the last line, all are 1
        self.stretches = []
        while layers:
            layer = layers.pop()
            self.find_sums(layer)
            terms = self.add_sums(layer.width)
            if self.window.size + terms > self.window.room or not layers:
                stretch = self.window.write_out(<uint32_t*>self.values.data, layer.width)
                self.stretches.append(stretch)
        cdef uint32_t link = (<uint32_t*>self.values.data)[0]
        self.slots, self.result = self.window.slots, 2 * (link >> FLAG_BITS) + (link & SWAPPED)
        self.sums = self.values = self.window = None

    cdef void find_sums(self, StateLayer layer):
        """Link each state of `layer` to a value or to a sum."""
        self.following = self.values
        self.values = Buffer(self.control, 4 * layer.width)
        self.sums.start(layer.threads, layer.block_size, self.sum_count)
        for self.blocks in layer.rounds:
            on_threads(self.control, self._gather, layer.threads)
            self.sums.number_batches()
        self.following = self.blocks = layer.rounds = None
        self.sum_count = self.sums.finish()

    def _gather(self, int thread):
        """One thread's block."""
        cdef LinkBlock block = self.blocks[thread]
        with nogil:
            gather(block.links, block.end, block.forced,
                   <uint32_t*>self.following.data, <uint32_t*>self.values.data + block.first,
                   self.sums.shards, &self.sums.batches[thread])
        block.memory = None

    cdef size_t add_sums(self, size_t width) except? 0:
        """Turn the sums into terms of the window, and return how many those are."""
        cdef Buffer results = Buffer(self.control, 4 * self.sum_count)
        cdef size_t index, terms = 0
        with nogil:
            for index in range(self.sum_count):
                sum = sum_of(&self.sums.shards, index)
                terms += (sum.forced[0] != 0) + (sum.forced[1] != 0)
                check_stop(self.window)
        self.window.reserve(terms)
        self.operations += terms
        with nogil:
            self.write_terms(<uint32_t*>results.data)
            self.resolve_sums(width, <uint32_t*>results.data)
        return terms

    cdef int write_terms(self, uint32_t* results) except -1 nogil:
        """Add the terms of each sum one by one, and note the link to its value."""
        cdef uint32_t colour
        for index in range(self.sum_count):
            sum = sum_of(&self.sums.shards, index)
            for colour in range(2):
                if sum.forced[colour]:
                    sum.rest = add_term(self.window, Term(sum.rest, sum.taken[colour],
                                                          2 * sum.forced[colour] + colour))
                    self.most_forced = max(self.most_forced, sum.forced[colour])
            results[index] = sum.rest
            check_stop(self.window)
        return 0

    cdef int resolve_sums(self, size_t width, const uint32_t* results) except -1 nogil:
        """Replace each link to a sum by the link to its value."""
        cdef uint32_t* values = <uint32_t*>self.values.data
        for state in range(width):
            if values[state] & IS_SUM:
                values[state] = results[values[state] >> FLAG_BITS] | values[state] & SWAPPED
            check_stop(self.window)
        return 0
