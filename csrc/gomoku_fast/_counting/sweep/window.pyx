"""Orders the operations of several lines for the cache, and gives their results slots.

Line by line, a pass would fetch nearly every operand from main memory. But states that are close
in a layer draw on the same values. So the slots are ranked by the first state that leads to them,
and each operation runs as soon as its operands' ranks are reached, whichever line it belongs to.
A slot is free again when its last reader has run.
"""
cimport cython
from libc.string cimport memcpy

from gomoku_fast._counting.sweep.kernel cimport (
    HALF_WORDS, LOOK_AHEAD, SLOT_WORDS, WEIGHT_WORDS, Operation,
)
from gomoku_fast._counting.sweep.numbering cimport SWAPPED
from gomoku_fast._runtime.control cimport interrupted, new_watch, poll
from gomoku_fast._runtime.native cimport prefetch

from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.limits import limit_met

cdef enum:
    TERMS_FOR_A_SLOT = 5  # in a window
    FEWEST_TERMS = 256
    MOST_RANKS = 1 << 14
    POLL_WORK = 1 << 18
    AHEAD = 16  # operands that are on their way to the cache


cdef inline int look_up(Window window) except -1 nogil:
    """Now and then, see whether the job must stop."""
    return poll(window.control) if interrupted(&window.watch, 1) else 0


cdef inline size_t ranks_for(size_t slots) noexcept nogil:
    """How many different ranks so many slots get."""
    return min(slots // 64 + 1, <size_t>MOST_RANKS)


@cython.final
cdef class Window:
    """At first there is only slot 0."""

    def __cinit__(self, Control control not None):
        self.control, self.watch, self.slots = control, new_watch(control, POLL_WORK), 1
        self.reserve(0)

    cdef int reserve(self, size_t terms) except -1:
        """Make room for so many more terms."""
        if self.memory is not None and self.size + terms <= self.room:
            return 0
        self.room = max(self.size + terms, TERMS_FOR_A_SLOT * self.slots + FEWEST_TERMS)
        if (self.slots + self.room) >> (32 - FLAG_BITS):
            raise MemoryBudgetExceeded(limit_met("states", 2**29))
        cdef size_t term_bytes = self.room * sizeof(Term)
        cdef Buffer memory = Buffer(self.control, term_bytes + 2 * (self.slots + self.room))
        if self.memory is not None:
            with nogil:
                memcpy(memory.data, self.terms, self.size * sizeof(Term))
                memcpy(<char*>memory.data + term_bytes, self.ranks, 2 * (self.slots + self.size))
        self.memory, self.terms = memory, <Term*>memory.data
        self.ranks = <uint16_t*>(self.terms + self.room)
        return 0

    cdef Buffer write_out(self, uint32_t* links, size_t width):
        """The operations of all terms. The `links` of the latest layer then lead to slots."""
        cdef size_t count = self.slots + self.size, ranks = ranks_for(self.slots)
        cdef Buffer values = Buffer(self.control, count * sizeof(Value))
        cdef Buffer lists = Buffer(self.control, 4 * (self.size + count + ranks + 2))
        cdef Buffer stretch = Buffer(self.control, (self.size + LOOK_AHEAD) * sizeof(Operation))
        self.values, self.order = <Value*>values.data, <uint32_t*>lists.data
        self.free = self.order + self.size
        with nogil:
            self.sort_terms(self.free + count + 1, ranks)
            self.count_readers(links, width)
            self.write_operations(stretch.data)
        self.memory, self.size, lists = None, 0, None
        self.reserve(0)
        with nogil:
            self.relink(links, width)
        return stretch

    cdef int sort_terms(self, uint32_t* starts, size_t ranks) except -1 nogil:
        """Put the terms in order of rank. Equal ones keep theirs, so operands stay ahead."""
        cdef const uint16_t* rank = self.ranks + self.slots
        cdef size_t index
        for index in range(self.size):
            starts[rank[index] + 1] += 1
        for index in range(ranks):
            starts[index + 1] += starts[index]
        for index in range(self.size):
            self.order[starts[rank[index]]] = <uint32_t>index
            starts[rank[index]] += 1
            look_up(self)
        return 0

    cdef int count_readers(self, const uint32_t* links, size_t width) except -1 nogil:
        """Find out how often each value is read, and which slots are free."""
        cdef Value* values = self.values
        cdef size_t index
        values[0].readers = 1  # a value is kept by a read that never comes
        for index in range(width):
            values[links[index] >> FLAG_BITS].readers = 1
            look_up(self)
        for index in range(self.size):
            values[self.terms[index].rest >> FLAG_BITS].readers += 1
            values[self.terms[index].taken >> FLAG_BITS].readers += 1
            look_up(self)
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
        cdef size_t index
        cdef uint32_t rest, taken, slot
        cdef Term term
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
            look_up(self)
        return 0

    cdef int relink(self, uint32_t* links, size_t width) except -1 nogil:
        """Let each link lead to its value's slot, and rank the slots for the next window."""
        cdef double scale = <double>ranks_for(self.slots) / (width + 1)
        cdef size_t state
        cdef uint32_t slot
        for state in reversed(range(width)):
            slot = self.values[links[state] >> FLAG_BITS].slot
            links[state] = slot << FLAG_BITS | links[state] & SWAPPED
            self.ranks[slot] = <uint16_t>(state * scale)
            look_up(self)
        return 0
