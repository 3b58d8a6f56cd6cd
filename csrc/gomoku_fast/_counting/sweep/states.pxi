# The first half of planning: find the states, forwards from the one with no forced cell.
#
# The frontier is the cells that have both an earlier and a later line. A state has two bits for
# each: the lower says that the cell is forced to the mover, and the upper that it is forced to the
# opponent. A cell that leaves the frontier hands its two bits on to one that enters it.
#
# A stage is a few lines in a row. States that differ in a cell which none of them touches cannot
# meet within it. So the states are dealt into buckets by those cells, and each bucket goes through
# the whole stage by itself, in the cache. Its states keep their numbers until a cell leaves.

cdef enum:
    FEWEST_LINES = 6  # that a stage may take; one with many buckets may take more
    LINES_FOR_A_BIT = 4
    MOST_BUCKETS = 1 << 13
    SOURCE_BITS = 25  # a take packs the number of its state, the cells that it forces, and a link
    FORCED_BITS = 13
    STATE_BITS = 29  # of a number among all buckets
    SMALLEST_BLOCK = 1 << 10  # bytes

cdef double CELLS_FOR_A_BIT = 0.6  # that a stage leaves aside, to tell its buckets apart


cdef struct Step:  # what one line does to a state; a mask has the mover's bits, unless noted
    uint64_t* before  # the line's cells in the frontier before the step
    uint64_t* after  # and in the frontier after it
    uint64_t* kept  # both bits of the cells that are in both frontiers
    uint64_t* fatal[2]  # for each colour, the later lines that this one may help to fill
    int fatal_count[2]
    int* mirror  # for each bit, its place in the mirror image; NULL if the step has no mirror
    int fresh  # the line's cells that no earlier line has
    int colours  # bit 0 if it is a line of the mover, and bit 1 if of the opponent
    bint forgets  # it is the last line of some cell
    bint may_swap  # both colours have the same lines


