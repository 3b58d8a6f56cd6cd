# The second half of planning: turn the stages into a straight program of Operations on numbered
# slots, backwards from the last stage. Slot 0 always holds 1.
#
# A state's value is that of leaving the line out, less those of taking it, each times a weight.
# A state that cannot take the line only shares its successor's value, and states with the same
# term share one too. The operations come bucket by bucket, which keeps most operands in the cache.
# A slot is free again when its last reader has run.
#
# Within a stage, a link leads to a value: one that is in a slot, by that slot's number, or the
# result of a term of the stage, numbered on from there. Equal terms are found through chains that
# hang from the values: a hash table would miss the cache for every one.

cdef enum:
    POLL_WORK = 1 << 18
    AHEAD = 16  # operands that are on their way to the cache
    NEARBY = 32  # values, over which the terms of one operand are spread
    LONGEST_SEARCH = 64  # for an equal term; missing one only costs an operation
    LAST_READ = 1  # a flag on an operand's offset


cdef struct Term:  # rest + weight * taken
    uint32_t rest
    uint32_t taken
    uint32_t weight  # 2 * the cells that the line forces + its colour
    uint32_t earlier  # the value before its own in its chain, or 0; until it joins, the chain


cdef struct Value:
    uint32_t readers  # the reads that are still to come
    uint32_t mark  # while terms are found, the value of the last in its chain; later its slot


cdef inline uint32_t chain_of(const Term* term) noexcept nogil:
    """The value whose chain a term joins: one near its newer operand, and so likely cached."""
    cdef uint32_t newer = max(term.rest, term.taken) >> 1
    cdef uint32_t mixed = (term.rest + term.weight) * 0x9E3779B1U + term.taken * 0x85EBCA6BU
    return newer - <uint32_t>(<uint64_t>mixed * min(newer, <uint32_t>NEARBY) >> 32)


cdef inline uint32_t followed(const uint32_t* values, uint32_t link) noexcept nogil:
    """The link to the value of the state that a link leads to. No swap changes the value 1."""
    cdef uint32_t value = values[link >> 1]
    return value ^ (link & (value != 0))


