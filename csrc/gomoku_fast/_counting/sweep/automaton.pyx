"""The sweep for one colour alone. It is small, so it also serves to compare cell orders."""
cimport cython
from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memset

from gomoku_fast._counting.gravity.line_states cimport COMPLETED, LineSet


@cython.final
cdef class Automaton:
    """Grows by one layer for each cell that is decided."""

    def __cinit__(self, Control control not None, LineSet lines not None):
        self.control, self.transitions, self.widths = control, [], [1]
        self.current, self.spare = Stepper(control, lines), Stepper(control, lines)
        self.states = States(NULL, 0, &self.no_bits, 1)
        self.stones = Buffer(control, sizeof(uint16_t))
        memset(self.undecided, 0xFF, sizeof(self.undecided))

    def decide(self, int cell):
        """Add the layer of one more cell, and return how many states follow it."""
        cdef size_t width = self.states.count
        cdef Buffer layer = Buffer(self.control, 2 * width * sizeof(uint32_t))
        if self.spare is None or not 0 <= cell < self.spare.lines.cells:
            raise ValueError("there is no such cell to decide")
        self.undecided[cell >> 6] &= ~((<uint64_t>1) << (cell & 63))
        with nogil:
            self.spare.aim(self.undecided, 2 * width)
            self.spare.prepare(&self.states, cell, False)
            self.spare.advance(&self.states, False, <uint32_t*>layer.data)
            self.spare.advance(&self.states, True, <uint32_t*>layer.data + width)
        self.current, self.spare = self.spare, self.current
        self.states = self.current.target
        self.count_stones(layer, width)
        self.transitions.append(layer)
        self.widths.append(self.states.count)
        return self.states.count

    def finish(self):
        """Free all but the transitions."""
        self.current = self.spare = self.stones = None

    cdef int count_stones(self, Buffer transitions, size_t width) except -1:
        """Carry the most stones of each state over to the new layer."""
        cdef Buffer stones = Buffer(self.control, self.states.count * sizeof(uint16_t))
        cdef uint16_t* before = <uint16_t*>self.stones.data
        cdef uint16_t* after = <uint16_t*>stones.data
        cdef uint32_t successor
        cdef size_t state
        cdef int own
        for own in range(2):
            for state in range(width):
                successor = (<uint32_t*>transitions.data)[own * width + state]
                if successor != COMPLETED:
                    after[successor] = max(after[successor], before[state] + own)
                    self.most_stones = max(self.most_stones, after[successor])
        self.stones = stones
        return 0