@cython.final
@cython.internal
cdef class Steps:
    """The steps of `order`. `mirrors` maps a place to a symmetry after it."""

    cdef Step* steps
    cdef size_t words  # in a state, and in a mask
    cdef list frontiers  # before each line, the mover's bits of the frontier as one number
    cdef list touched  # and those that the line reads or writes
    cdef Tape memory
    cdef dict last  # for each cell, the place in `order` of its last line
    cdef dict bits  # for each cell of the frontier, the mask of its lower bit
    cdef list free_bits

    def __cinit__(self, Control control not None, dict lines not None, list order not None,
                  dict mirrors not None):
        self.memory, self.frontiers, self.touched = Tape(control, SMALLEST_BLOCK), [0], []
        self.steps = <Step*>self.memory.memory.array(len(order), sizeof(Step))
        cdef dict completed = self.survey(order)
        cdef dict inner = {}  # the later lines that lie wholly in the frontier, with their masks
        cdef bint may_swap = set(lines.values()) == {3}
        for place, line in enumerate(order):
            control.check()
            step = self.steps + <size_t>place
            step.colours, step.may_swap = lines[line], may_swap
            inner.pop(line, None)
            after = self.move_frontier(step, line, place)
            for later in completed.get(place, ()):
                inner[later] = self.mask(later)
            for colour in range(2):
                fatal = [mask << colour for later, mask in inner.items()
                         if mask & after and <int>lines[later] >> colour & 1]
                step.fatal[colour], step.fatal_count[colour] = self.store(fatal), len(fatal)
            if place in mirrors:
                step.mirror = self.store_mirror(mirrors[place])

    cdef int* store_mirror(self, list symmetry) except NULL:
        """For each bit of the frontier, its place in the image."""
        cdef int* places = <int*>self.memory.memory.array(64 * self.words, sizeof(int))
        cdef int bit, image
        for cell, mask in self.bits.items():
            bit, image = mask.bit_length() - 1, self.bits[symmetry[cell]].bit_length() - 1
            places[bit], places[bit + 1] = image, image + 1
        return places

    cdef dict survey(self, list order):
        """Size the states. For each place: the later lines that it brings wholly into them."""
        cdef dict first = {}, completed = {}
        cdef int latest
        self.last, self.bits = {}, {}
        for place, line in enumerate(order):
            latest = 0
            for cell in <tuple>line:
                latest = max(latest, <int>first.setdefault(cell, place))
                self.last[cell] = place
            if latest < place:
                completed.setdefault(latest, []).append(line)
        changes = [0] * len(order)  # of the frontier's size
        for cell, place in first.items():
            changes[place] += 1
            changes[self.last[cell]] -= 1
        cdef int widest = max(accumulate(changes), default=0)
        self.free_bits = [1 << bit for bit in range(<object>(2 * widest - 2), -1, -2)]
        self.words = max(1, (widest + 31) // 32)
        return completed

    cdef object move_frontier(self, Step* step, tuple line, int place):
        """Let the line's cells leave or enter the frontier, and return its mask after that."""
        cdef list fresh = [cell for cell in line if cell not in self.bits]
        cdef list ending = [cell for cell in line if <int>self.last[cell] == place]
        before, leaving = self.mask(line), self.mask(ending)
        self.free_bits += [self.bits.pop(cell) for cell in ending if cell in self.bits]
        for cell in fresh:
            if <int>self.last[cell] > place:
                self.bits[cell] = self.free_bits.pop()
        after = self.mask(line)
        step.before = self.store([before, after, 3 * leaving])
        step.after, step.kept = step.before + self.words, step.before + 2 * self.words
        for word in range(self.words):
            step.kept[word] = ~step.kept[word]
        step.fresh, step.forgets = len(fresh), len(ending) > 0
        self.frontiers.append(self.frontiers[place] ^ leaving | after)
        self.touched.append(before | after)
        return after

    cdef object mask(self, cells):
        """The mover's bits of those `cells` that are in the frontier."""
        return sum([self.bits.get(cell, 0) for cell in cells])

    cdef uint64_t* store(self, list masks) except NULL:
        """Some masks in a row."""
        cdef uint64_t* words = <uint64_t*>self.memory.take(8 * self.words * len(masks))
        put_words(words, masks, self.words)
        return words

    cdef tuple stage_from(self, int first, size_t buckets):
        """Where a stage ends that leaves enough cells for so many buckets, and their bits."""
        cdef int stop = first + 1, bits = highest_bit(buckets)
        cdef int end = min(first + FEWEST_LINES + LINES_FOR_A_BIT * bits, len(self.touched))
        aside = self.frontiers[first] & ~self.touched[first]
        while stop < end and self.steps[stop - 1].mirror == NULL and (
                (aside & ~self.touched[stop]).bit_count() >= CELLS_FOR_A_BIT * bits):
            aside, stop = aside & ~self.touched[stop], stop + 1
        return stop, 3 * aside


cdef inline uint64_t swapped(uint64_t word) noexcept nogil:
    """A word of a state, with the colours exchanged."""
    return (word & 0x5555555555555555ULL) << 1 | (word >> 1) & 0x5555555555555555ULL


cdef inline uint64_t cells_in(uint64_t mask) noexcept nogil:
    """The number of the mover's bits. Not every processor has an instruction for it."""
    mask = (mask + (mask >> 2)) & 0x3333333333333333ULL
    return ((mask + (mask >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline uint32_t order_colours(uint64_t* state, size_t words) noexcept nogil:
    """Replace a state by its colour swap if that is less, and return whether it was."""
    cdef uint64_t top = 0
    for word in range(words):
        top = state[word] if state[word] else top
    cdef bint swap = swapped(top) < top
    for word in range(words):
        state[word] ^= (state[word] ^ swapped(state[word])) & (0 - <uint64_t>swap)
    return swap


cdef uint32_t order_mirror(const Step* step, uint64_t* state, uint64_t* image,
                           size_t words) noexcept nogil:
    """Replace a state by its mirror `image` if that is less; whether that swapped its colours."""
    cdef uint64_t rest
    cdef size_t word
    cdef int bit
    for word in range(words):
        image[word] = 0
    for word in range(words):
        rest = state[word]
        while rest:
            bit = step.mirror[64 * word + lowest_bit(rest)]
            image[bit >> 6] |= (<uint64_t>1) << (bit & 63)
            rest &= rest - 1
    cdef uint32_t swap = step.may_swap and order_colours(image, words)
    word = words - 1
    while word > 0 and image[word] == state[word]:
        word -= 1
    if image[word] >= state[word]:
        return 0
    memcpy(state, image, 8 * words)
    return swap


cdef inline uint32_t bucket_of(const uint64_t* state, const uint64_t* aside, size_t words,
                               size_t buckets) noexcept nogil:
    """It depends only on the cells `aside`, and not on exchanging the colours."""
    cdef uint64_t cells, mixed = 0
    for word in range(words):
        cells = state[word] & aside[word]
        mixed = hash_word(mixed ^ min(cells, swapped(cells)))
    return <uint32_t>((mixed >> 32) * buckets >> 32)


cdef size_t take_line(Size* size, const Step* step, int colour, const uint64_t* states,
                      size_t width, uint64_t* takes, uint64_t* results) noexcept nogil:
    """Force the line's cells in the states whose term does not vanish; how many those are."""
    cdef size_t index, word, line, open_count = 0, count = 0, words = words_in(size)
    cdef const uint64_t* fatal = step.fatal[colour]
    cdef uint64_t clash, missing, forced
    cdef bint survives
    for index in range(width):
        clash = 0
        for word in range(words):
            clash |= states[index * words + word] & step.before[word] << (1 - colour)
        takes[open_count] = index
        open_count += clash == 0
    for index in range(open_count):
        state, result = states + takes[index] * words, results + count * words
        forced, survives = step.fresh, True
        for word in range(words):
            forced += cells_in(step.before[word] & ~state[word] >> colour)
            result[word] = state[word] & step.kept[word] | step.after[word] << colour
        for line in range(<size_t>step.fatal_count[colour]):
            missing = 0
            for word in range(words):
                missing |= fatal[line * words + word] & ~result[word]
            survives &= missing != 0
        takes[count] = takes[index] | forced << SOURCE_BITS
        count += survives
    return count


cdef struct Crossing:  # how the states of one bucket get across one line
    uint32_t* left_out  # a link for each state; NULL if they keep their numbers
    uint64_t* takes  # those of the mover, and then those of the opponent
    uint32_t take_counts[2]
    uint32_t width


@cython.final
cdef class Stage:
    """The links across a few lines. A state is numbered within its bucket, or among all."""

    cdef size_t lines
    cdef size_t buckets
    cdef uint32_t* entries  # for each state that the stage before left, its link into this one
    cdef uint32_t* starts  # for each bucket and one more: its first state before the lines
    cdef uint32_t* ends  # and after them
    cdef Crossing* crossings  # for each bucket and line
    cdef size_t widest  # the most states in a bucket
    cdef readonly size_t states  # before each line, added up
    cdef readonly size_t takes
    cdef Buffer entry_memory
    cdef Tape links

    def __cinit__(self, Control control not None, size_t lines, size_t buckets, size_t width):
        self.lines, self.buckets = lines, buckets
        self.links = Tape(control, SMALLEST_BLOCK + lines * width // 4)
        self.entry_memory = Buffer(control, 4 * width)
        self.entries = <uint32_t*>self.entry_memory.data
        self.starts = <uint32_t*>self.links.memory.array(buckets + 1, 4)
        self.ends = <uint32_t*>self.links.memory.array(buckets + 1, 4)
        self.crossings = <Crossing*>self.links.memory.array(buckets * lines, sizeof(Crossing))


@cython.final
@cython.internal
cdef class Explorer:
    """Holds the states between two stages, and makes the next stage."""

    cdef Control control
    cdef Steps steps
    cdef int place  # of the next line
    cdef Stage stage  # the latest
    cdef Tape found  # the states that it left
    cdef uint64_t** found_by_bucket
    cdef KeyTable table  # the states of one bucket
    cdef Scratch keys
    cdef Scratch links
    cdef Scratch takes

    def __cinit__(self, Control control not None, lines, order, mirrors):
        self.control, self.steps = control, Steps(control, lines, order, mirrors)
        self.table, self.stage = KeyTable(control), Stage(control, 0, 1, 0)
        self.keys, self.links, self.takes = Scratch(control), Scratch(control), Scratch(control)
        self.begin_finding(1, 1)
        self.found_by_bucket[0], self.stage.ends[1] = self.steps.store([0]), 1

    cdef void begin_finding(self, size_t buckets, size_t width):
        """Drop the states that were found."""
        self.found = Tape(self.control, SMALLEST_BLOCK + 2 * self.steps.words * width)
        self.found_by_bucket = <uint64_t**>self.found.memory.array(buckets, sizeof(uint64_t*))

    cdef Stage next_stage(self, Size* size, size_t bucket_size):
        """Take all states across the next few lines."""
        cdef size_t bucket, words = words_in(size), width = self.stage.ends[self.stage.buckets]
        cdef size_t buckets = min(width // bucket_size + 1, <size_t>MOST_BUCKETS)
        stop, aside_bits = self.steps.stage_from(self.place, buckets)
        cdef Stage stage = Stage(self.control, stop - self.place, buckets, width)
        cdef Buffer dealt = Buffer(self.control, 8 * words * width)
        cdef const uint64_t* aside = self.steps.store([aside_bits])
        with nogil:
            self.choose_buckets(size, stage, aside)
            self.deal(size, stage, <uint64_t*>dealt.data)
        self.begin_finding(buckets, width)
        self.stage = stage
        with nogil:
            for bucket in range(buckets):
                self.cross_stage(size, bucket, <uint64_t*>dealt.data + stage.starts[bucket] * words)
        self.place = stop
        return stage

    cdef int choose_buckets(self, Size* size, Stage stage, const uint64_t* aside) except -1 nogil:
        """Link each state, or its mirror image, to its bucket. `starts` gets where those end."""
        cdef size_t words = words_in(size)
        cdef const Step* step = self.steps.steps + max(self.place - 1, 0)
        cdef uint64_t* image = <uint64_t*>self.keys.of(8 * words)
        cdef uint32_t bucket, swap = 0
        for source in range(self.stage.buckets):
            poll(self.control)
            state = self.found_by_bucket[source]
            for index in range(self.stage.ends[source], self.stage.ends[source + 1]):
                if step.mirror != NULL:
                    swap = order_mirror(step, state, image, words)
                bucket = bucket_of(state, aside, words, stage.buckets)
                stage.entries[index] = bucket << 1 | swap
                stage.starts[bucket] += 1
                state += words
        for source in range(stage.buckets):
            stage.starts[source + 1] += stage.starts[source]
        return 0

    cdef int deal(self, Size* size, Stage stage, uint64_t* dealt) except -1 nogil:
        """Fill each bucket from its end, and link each state to its place."""
        cdef size_t source, index, place, words = words_in(size)
        for source in reversed(range(self.stage.buckets)):
            poll(self.control)
            first, entries = self.stage.ends[source], stage.entries + self.stage.ends[source]
            for index in reversed(range(self.stage.ends[source + 1] - first)):
                stage.starts[entries[index] >> 1] -= 1
                place = stage.starts[entries[index] >> 1]
                entries[index] = <uint32_t>place << 1 | entries[index] & SWAPPED
                memcpy(dealt + place * words, self.found_by_bucket[source] + index * words,
                       8 * words)
        return 0

    cdef int cross_stage(self, Size* size, size_t bucket, const uint64_t* states) except -1 nogil:
        """Take one bucket across all lines of the stage."""
        cdef size_t line, width = self.stage.starts[bucket + 1] - self.stage.starts[bucket]
        for line in range(self.stage.lines if width else 0):
            step = self.steps.steps + self.place + line
            crossing = self.stage.crossings + bucket * self.stage.lines + line
            crossing.width = <uint32_t>width
            self.cross_line(size, step, states, line == 0 or step.forgets, crossing)
            self.stage.states += width
            self.stage.takes += crossing.take_counts[0] + crossing.take_counts[1]
            states, width = self.table.table.keys, self.table.table.size
            self.stage.widest = max(self.stage.widest, width, crossing.width)
            if self.stage.widest >> SOURCE_BITS or (self.stage.ends[bucket] + width) >> STATE_BITS:
                with gil:
                    raise MemoryBudgetExceeded(limit_met("states", 2**29))
        cdef size_t words = words_in(size) * width
        self.found_by_bucket[bucket] = <uint64_t*>self.found.copy(states, 8 * words)
        self.stage.ends[bucket + 1] = self.stage.ends[bucket] + <uint32_t>width
        return 0

    cdef int cross_line(self, Size* size, const Step* step, const uint64_t* states, bint renumbers,
                        Crossing* crossing) except -1 nogil:
        """Put the successors of some states into the table, and store the links to them."""
        cdef size_t index, word, width = crossing.width, words = words_in(size)
        cdef size_t moving = width if renumbers else 0, count = moving
        cdef uint64_t* keys = <uint64_t*>self.keys.of(3 * width * 8 * words)
        cdef uint32_t* links = <uint32_t*>self.links.of(3 * width * 4)
        cdef uint64_t* takes = <uint64_t*>self.takes.of(2 * width * 8)
        for index in range(moving):
            for word in range(words):
                keys[index * words + word] = states[index * words + word] & step.kept[word]
        for colour in range(2):
            if step.colours >> colour & 1:
                crossing.take_counts[colour] = <uint32_t>take_line(
                    size, step, colour, states, width, takes + count - moving, keys + count * words)
                count += crossing.take_counts[colour]
        memset(links, 0, 4 * count)
        for index in range(count if step.may_swap else 0):
            links[index] = order_colours(keys + index * words, words)
        if renumbers:
            self.table.reset(words, count + count // 2, False)
        number_keys(size, self.table, keys, count, links)
        for index in range(count - moving):
            takes[index] |= <uint64_t>links[moving + index] << SOURCE_BITS + FORCED_BITS
        if renumbers:
            crossing.left_out = <uint32_t*>self.stage.links.copy(links, 4 * width)
        crossing.takes = <uint64_t*>self.stage.links.copy(takes, 8 * (count - moving))
        return 0


def explore(Control control not None, lines, order, mirrors, size_t bucket_size):
    """The stages that take the lines in this `order`, with about so many states in a bucket."""
    cdef Explorer explorer = Explorer(control, lines, order, mirrors)
    stages = []
    while explorer.place < len(order):
        if explorer.steps.words == 1:
            stages.append(explorer.next_stage(<OneWord*>NULL, bucket_size))
        elif explorer.steps.words == 2:
            stages.append(explorer.next_stage(<TwoWords*>NULL, bucket_size))
        else:
            stages.append(explorer.next_stage(&explorer.steps.words, bucket_size))
    return stages
