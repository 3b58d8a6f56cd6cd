"""Follows the frontier along an order of the lines: the cells that have both an earlier and a
later line. A cell that leaves the frontier hands its two bits on to one that enters it."""
cimport cython


cdef int widest_frontier(dict first, dict last, int steps) except -1:
    """The most cells that are in the frontier at once."""
    cdef int size = 0, widest = 0
    cdef list changes = [0] * steps
    for cell, place in first.items():
        changes[place] += 1
        changes[last[cell]] -= 1
    for change in changes:
        size += change
        widest = max(widest, size)
    return widest


@cython.final
cdef class Steps:
    """The steps of `order`, one at a time. `mirrors` maps a place to a symmetry after it."""

    def __cinit__(self, Control control not None, dict lines not None, list order not None,
                  dict mirrors not None):
        self.control, self.lines, self.order, self.mirrors = control, lines, order, mirrors
        self.last, self.completed, self.inner, self.bits = {}, {}, {}, {}
        cdef dict first = {}
        cdef int latest
        for place, line in enumerate(order):
            latest = 0
            for cell in <tuple>line:
                latest = max(latest, <int>first.setdefault(cell, place))
                self.last[cell] = place
            self.completed.setdefault(latest, []).append(line)
        cdef int widest = widest_frontier(first, self.last, len(order))
        self.free_bits = list(range(2 * widest - 2, -1, -2))
        self.step.words = max(1, (widest + 31) // 32)
        self.step.may_swap = set(lines.values()) == {3}

    cdef int advance(self, int place) except -1:
        """Make `step` that of the next line, which has this place in the order."""
        cdef Step* step = &self.step
        cdef list later = self.inner_lines(place)
        cdef int colour, words = step.words
        self.memory = Buffer(self.control, 8 * words * (3 + 2 * len(later) + 32))
        step.before = <uint64_t*>self.memory.data
        step.after, step.kept = step.before + words, step.before + 2 * words
        step.colours, step.mirror = self.lines[self.order[place]], NULL
        self.move_frontier(place)
        for colour in range(2):
            step.fatal[colour] = step.before + words * (3 + colour * len(later))
            step.fatal_count[colour] = 0
            for line in later:
                if <int>self.inner[line] >> colour & 1:
                    self.mark(step.fatal[colour] + words * step.fatal_count[colour], line, colour)
                    step.fatal_count[colour] += 1
        if place in self.mirrors:
            step.mirror = <int*>(step.before + words * (3 + 2 * len(later)))
            for cell, bit in self.bits.items():
                step.mirror[<int>bit] = self.bits[self.mirrors[place][cell]]
                step.mirror[<int>bit + 1] = step.mirror[<int>bit] + 1
        return 0

    cdef int move_frontier(self, int place) except -1:
        """Let the line's cells leave or enter the frontier, and fill in the masks of that."""
        cdef Step* step = &self.step
        cdef int word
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
        return 0

    cdef list inner_lines(self, int place):
        """The later lines that meet this one, and lie wholly in the frontier after it."""
        for line in self.completed.get(place, ()):
            self.inner[line] = self.lines[line]
        del self.inner[self.order[place]]
        cdef set cells = set(self.order[place])
        return [line for line in self.inner if not cells.isdisjoint(line)]

    cdef void mark(self, uint64_t* mask, tuple cells, int colour):
        """Set one colour's bits of those `cells` that are in the frontier."""
        cdef int bit
        for cell in cells:
            bit = self.bits.get(cell, -1)
            if bit >= 0:
                mask[bit >> 6] |= (<uint64_t>1) << ((bit & 63) + colour)