@cython.final
@cython.internal
cdef class Compiler:
    """Uses up the `stages`. `begin_stage` finds the terms of one, and `write` hands them out."""

    cdef Control control
    cdef Watch watch
    cdef list stages
    cdef Buffer links  # for each state before the latest stage, the link to its value
    cdef size_t width  # of that layer
    cdef size_t slots  # that the plan has used so far
    cdef size_t first  # the number of the first term's value
    cdef size_t count  # of the values
    cdef size_t written  # the number of the first value whose term is yet to be handed out
    cdef Term* terms  # by the number of their value, less `first`
    cdef Value* values
    cdef uint32_t* free  # a stack of slots, so that a result goes where an operand was just read
    cdef size_t free_count
    cdef Scratch term_memory, value_memory, dealt_memory, free_memory, bucket_memory, batch_memory

    def __cinit__(self, Control control not None, list stages not None):
        self.control, self.watch, self.stages = control, new_watch(control, POLL_WORK), stages
        self.links, self.slots = Buffer(control, 4), 1  # after the last line, the one state has 1
        self.term_memory, self.value_memory = Scratch(control), Scratch(control)
        self.dealt_memory, self.free_memory = Scratch(control), Scratch(control)
        self.bucket_memory, self.batch_memory = Scratch(control), Scratch(control)

    cdef inline int check_stop(self) except -1 nogil:
        """Now and then, see whether the job must stop."""
        return poll(self.control) if interrupted(&self.watch, 1) else 0

    cdef Py_ssize_t begin_stage(self) except -1:
        """Go back across one more stage, and return the number of its operations."""
        cdef Stage stage = self.stages.pop()
        cdef uint32_t* dealt
        self.width = stage.starts[stage.buckets]
        self.first = self.count = self.written = self.slots
        with nogil:
            dealt = <uint32_t*>self.dealt_memory.of(4 * self.width)
            self.values = <Value*>self.value_memory.of(self.slots * sizeof(Value))
            memset(self.values, 0, self.slots * sizeof(Value))
            for bucket in range(stage.buckets):
                self.find_terms(stage, bucket, dealt)
            self.keep_results(dealt)
        self.links = stage.entry_memory
        return self.count - self.first

    cdef int find_terms(self, Stage stage, size_t bucket, uint32_t* dealt) except -1 nogil:
        """Go back across the lines with one bucket, and link its first states to their values."""
        cdef uint32_t* later = <uint32_t*>self.links.data + stage.ends[bucket]
        cdef uint32_t* room = <uint32_t*>self.bucket_memory.of(2 * 4 * stage.widest)
        cdef size_t line, turn = 0
        if stage.starts[bucket] == stage.starts[bucket + 1]:
            return 0
        for line in reversed(range(stage.lines)):
            crossing, earlier = stage.crossings[bucket * stage.lines + line], later
            if crossing.left_out != NULL:
                turn = 1 - turn
                earlier = room + turn * stage.widest if line else dealt + stage.starts[bucket]
                for state in range(crossing.width):
                    earlier[state] = followed(later, crossing.left_out[state])
            for colour in range(2):
                self.add_terms(crossing.takes, crossing.take_counts[colour], colour, earlier, later)
                crossing.takes += crossing.take_counts[colour]
            later = earlier
        return poll(self.control)

    cdef int add_terms(self, const uint64_t* takes, size_t count, uint32_t colour,
                       uint32_t* earlier, const uint32_t* later) except -1 nogil:
        """Let some states take a line. No take leads to one of them, if the layers are the same."""
        cdef Term* batch = <Term*>self.batch_memory.of(count * sizeof(Term))
        cdef uint32_t rest, taken, swap, forced, source_mask = (1 << SOURCE_BITS) - 1
        self.make_room(self.count + count)
        for index in range(count):
            rest = earlier[takes[index] & source_mask]
            swap, forced = rest & SWAPPED, takes[index] >> SOURCE_BITS & (1 << FORCED_BITS) - 1
            taken = followed(later, <uint32_t>(takes[index] >> SOURCE_BITS + FORCED_BITS) ^ swap)
            batch[index] = Term(rest ^ swap, taken, 2 * forced + (colour ^ swap), 0)
            batch[index].earlier = chain_of(batch + index)
            prefetch(self.values + batch[index].earlier)
        for index in range(count):
            known = self.values[batch[index].earlier].mark
            prefetch(self.terms + (known - self.first if known else 0))
        for index in range(count):
            link = earlier + (takes[index] & source_mask)
            link[0] = self.value_of(batch[index]) << 1 | link[0] & SWAPPED
        return 0

    cdef inline uint32_t value_of(self, Term term) noexcept nogil:
        """The number of a term's value: that of an equal term in its chain, or a new one."""
        cdef Value* chain = self.values + term.earlier
        cdef uint32_t number = chain.mark, searched = 0
        while number and searched < LONGEST_SEARCH:
            known = self.terms + (number - self.first)
            if not (known.rest ^ term.rest | known.taken ^ term.taken | known.weight ^ term.weight):
                return number
            number, searched = known.earlier, searched + 1
        number, self.count = <uint32_t>self.count, self.count + 1
        term.earlier, chain.mark = chain.mark, number
        self.terms[number - self.first], self.values[number] = term, Value(0, 0)
        return number

    cdef int make_room(self, size_t count) except -1 nogil:
        """For so many values."""
        if count >> STATE_BITS:
            with gil:
                raise MemoryBudgetExceeded(limit_met("states", 2**29))
        self.values = <Value*>self.value_memory.of(count * sizeof(Value),
                                                   self.count * sizeof(Value))
        self.terms = <Term*>self.term_memory.of((count - self.first) * sizeof(Term),
                                                (self.count - self.first) * sizeof(Term))
        return 0

    cdef int keep_results(self, const uint32_t* dealt) except -1 nogil:
        """Keep the values of the stage's first states, and find out which slots are free."""
        self.values[0].readers += 1  # a value is kept by a read that never comes
        for state in range(self.width):
            self.values[dealt[state] >> 1].readers += 1
            self.check_stop()
        for index in range(self.count - self.first):
            self.values[self.terms[index].rest >> 1].readers += 1
            self.values[self.terms[index].taken >> 1].readers += 1
            self.check_stop()
        self.free, self.free_count = <uint32_t*>self.free_memory.of(4 * self.count + 4), 0
        for slot in range(self.slots - 1, -1, -1):
            self.values[slot].mark = self.free[self.free_count] = <uint32_t>slot
            self.free_count += self.values[slot].readers == 0
        return 0

    cdef inline uint32_t read(self, uint32_t link, uint32_t flag) noexcept nogil:
        """Count one read of a value, and return the kernel's offset, with a flag if it was last."""
        cdef Value* value = self.values + (link >> 1)
        value.readers -= 1
        cdef bint is_last = value.readers == 0
        self.free[self.free_count] = value.mark
        self.free_count += is_last
        return SLOT_WORDS * value.mark + HALF_WORDS * (link & SWAPPED) + flag * is_last

    cdef int write(self, Operation* operations, size_t count, uint32_t flag) except -1 nogil:
        """The next operations of the stage, each with a slot for its result."""
        cdef const Term* terms = self.terms + (self.written - self.first)
        cdef Value* results = self.values + self.written
        cdef uint32_t rest, taken, slot
        for index in range(count):
            if index + AHEAD < count:
                prefetch(self.values + (terms[index + AHEAD].rest >> 1))
                prefetch(self.values + (terms[index + AHEAD].taken >> 1))
            taken = self.read(terms[index].taken, flag)
            rest = self.read(terms[index].rest, flag)
            if self.free_count == 0:
                self.free[0], self.free_count = <uint32_t>self.slots, 1
                self.slots += 1
            self.free_count -= 1
            results[index].mark = slot = self.free[self.free_count]
            operations[index] = Operation(SLOT_WORDS * slot, rest, taken,
                                          WEIGHT_WORDS * terms[index].weight)
            self.check_stop()
        self.written += count
        return 0

    cdef void end_stage(self):
        """Once all operations are written, link each entry of the stage to its value's slot."""
        cdef uint32_t* links = <uint32_t*>self.links.data
        cdef uint32_t* dealt = <uint32_t*>self.dealt_memory.memory.data
        with nogil:
            for state in range(self.width):
                dealt[state] = self.values[dealt[state] >> 1].mark << 1 | dealt[state] & SWAPPED
                self.check_stop()
            for state in range(self.width):
                links[state] = followed(dealt, links[state])
                self.check_stop()

    cdef uint32_t result(self) noexcept:
        """After all stages, the link to the slot of the whole count."""
        return (<uint32_t*>self.links.data)[0]


@cython.final
cdef class Plan:
    """The whole program of some `stages`, which it uses up. No line has more than `most_forced`."""

    cdef list stretches  # Buffers of Operations, each followed by LOOK_AHEAD blank ones
    cdef readonly size_t operations
    cdef readonly size_t slots
    cdef uint32_t result  # 2 * the slot in which the program leaves its value + the half
    cdef int most_forced

    def __cinit__(self, Control control not None, list stages not None, int most_forced):
        cdef Compiler compiler = Compiler(control, stages)
        cdef Buffer stretch
        cdef size_t count
        self.stretches, self.most_forced = [], most_forced
        while stages:
            count = compiler.begin_stage()
            stretch = Buffer(control, (count + LOOK_AHEAD) * sizeof(Operation))
            with nogil:
                compiler.write(<Operation*>stretch.data, count, 0)
            compiler.end_stage()
            self.stretches.append(stretch)
            self.operations += count
        self.slots, self.result = compiler.slots, compiler.result()
