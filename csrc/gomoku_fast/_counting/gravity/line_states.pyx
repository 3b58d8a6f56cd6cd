"""One colour's states, and how deciding one more cell changes them. The .pxd defines them."""
cimport cython
from libc.string cimport memcpy, memset

from gomoku_fast._runtime.control cimport poll
from gomoku_fast._runtime.key_table cimport number_key
from gomoku_fast._runtime.native cimport lowest_bit

MOST_EMPTY_CELLS = MAX_CELLS

cdef enum:
    BATCH = 1024


cdef inline bint has_bit(const uint64_t* bits, int index) noexcept nogil:
    """Whether a bit is set."""
    return (bits[index >> 6] >> (index & 63)) & 1


cdef inline void set_bit(uint64_t* bits, int index) noexcept nogil:
    """Set a bit."""
    bits[index >> 6] |= (<uint64_t>1) << (index & 63)


@cython.final
cdef class LineSet:
    """One colour's lines: a sorted list of sorted tuples of cell numbers."""

    def __cinit__(self, Control control not None, int cells, list lines not None, mirror=None):
        cdef int line, cell = 0
        if not 0 < cells <= MAX_CELLS:
            raise ValueError("too many or too few cells")
        self.cells, self.count, self.words = cells, len(lines), (cells + 63) // 64
        self.memory = Buffer(control, self.count * (8 * self.words + sizeof(Span) + sizeof(int))
                             + (cells + 1) * sizeof(int))
        self.sets = <uint64_t*>self.memory.data
        self.spans = <Span*>(self.sets + self.count * self.words)
        self.mirror = <int*>(self.spans + self.count)
        self.first_with = self.mirror + self.count
        for line in range(self.count):
            self.store(line, lines[line])
            self.mirror[line] = line if mirror is None else mirror[line]
            while cell <= lines[line][0]:
                self.first_with[cell] = line
                cell += 1
        for cell in range(cell, cells + 1):
            self.first_with[cell] = self.count

    cdef int store(self, int line, cells) except -1:
        """Record one line's cells."""
        cdef int cell
        for cell in cells:
            if not 0 <= cell < self.cells:
                raise ValueError("a line has a cell that does not exist")
            set_bit(self.sets + line * self.words, cell)
        self.spans[line] = Span(min(cells) // 64, max(cells) // 64 + 1)
        return 0

    cdef inline bint within(self, int line, const uint64_t* cells) noexcept nogil:
        """Whether all of a line is among `cells`."""
        cdef int word
        for word in range(self.spans[line].low, self.spans[line].high):
            if self.sets[line * self.words + word] & ~cells[word]:
                return False
        return True

    cdef inline bint avoids(self, int line, const uint64_t* cells) noexcept nogil:
        """Whether none of a line is among `cells`."""
        cdef int word
        for word in range(self.spans[line].low, self.spans[line].high):
            if self.sets[line * self.words + word] & cells[word]:
                return False
        return True

    cdef inline bint covered(self, int line, int by, const uint64_t* undecided) noexcept nogil:
        """Whether the remainder of `by` contains that of `line`."""
        cdef int word
        for word in range(self.spans[line].low, self.spans[line].high):
            if (self.sets[line * self.words + word] & undecided[word]
                    & ~self.sets[by * self.words + word]):
                return False
        return True

    cdef bint holds_whole_line(self, int line, const uint64_t* undecided) noexcept nogil:
        """Whether a line's remainder contains a line that has no decided cell."""
        cdef int word, cell, other
        cdef uint64_t rest
        for word in range(self.spans[line].low, self.spans[line].high):
            rest = self.sets[line * self.words + word] & undecided[word]
            while rest:
                cell = 64 * word + lowest_bit(rest)
                rest &= rest - 1
                for other in range(self.first_with[cell], self.first_with[cell + 1]):
                    if self.within(other, undecided) and self.covered(other, line, undecided):
                        return True
        return False

    cdef int find_open(self, const uint64_t* undecided, int* found) noexcept nogil:
        """List the open lines, and return how many there are."""
        cdef int line, index, count = 0
        for line in range(self.count):
            if self.within(line, undecided) or self.avoids(line, undecided):
                continue
            for index in range(count):
                if (self.covered(line, found[index], undecided)
                        and self.covered(found[index], line, undecided)):
                    break
            else:
                if not self.holds_whole_line(line, undecided):
                    found[count] = line
                    count += 1
        return count


@cython.final
cdef class Stepper:
    """Collects the states of one target, reached from sources with one decided cell fewer."""

    def __cinit__(self, Control control not None, LineSet lines not None):
        cdef int words = state_words(lines.count)
        self.control, self.lines, self.reached = control, lines, KeyTable(control)
        self.memory = Buffer(control, 4 * 8 * words + lines.count * sizeof(int))
        self.image_memory = Buffer(control, 8 * min(lines.count, 64))
        self.started = <uint64_t*>self.memory.data
        self.through = self.started + words
        self.completing = self.through + words
        self.successor = self.completing + words
        self.target.lines = <int*>(self.successor + words)

    cdef int aim(self, const uint64_t* undecided, size_t expected) except -1 nogil:
        """Begin a target, with about `expected` states."""
        memcpy(self.undecided, undecided, 8 * self.lines.words)
        self.target.line_count = self.lines.find_open(undecided, self.target.lines)
        self.target.count = 0
        return self.reached.reset(state_words(self.target.line_count), expected, False)

    cdef void add_image(self, int line, uint64_t* bits) noexcept nogil:
        """Set the target bits that hold while `line` is possible."""
        cdef int index
        for index in range(self.target.line_count):
            if self.lines.covered(line, self.target.lines[index], self.undecided):
                set_bit(bits, index)

    cdef int prepare(self, States* source, int cell, bint mirrored) except -1 nogil:
        """Work out the step from `source`, or from its mirror image, that decides `cell`."""
        cdef int index, line, words = state_words(self.target.line_count)
        cdef size_t size = 8 * <size_t>words * source.line_count
        if self.image_memory.size < size:
            with gil:
                self.image_memory = Buffer(self.control, 2 * size)
        self.images = <uint64_t*>memset(self.image_memory.data, 0, size)
        memset(self.started, 0, 3 * 8 * state_words(self.lines.count))  # through and completing too
        for index in range(source.line_count):
            line = self.lines.mirror[source.lines[index]] if mirrored else source.lines[index]
            if has_bit(self.lines.sets + line * self.lines.words, cell):
                set_bit(self.through, index)
            if self.lines.avoids(line, self.undecided):
                set_bit(self.completing, index)
            else:
                self.add_image(line, self.images + index * words)
        self.start_lines(cell)
        return 0

    cdef void start_lines(self, int cell) noexcept nogil:
        """Handle the lines of which `cell` is the first to be decided."""
        cdef uint64_t[CELL_WORDS] before
        cdef int line
        memcpy(before, self.undecided, 8 * self.lines.words)
        set_bit(before, cell)
        self.always_completes = False
        for line in range(self.lines.first_with[cell + 1]):
            if (has_bit(self.lines.sets + line * self.lines.words, cell)
                    and self.lines.within(line, before)):
                self.always_completes |= self.lines.avoids(line, self.undecided)
                self.add_image(line, self.started)

    cdef inline uint32_t follow(self, const uint64_t* state, int words, bint own) noexcept nogil:
        """The target state's number if the cell gets this colour's stone (`own`), or does not."""
        cdef int word, part, target_words = self.reached.table.words
        cdef uint64_t alive, gathered
        cdef const uint64_t* images
        for word in range(words if own else 0):
            if self.always_completes or state[word] & self.completing[word]:
                return COMPLETED
        for part in range(target_words):
            gathered = self.started[part] if own else 0
            for word in range(words):
                alive = state[word] if own else state[word] & ~self.through[word]
                while alive:
                    images = self.images + (64 * word + lowest_bit(alive)) * target_words
                    gathered |= images[part]
                    alive &= alive - 1
            self.successor[part] = gathered
        return number_key(&self.reached.table, self.successor, target_words)

    cdef int advance(self, States* source, bint own, uint32_t* numbers) except -1 nogil:
        """Take the prepared step from every source state, and write where each arrives."""
        cdef int words = state_words(source.line_count)
        cdef size_t state
        for state in range(source.count):
            if state % BATCH == 0:
                poll(self.control)
                self.reached.reserve(min(source.count - state, <size_t>BATCH))
            numbers[state] = self.follow(source.bits + state * words, words, own)
        self.target.bits, self.target.count = self.reached.table.keys, self.reached.table.size
        return 0
