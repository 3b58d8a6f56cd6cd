# What the filled cells tell the future about one colour: which of its lines are still possible.
#
# A line's remainder is its empty cells. A line is *open* if it has both filled and empty cells;
# of open lines with equal remainders one is kept. A state has one bit for each open line, set if
# that line's remainder contains the remainder of a line that is still possible. So two pasts have
# the same bits when the same sets of further stones complete a line, and merging them is exact.

cdef enum:
    COMPLETED = 0  # the number of the state in which a stone has made a line
    VALUES = 256  # of a byte


cdef struct States:  # one colour's states in a profile
    int* lines  # the open lines; bit i of a state stands for lines[i]
    uint8_t* bits  # a field of state_bytes(line_count) for each state
    uint32_t count
    int line_count


cdef struct Lists:  # list i is items[starts[i]:starts[i + 1]]
    int* starts
    int* items


cdef inline int state_bytes(int line_count) noexcept nogil:
    """The size of a stored state."""
    return (line_count + 7) // 8


cdef Lists stored_lists(Arena memory, list given) except *:
    """Some lists of numbers in native form."""
    cdef int index, size = 0
    cdef Lists lists = Lists(<int*>memory.array(len(given) + 1, sizeof(int)),
                             <int*>memory.array(sum(map(len, given)), sizeof(int)))
    for index in range(len(given)):
        for item in given[index]:
            lists.items[size] = item
            size += 1
        lists.starts[index + 1] = size
    return lists


@cython.final
@cython.internal
cdef class LineSet:
    """One colour's lines, as tuples of cell numbers, each with its mirror image."""

    cdef int count
    cdef int cell_count
    cdef Lists cells  # of each line
    cdef Lists through  # the lines through each cell
    cdef int* mirror  # each line's mirror image
    cdef Arena memory

    def __cinit__(self, Control control not None, int cells, dict images not None):
        numbers, through = {}, [[] for _ in range(cells)]
        for number, line in enumerate(images):
            numbers[line] = number
            for cell in line:
                through[cell].append(number)
        self.count, self.cell_count, self.memory = len(images), cells, Arena(control)
        self.cells = stored_lists(self.memory, list(images))
        self.through = stored_lists(self.memory, through)
        self.mirror = stored_lists(self.memory, [[numbers[each] for each in images.values()]]).items


