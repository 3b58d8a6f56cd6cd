"""Counting under gravity: the merged states of all positions with the same column heights.

Such a profile draws only on the profiles with one stone fewer. So threads share nothing but
finished profiles, and each table is small enough for the cache.
"""
cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gomoku_fast._runtime.control cimport Buffer, Control, Watch, interrupted, new_watch, poll
from gomoku_fast._runtime.key_table cimport KeyTable, Keys, number_key, prefetch_slot
from gomoku_fast._counting.gravity.line_states cimport (
    CELL_WORDS, COMPLETED, LineSet, States, Stepper, state_words,
)
from gomoku_fast._runtime.limbs cimport add_multiple, as_integer
from gomoku_fast._runtime.native cimport highest_bit

cdef enum:
    BATCH = 64
    POLL_STATES = 1 << 14


cdef struct Pairs:
    States colours[2]
    uint64_t* keys  # (first colour's state << shift) | second colour's state
    uint64_t* ways  # the move sequences that lead to each key: `limbs` words, lowest first
    size_t count
    int shift
    int limbs


cdef struct Source:
    Pairs* pairs
    int cell  # that the move fills
    bint mirrored  # the true source is the mirror image of `pairs`
    uint32_t* arrivals[2]  # for each colour, where its states arrive


cdef size_t copy_states(States* copy, States* states, char* place) noexcept nogil:
    """Copy `states` to `place`, unless that is NULL; returns the bytes that this takes."""
    cdef size_t bits = 8 * states.count * state_words(states.line_count)
    if place != NULL:
        copy[0] = States(<int*>memcpy(place + bits, states.lines, sizeof(int) * states.line_count),
                         states.line_count, <uint64_t*>memcpy(place, states.bits, bits),
                         states.count)
    return bits + 8 * ((states.line_count + 1) // 2)


@cython.final
cdef class Profile:
    """Made from Python, it is the starting position. A Merger makes all others."""

    cdef Pairs pairs
    cdef Buffer memory
    cdef uint64_t[2] start  # the starting position's bits and key, and its one way
    cdef readonly object ways  # the move sequences without a line that lead here

    def __cinit__(self):
        self.start[1] = self.ways = 1
        self.pairs.colours[0] = self.pairs.colours[1] = States(NULL, 0, &self.start[0], 1)
        self.pairs.keys, self.pairs.ways = self.start, self.start + 1
        self.pairs.count = self.pairs.limbs = 1

    @property
    def states(self):
        """How many merged states it has."""
        return self.pairs.count


@cython.final
cdef class Merger:
    """The scratch memory in which one thread builds profiles."""

    cdef Control control
    cdef Watch watch
    cdef Stepper first
    cdef Stepper second
    cdef KeyTable reached
    cdef Buffer ways
    cdef size_t cleared  # the keys whose ways have been set to 0
    cdef int shift
    cdef int limbs

    def __cinit__(self, Control control not None, LineSet first not None, LineSet second not None):
        self.control, self.reached, self.ways = control, KeyTable(control), Buffer(control, 0)
        self.first, self.second = Stepper(control, first), Stepper(control, second)
        self.watch = new_watch(control, POLL_STATES)

    def merge(self, list sources not None, bytes undecided not None, int mover):
        """The profile whose empty cells are the bits of `undecided`, after a move of colour 0
        or 1. Each source is (its profile, the cell filled, whether it is mirrored)."""
        cdef uint64_t[CELL_WORDS] cells
        cdef int count = len(sources)
        cdef Buffer memory = self.describe(sources)
        memset(cells, 0, sizeof(cells))
        memcpy(cells, <char*>undecided, min(<size_t>len(undecided), sizeof(cells)))
        self.limbs = sum([source[0].ways for source in sources]).bit_length() // 64 + 1
        with nogil:
            self.step_colour(self.first, <Source*>memory.data, count, cells, 0, mover == 0)
            self.step_colour(self.second, <Source*>memory.data, count, cells, 1, mover == 1)
            self.join(<Source*>memory.data, count)
        return self.keep()

    cdef Buffer describe(self, list sources):
        """The sources as an array of Source, followed by the room for their arrivals."""
        cdef Profile profile
        cdef size_t states = 0
        cdef int colour
        for profile, _, _ in sources:
            states += profile.pairs.colours[0].count + profile.pairs.colours[1].count
        cdef Buffer memory = Buffer(self.control, len(sources) * sizeof(Source) + 4 * states)
        cdef Source* source = <Source*>memory.data
        cdef uint32_t* room = <uint32_t*>(source + len(sources))
        for profile, cell, mirrored in sources:
            source.pairs, source.cell, source.mirrored = &profile.pairs, cell, mirrored
            for colour in range(2):
                source.arrivals[colour] = room
                room += profile.pairs.colours[colour].count
            source += 1
        return memory

    cdef int step_colour(self, Stepper stepper, Source* sources, int count, uint64_t* undecided,
                         int colour, bint own) except -1 nogil:
        """Bring one colour's states over from all sources."""
        cdef States* states
        cdef int index
        stepper.aim(undecided, 2 * sources[0].pairs.colours[colour].count)
        for index in range(count):
            states = &sources[index].pairs.colours[colour]
            stepper.prepare(states, sources[index].cell, sources[index].mirrored)
            stepper.advance(states, own, sources[index].arrivals[colour])
        return 0

    cdef int join(self, Source* sources, int count) except -1 nogil:
        """Add up the ways to each pair of states."""
        cdef size_t batch, start, widest = 0
        cdef int index
        for index in range(count):
            widest = max(widest, sources[index].pairs.count)
        self.shift, self.cleared = highest_bit(self.second.target.count | 1) + 1, 0
        self.reached.reset(1, 2 * widest,
                           highest_bit(self.first.target.count | 1) + 1 + self.shift <= 32)
        for index in range(count):
            for batch in range((sources[index].pairs.count + BATCH - 1) // BATCH):
                start = batch * BATCH
                if interrupted(&self.watch, BATCH):
                    poll(self.control)
                self.make_room()
                self.add_batch(&sources[index], start)
        return 0

    cdef int make_room(self) except -1 nogil:
        """Reserve keys and zeroed ways for one more batch."""
        cdef size_t wanted = self.reached.table.size + BATCH, each = 8 * self.limbs
        self.reached.reserve(BATCH)
        if self.ways.size < wanted * each:
            with gil:
                self.ways = enlarged(self.ways, 2 * wanted * each)
        memset(<char*>self.ways.data + self.cleared * each, 0, (wanted - self.cleared) * each)
        self.cleared = wanted
        return 0

    cdef void add_batch(self, Source* source, size_t start) noexcept nogil:
        """Move a batch of a source's pairs, except those in which the move makes a line."""
        cdef Pairs* pairs = source.pairs
        cdef Keys* table = &self.reached.table
        cdef uint64_t[BATCH] keys
        cdef size_t[BATCH] origins
        cdef uint64_t first, second, low_bits = ((<uint64_t>1) << pairs.shift) - 1
        cdef size_t index, number, count = 0
        for index in range(start, min(start + BATCH, pairs.count)):
            first = source.arrivals[0][pairs.keys[index] >> pairs.shift]
            second = source.arrivals[1][pairs.keys[index] & low_bits]
            keys[count], origins[count] = first << self.shift | second, index
            prefetch_slot(table, keys[count])
            count += (first != COMPLETED) & (second != COMPLETED)
        for index in range(count):
            number = number_key(table, &keys[index], 1)
            add_multiple(<uint64_t*>self.ways.data + number * self.limbs,
                         pairs.ways + origins[index] * pairs.limbs, min(pairs.limbs, self.limbs), 1)

    cdef Profile keep(self):
        """Copy the result out of the scratch memory."""
        cdef Profile profile = Profile()
        cdef Pairs* pairs = &profile.pairs
        cdef size_t index, count = self.reached.table.size
        cdef size_t first = copy_states(NULL, &self.first.target, NULL)
        cdef size_t second = copy_states(NULL, &self.second.target, NULL)
        profile.memory = Buffer(self.control, first + second + 8 * (count + 1) * (1 + self.limbs))
        cdef char* place = <char*>profile.memory.data
        pairs.count, pairs.shift, pairs.limbs = count, self.shift, self.limbs
        pairs.keys = <uint64_t*>(place + first + second)
        pairs.ways = pairs.keys + count
        cdef uint64_t* total = pairs.ways + count * self.limbs
        with nogil:
            copy_states(&pairs.colours[0], &self.first.target, place)
            copy_states(&pairs.colours[1], &self.second.target, place + first)
            memcpy(pairs.keys, self.reached.table.keys, 8 * count)
            memcpy(pairs.ways, self.ways.data, 8 * count * self.limbs)
            for index in range(count):
                add_multiple(total, pairs.ways + index * self.limbs, self.limbs, 1)
        profile.ways = as_integer(total, self.limbs)
        return profile


cdef Buffer enlarged(Buffer old, size_t size):
    """A larger buffer that begins with the same bytes."""
    cdef Buffer larger = Buffer(old.control, size)
    memcpy(larger.data, old.data, old.size)
    return larger
