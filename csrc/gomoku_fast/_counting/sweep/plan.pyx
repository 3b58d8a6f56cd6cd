"""Builds the sweep's plan from the automata of the two colours."""
cimport cython

from gomoku_fast._runtime.control cimport Buffer, poll
from gomoku_fast._counting.sweep.kernel cimport EDGE_PADDING
from gomoku_fast._runtime.key_table cimport Keys, number_key, prefetch_slot
from gomoku_fast._counting.gravity.line_states cimport COMPLETED
from gomoku_fast._runtime.native cimport highest_bit

cdef enum:
    BATCH = 32  # states whose slots are fetched together
    POLL_STATES = 1 << 14
    SWAPPED = 1
    DEAD = 2


cdef struct Arrival:
    uint64_t key
    uint32_t kind  # 0, SWAPPED or DEAD


cdef inline Arrival arrive(Keys* table, uint64_t first, uint64_t second, int shift,
                           bint may_swap) noexcept nogil:
    """The key of a pair of states, with its slot on its way to the cache."""
    if first == COMPLETED or second == COMPLETED:
        return Arrival(0, DEAD)
    cdef bint swapped = may_swap & (first < second)
    cdef uint64_t exchange = (first ^ second) & (0 - <uint64_t>swapped)
    cdef uint64_t key = (first ^ exchange) << shift | (second ^ exchange)
    prefetch_slot(table, key)
    return Arrival(key, swapped)


cdef Side side_of(Automaton automaton, int layer) except *:
    """One layer of an automaton."""
    cdef uint32_t* successors = <uint32_t*>(<Buffer>automaton.transitions[layer]).data
    return Side(successors, successors + <size_t>automaton.widths[layer])


@cython.final
cdef class Plan:
    """Grows one layer at a time, so that a hopeless count can be given up early."""

    def __cinit__(self, Control control not None, Automaton mover not None,
                  Automaton opponent not None):
        cdef uint64_t start = 0
        if len(mover.widths) != len(opponent.widths):
            raise ValueError("the automata differ in length")
        self.control, self.mover, self.opponent = control, mover, opponent
        self.edges, self.widths = [], [1]
        self.current, self.spare = KeyTable(control), KeyTable(control)
        self.current.reset(1, 1, True)
        number_key(&self.current.table, &start, 1)

    def extend(self):
        """Add the next layer, and return how many states follow it."""
        cdef int layer = len(self.edges)
        if self.current is None:
            raise ValueError("the plan is complete")
        cdef size_t width = self.current.table.size
        cdef Buffer edges = Buffer(self.control, 3 * (width + EDGE_PADDING) * sizeof(uint32_t))
        cdef Side mover = side_of(self.mover, layer), opponent = side_of(self.opponent, layer)
        cdef int shift = highest_bit(self.opponent.widths[layer + 1]) + 1
        cdef bint narrow = highest_bit(self.mover.widths[layer + 1]) + 1 + shift <= 32
        self.spare.take_slots(self.current)
        with nogil:
            self.spare.reset(1, width + width // 4, narrow)
            self.link(mover, opponent, shift, <uint32_t*>edges.data)
        self.current, self.spare, self.shift = self.spare, self.current, shift
        self.edges.append(edges)
        self.widths.append(self.current.table.size)
        if len(self.widths) == len(self.mover.widths):
            self.current = self.spare = self.mover = self.opponent = None
        return self.widths[layer + 1]

    cdef int link(self, Side mover, Side opponent, int shift, uint32_t* edges) except -1 nogil:
        """Write the edges of the current layer, numbering the next layer's states in `spare`."""
        cdef Keys* table = &self.spare.table
        cdef Arrival[3 * BATCH] arrivals
        cdef bint may_swap = self.mover is self.opponent
        cdef size_t batch, start, index, count, width = self.current.table.size
        cdef uint64_t key, mine, theirs
        for batch in range((width + BATCH - 1) // BATCH):
            start = batch * BATCH
            count = min(width - start, <size_t>BATCH)
            if start % POLL_STATES == 0:
                poll(self.control)
            self.spare.reserve(3 * count)
            for index in range(count):
                key = self.current.table.keys[start + index]
                mine, theirs = key >> self.shift, key & (((<uint64_t>1) << self.shift) - 1)
                arrivals[3 * index] = arrive(
                    table, mover.without[mine], opponent.without[theirs], shift, may_swap)
                arrivals[3 * index + 1] = arrive(
                    table, mover.with_stone[mine], opponent.without[theirs], shift, may_swap)
                arrivals[3 * index + 2] = arrive(
                    table, mover.without[mine], opponent.with_stone[theirs], shift, may_swap)
            for index in range(3 * count):
                if arrivals[index].kind != DEAD:
                    edges[3 * start + index] = (
                        2 * (number_key(table, &arrivals[index].key, 1) + 1) + arrivals[index].kind)
        return 0