@cython.final
@cython.internal
cdef class Stepper:
    """Collects the states of one target, reached from sources with one stone fewer."""

    cdef LineSet line_set
    cdef Workspace space

    cdef int* lines  # the target's open lines
    cdef int line_count
    cdef int words  # in a state of the target, with at least one bit to spare
    cdef int* lacking  # for each line, the size of its remainder
    cdef int* blocked_at  # for each line, -1 or one of its cells
    cdef uint64_t* holders  # for each cell, the open lines that lack it; all bits if it is filled
    cdef uint64_t* images  # for each line, the bits that it sets; all bits if it is complete
    cdef uint64_t* tables  # for each word, byte of a source state and value: the bits that it sets

    cdef uint64_t* states  # the target's, by number
    cdef uint32_t count
    cdef uint32_t* slots  # of their hash table: 0, or a state's number + 1
    cdef int slot_bits

    def __cinit__(self, Control control not None):
        self.space = Workspace(control)

    cdef int aim(self, const uint64_t* empty, size_t most_states) except -1 nogil:
        """Begin the target that has these empty cells."""
        cdef size_t count = self.line_set.count, cells = self.line_set.cell_count
        self.lines = <int*>self.space.room(LINES, count * sizeof(int))
        self.lacking = <int*>self.space.room(LACKING, count * sizeof(int))
        self.blocked_at = <int*>self.space.room(BLOCKED_AT, count * sizeof(int))
        self.words = self.count_lacking(empty) // 64 + 1
        self.holders = <uint64_t*>self.space.room(HOLDERS, 8 * self.words * cells)
        self.images = <uint64_t*>self.space.room(IMAGES, 8 * self.words * count)
        self.tables = <uint64_t*>self.space.room(TABLES, 8 * self.words * table_size(count))
        self.choose_lines(empty)
        return self.clear_states(most_states + 2)

    cdef int count_lacking(self, const uint64_t* empty) noexcept nogil:
        """Measure every remainder, list all open lines, and return how many there are."""
        cdef Lists cells = self.line_set.cells
        cdef int line, index, lacking, count = 0
        for line in range(self.line_set.count):
            lacking = 0
            for index in range(cells.starts[line], cells.starts[line + 1]):
                lacking += has_bit(empty, cells.items[index])
            self.lacking[line], self.blocked_at[line], self.lines[count] = lacking, -1, line
            count += (lacking > 0) & (lacking < cells.starts[line + 1] - cells.starts[line])
        self.line_count = count
        return count

    cdef inline void find_image(self, int line) noexcept nogil:
        """Find the open lines, of those chosen so far, whose remainders contain this line's."""
        cdef Lists cells = self.line_set.cells
        cdef uint64_t bits
        for word in range(self.words):
            bits = field_mask(8)
            for index in range(cells.starts[line], cells.starts[line + 1]):
                bits &= self.holders[cells.items[index] * self.words + word]
            self.images[line * self.words + word] = bits

    cdef inline bint is_repeated(self, int line) noexcept nogil:
        """Whether a line with the same remainder has been chosen."""
        cdef uint64_t bits
        self.find_image(line)
        for word in range(self.words):
            bits = self.images[line * self.words + word]
            while bits:
                if self.lacking[self.lines[64 * word + lowest_bit(bits)]] == self.lacking[line]:
                    return True
                bits &= bits - 1
        return False

    cdef void choose_lines(self, const uint64_t* empty) noexcept nogil:
        """Keep one open line for each remainder, and find the images of all lines."""
        cdef Lists cells = self.line_set.cells
        cdef int cell, word, candidate, line, index, count = 0
        for word in range(self.words):
            for cell in range(self.line_set.cell_count):
                self.holders[cell * self.words + word] = <uint64_t>has_bit(empty, cell) - 1
        for candidate in range(self.line_count):
            line = self.lines[candidate]
            if not self.is_repeated(line):
                for index in range(cells.starts[line], cells.starts[line + 1]):
                    word = cells.items[index] * self.words + count // 64
                    self.holders[word] |= (<uint64_t>1) << count % 64
                self.lines[count] = line
                count += 1
        self.line_count = count
        for line in range(self.line_set.count):
            self.find_image(line)

    cdef int clear_states(self, size_t most_states) except -1 nogil:
        """Empty the table, but for the completed state. It never has to grow."""
        self.slot_bits = highest_bit(most_states) + 1
        self.states = <uint64_t*>self.space.room(STATES, 8 * self.words * most_states)
        self.slots = <uint32_t*>self.space.zeros(SLOTS, sizeof(uint32_t) << self.slot_bits)
        memset(self.states, 0xFF, 8 * self.words)
        self.slots[spread(self.states, self.words) >> 64 - self.slot_bits] = COMPLETED + 1
        self.count = 1
        return 0

    cdef void tabulate(self, States* source, int cell, bint mirrored, bint own) noexcept nogil:
        """Work out the step from `source`, or from its mirror image, that puts a stone on `cell`:
        this colour's `own`, or the other's."""
        cdef Lists cells = self.line_set.cells, through = self.line_set.through
        cdef int word, index, line
        for word in range(self.words):
            table = self.tables + word * table_size(source.line_count)
            for index in range(table_size(source.line_count) // VALUES):
                table[index * VALUES] = 0
            for index in range(through.starts[cell], through.starts[cell + 1]):
                line = through.items[index]
                if not own:
                    self.blocked_at[line] = cell
                elif self.lacking[line] == cells.starts[line + 1] - cells.starts[line] - 1:
                    table[0] |= self.images[line * self.words + word]  # its first stone
            for index in range(source.line_count):
                line = source.lines[index]
                line = self.line_set.mirror[line] if mirrored else line
                extend_table(table + index // 8 * VALUES, 1 << index % 8,
                             self.images[line * self.words + word]
                             & (<uint64_t>((self.blocked_at[line] == cell) & (not own)) - 1))

    cdef void advance(self, States* source, int cell, bint mirrored, bint own,
                      uint32_t* numbers) noexcept nogil:
        """Take that step from every source state, and write where each arrives."""
        self.tabulate(source, cell, mirrored, own)
        cdef uint64_t* stepped = self.states + (<size_t>self.count + 1) * self.words
        if self.words == 1 and source.line_count < 64:  # the compiler drops the inner loops
            step_states(self, source, stepped, 1, 1)
            number_states(self, stepped, source.count, numbers, 1)
        else:
            step_states(self, source, stepped, source.line_count // 64 + 1, self.words)
            number_states(self, stepped, source.count, numbers, self.words)

    cdef void store(self, States* stored, const uint32_t* in_use) noexcept nogil:
        """Write the open lines, and the states for which `in_use` is not 0."""
        cdef int word, size = state_bytes(self.line_count), words = self.words
        cdef const uint64_t* states = self.states
        cdef uint8_t* place = stored.bits
        cdef size_t index
        memcpy(stored.lines, self.lines, self.line_count * sizeof(int))
        for index in range(self.count):
            for word in range((size + 7) // 8):
                store_field(place + 8 * word, states[index * words + word])
            place += size * (in_use[index] != 0)


cdef inline int table_size(int line_count) noexcept nogil:
    """The entries in the tables of one word: eight tables for each word of a source state."""
    return (line_count // 64 + 1) * 8 * VALUES


cdef inline void extend_table(uint64_t* table, int size, uint64_t image) noexcept nogil:
    """Double a table, for one more bit of the byte."""
    for value in range(size):
        table[size + value] = table[value] | image


cdef inline uint64_t look_up(const uint64_t* tables, uint64_t bits) noexcept nogil:
    """The bits that the lower half of a word sets."""
    return (tables[bits & 255] | tables[VALUES + (bits >> 8 & 255)]
            | tables[2 * VALUES + (bits >> 16 & 255)] | tables[3 * VALUES + (bits >> 24 & 255)])


cdef inline void step_states(Stepper stepper, States* source, uint64_t* stepped,
                             int source_words, int words) noexcept nogil:
    """Write the successor of every source state."""
    cdef int word, part, size = state_bytes(source.line_count)
    cdef uint64_t bits, image, last_mask = field_mask(size - 8 * (source_words - 1))
    cdef const uint8_t* state = source.bits
    cdef const uint64_t* tables = stepper.tables
    cdef size_t _index
    for _index in range(source.count):
        for word in range(words):
            image = 0
            for part in range(source_words):
                table = tables + word * table_size(source.line_count) + part * 8 * VALUES
                bits = load_field(state + 8 * part)
                bits &= last_mask if part == source_words - 1 else field_mask(8)
                image |= look_up(table, bits)
                if size > 4:
                    image |= look_up(table + 4 * VALUES, bits >> 32)
            stepped[word] = image
        state, stepped = state + size, stepped + words


cdef inline uint64_t spread(const uint64_t* state, int words) noexcept nogil:
    """A hash in the top bits. One product is enough here."""
    return state[0] * 0x9E3779B97F4A7C15ULL if words == 1 else hash_key(state, words)


cdef inline void number_states(Stepper stepper, const uint64_t* stepped, size_t count,
                               uint32_t* numbers, int words) noexcept nogil:
    """Number states, and keep the new ones."""
    cdef uint64_t* states = stepper.states
    cdef uint32_t* slots = stepper.slots
    cdef int word, shift = 64 - stepper.slot_bits
    cdef size_t index, slot, known = stepper.count
    for index in range(count):
        slot = spread(stepped, words) >> shift
        while slots[slot] and not same_key(states + <size_t>(slots[slot] - 1) * words, stepped,
                                           words):
            slot = (slot + 1) & (field_mask(8) >> shift)
        if not slots[slot]:
            for word in range(words):
                states[known * words + word] = stepped[word]
            known += 1
            slots[slot] = known
        numbers[index] = slots[slot] - 1
        stepped += words
    stepper.count = known
