# A profile holds the merged states of all positions with the same column heights. It is a sparse
# matrix: a row is a state of colour 0, a column one of colour 1, and an entry is the number of
# move sequences, or ways, that lead to that pair.
#
# A move maps a source's rows and its columns, each on their own. So the rows of all sources are
# sorted by where they arrive, and added up through a table by column, as in Gustavson's product of
# sparse matrices.
#
# The loops are short on purpose. Where a processor may not let a load pass an earlier store, as in
# many virtual machines, a store whose address takes several loads to find holds up all the rest.

cdef enum:
    MOST_ENTRIES = 1 << 26  # in all sources of one profile, so that a loop over them is short
    POLL_ENTRIES = 1 << 14
    BATCH = 256  # entries
    STRIDE = 4  # entries that are read at once, also past the end of a row
    LOOK_AHEAD = 12  # strips


ctypedef fused Limbs:  # the hot loop is compiled for ways of 1 limb, of 2, and of any number
    uint8_t
    uint16_t
    int


cdef struct Profile:
    States colours[2]
    uint32_t* starts  # the first entry of each row, and then the number of entries
    uint8_t* entries  # row by row; each is a field for its column and one for its ways
    uint32_t count  # of entries
    short column_bytes
    short way_bytes


cdef struct Inflow:  # a move that leads to a profile
    Profile* source
    Inflow* next  # to the same profile, or NULL
    uint32_t* arrivals[2]  # while that is built: its row for each row, and column for each column
    int cell  # that gets the stone
    char colour
    char mirrored  # the true source is the mirror image of `source`


cdef struct Reader:  # turns the entries of one source into those of the target
    const uint32_t* columns  # where each arrives
    uint64_t column_mask
    uint64_t way_mask
    size_t column_bytes
    size_t entry_bytes


cdef struct Strip:  # a row of a source
    const uint8_t* entries
    const Reader* reader
    uint32_t count
    uint32_t row  # in the target


cdef uint32_t[2] ONE_ROW = [0, 1]
cdef uint8_t[16] ONE_WAY
cdef Profile START  # before any move: one way, and no open line
ONE_WAY[0] = START.count = START.way_bytes = 1
START.colours[0] = START.colours[1] = States(NULL, &ONE_WAY[0], 1, 0)
START.starts, START.entries = &ONE_ROW[0], &ONE_WAY[0]


@cython.final
cdef class Merger:
    """The memory in which one thread builds profiles."""

    cdef Control control
    cdef Stepper rows
    cdef Stepper columns
    cdef Workspace space

    cdef uint32_t* by_row  # a number for each row of the target
    cdef uint32_t* by_column
    cdef uint64_t* latest  # for each column: the row of its latest sum, above ~(that sum's number)
    cdef uint64_t* batch  # some entries of the sources, in the form of sums
    cdef uint32_t* numbers  # for each of those, ~(the number of its sum)
    cdef Strip* strips  # in the order of their rows
    cdef size_t strip_count
    cdef Reader* readers  # one for each move
    cdef int limbs  # of the ways in a sum
    cdef uint64_t* sums  # the target's entries: a word with the row above the column, and the ways
    cdef size_t spare_sum  # takes the ways that complete a line of colour 1
    cdef Profile shape  # the sizes of the result

    def __cinit__(self, Control control not None):
        self.control, self.rows, self.columns = control, Stepper(control), Stepper(control)
        self.space = Workspace(control)

    cdef size_t merge(self, Inflow* moves, const uint64_t* empty, int limbs) except 0 nogil:
        """Build the profile with these empty cells, in which `limbs` hold the sum of all ways.
        Returns the bytes that `store` needs for it."""
        self.limbs = limbs
        self.make_room(moves)
        self.step_colour(self.rows, moves, 0, empty)
        self.step_colour(self.columns, moves, 1, empty)
        self.sort_strips(moves)
        self.add_strips()
        self.measure()
        return lay_out(&self.shape, NULL)

    cdef int make_room(self, Inflow* moves) except -1 nogil:
        """Provide for the arrivals, the strips and the sums."""
        cdef size_t rows = 0, columns = 0, entries = 0, count = 0, longest = 0
        cdef Inflow* move = moves
        while move != NULL:
            rows += move.source.colours[0].count
            columns += move.source.colours[1].count
            longest = max(longest, move.source.colours[1].count + BATCH + STRIDE)
            entries, count, move = entries + move.source.count, count + 1, move.next
        if entries > MOST_ENTRIES:
            with gil:
                raise MemoryBudgetExceeded(limit_met("memory"))
        self.strips = <Strip*>self.space.room(STRIPS, sizeof(Strip) * (rows + LOOK_AHEAD))
        self.readers = <Reader*>self.space.room(READERS, sizeof(Reader) * count)
        self.batch = <uint64_t*>self.space.room(BATCH_ENTRIES, 8 * longest * (1 + self.limbs))
        self.numbers = <uint32_t*>self.space.room(BATCH_NUMBERS, 4 * longest)
        self.sums = <uint64_t*>self.space.room(SUMS, 8 * (entries + 1) * (1 + self.limbs))
        self.spare_sum = entries
        cdef uint32_t* arrivals = <uint32_t*>self.space.room(ARRIVALS, 4 * (rows + columns))
        for colour in range(2):
            move = moves
            while move != NULL:
                move.arrivals[colour] = arrivals
                arrivals, move = arrivals + move.source.colours[colour].count, move.next
        return 0

    cdef int step_colour(self, Stepper stepper, Inflow* moves, int colour,
                         const uint64_t* empty) except -1 nogil:
        """Find where one colour's states arrive, from all sources."""
        cdef size_t count = 0
        cdef Inflow* move = moves
        while move != NULL:
            count, move = count + move.source.colours[colour].count, move.next
        stepper.aim(empty, count)
        move = moves
        while move != NULL:
            if move.source.count > POLL_ENTRIES:
                poll(self.control)
            stepper.advance(&move.source.colours[colour], move.cell, move.mirrored,
                            move.colour == colour, move.arrivals[colour])
            move = move.next
        return 0

    cdef int sort_strips(self, Inflow* moves) except -1 nogil:
        """List the rows of all sources in the order of the rows in which they arrive."""
        cdef size_t row, size, place = 0, rows = self.rows.count
        cdef uint32_t* places = <uint32_t*>self.space.zeros(BY_ROW, 4 * rows)
        cdef Inflow* move = moves
        self.latest = <uint64_t*>self.space.zeros(LATEST, 8 * self.columns.count)
        self.by_column = <uint32_t*>self.space.room(BY_COLUMN, 4 * self.columns.count)
        self.by_row = places
        while move != NULL:
            for row in range(move.source.colours[0].count):
                places[move.arrivals[0][row]] += 1
            move = move.next
        for row in range(rows):
            size, places[row] = places[row], place
            place += size
        self.strip_count, move = place, moves
        cdef Reader* reader = self.readers
        while move != NULL:
            place_strips(move, reader, places, self.strips)
            move, reader = move.next, reader + 1
        return 0

    cdef int add_strips(self) except -1 nogil:
        """Add up the entries of all strips, but for those in which the move makes a line."""
        cdef size_t count, strip = self.by_row[COMPLETED]
        cdef Watch watch = new_watch(self.control, POLL_ENTRIES)
        self.shape.count, self.latest[COMPLETED] = 0, ~<uint64_t>self.spare_sum
        while strip < self.strip_count:
            if self.limbs == 1:
                count = add_batch(self, &strip, <uint8_t>1)
            elif self.limbs == 2:
                count = add_batch(self, &strip, <uint16_t>2)
            else:
                count = add_batch(self, &strip, self.limbs)
            if interrupted(&watch, count):
                poll(self.control)
        return 0

    cdef void measure(self) noexcept nogil:
        """Find where each row ends, number the columns in use, and size the fields."""
        cdef uint32_t* ends = <uint32_t*>memset(self.by_row, 0, 4 * self.rows.count)
        cdef uint32_t* columns = self.by_column
        cdef const uint64_t* entry = self.sums
        cdef size_t index, used = 0, limbs = self.limbs
        cdef uint64_t top = 0
        for index in range(self.shape.count):
            ends[entry[0] >> 32] = index + 1
            top |= entry[limbs]
            entry += 1 + limbs
        for index in range(self.rows.count):
            used += ends[index] != 0
        self.shape.colours[0] = States(NULL, NULL, used, self.rows.line_count)
        used, self.latest[COMPLETED] = 0, 0
        for index in range(self.columns.count):
            used += self.latest[index] != 0
            columns[index] = used & -<size_t>(self.latest[index] != 0)
        self.shape.colours[1] = States(NULL, NULL, used, self.columns.line_count)
        self.shape.column_bytes = highest_bit(used | 1) // 8 + 1
        self.shape.way_bytes = 8 * (limbs - 1) + (highest_bit(top) // 8 + 1 if top else 0)

    cdef Profile* store(self, void* place, uint64_t* total) noexcept nogil:
        """Pack the profile that was built at `place`, and add all its ways to `total`."""
        cdef Profile* profile = <Profile*>place
        cdef size_t row, kept = 0
        profile[0] = self.shape
        lay_out(profile, <uint8_t*>place)
        profile.starts[0] = 0
        for row in range(self.rows.count):
            profile.starts[kept + 1] = self.by_row[row]
            kept += self.by_row[row] != 0
        self.rows.store(&profile.colours[0], self.by_row)
        self.columns.store(&profile.colours[1], self.by_column)
        if self.limbs == 1:
            store_entries(profile, self.sums, self.by_column, total, 1)
        else:
            store_entries(profile, self.sums, self.by_column, total, self.limbs)
        return profile


cdef void place_strips(Inflow* move, Reader* reader, uint32_t* places, Strip* to) noexcept nogil:
    """Put each row of a source at the next place of the row in which it arrives."""
    cdef const uint32_t* starts = move.source.starts
    cdef const uint32_t* rows = move.arrivals[0]
    cdef const uint8_t* entries = move.source.entries
    cdef size_t size = move.source.column_bytes + move.source.way_bytes
    cdef size_t row, first = 0, last, count = move.source.colours[0].count
    cdef uint32_t[BATCH] taken
    reader[0] = Reader(move.arrivals[1], field_mask(move.source.column_bytes),
                       field_mask(move.source.way_bytes), move.source.column_bytes, size)
    while first < count:
        last = min(count, first + BATCH)
        for row in range(first, last):
            taken[row - first] = places[rows[row]]
            places[rows[row]] += 1
        for row in range(first, last):
            to[taken[row - first]] = Strip(entries + starts[row] * size, reader,
                                           starts[row + 1] - starts[row], rows[row])
        first = last


cdef inline size_t add_batch(Merger merger, size_t* next_strip, Limbs given) noexcept nogil:
    """Add the next strips to the sums, and return how many entries they had."""
    cdef size_t limbs = given if Limbs is int else sizeof(Limbs)
    cdef const Strip* strip = merger.strips + next_strip[0]
    cdef const Strip* last = merger.strips + merger.strip_count
    cdef size_t known = merger.shape.count, size = 1 + limbs
    cdef uint64_t* end = merger.batch
    cdef const uint64_t* full = end + BATCH * size
    while strip < last and end < full:
        prefetch(strip[LOOK_AHEAD].entries)
        end, strip = unpack(strip, end, limbs), strip + 1
    next_strip[0] = strip - merger.strips
    cdef size_t count = <size_t>(end - merger.batch) // size
    number_entries(merger, count, size)
    memset(merger.sums + known * size, 0, 8 * size * (merger.shape.count - known))
    add_entries(merger.sums, merger.batch, count, merger.numbers, size)
    return count


cdef inline uint64_t* unpack(const Strip* strip, uint64_t* place, size_t limbs) noexcept nogil:
    """Write a strip's entries in the form of sums, and return their end. Most strips are short, and
    take one turn of the loop, which the processor can predict."""
    cdef Reader reader = strip.reader[0]
    cdef const uint8_t* entry = strip.entries
    cdef size_t size = 1 + limbs
    cdef uint64_t row = <uint64_t>strip.row << 32
    cdef uint64_t* end = place + strip.count * size
    while True:
        entry = unpack_entry(&reader, entry, row, place, limbs)
        entry = unpack_entry(&reader, entry, row, place + size, limbs)
        entry = unpack_entry(&reader, entry, row, place + 2 * size, limbs)
        entry = unpack_entry(&reader, entry, row, place + 3 * size, limbs)
        place += STRIDE * size
        if place >= end:
            return end


cdef inline const uint8_t* unpack_entry(const Reader* reader, const uint8_t* entry, uint64_t row,
                                        uint64_t* place, size_t limbs) noexcept nogil:
    """Write one entry, and return the next."""
    cdef size_t limb, offset = reader.column_bytes
    place[0] = row | reader.columns[load_field(entry) & reader.column_mask]
    place[1] = load_field(entry + offset) & reader.way_mask
    for limb in range(1, limbs):
        offset += 8
        place[1 + limb] = (load_field(entry + offset) & field_mask(reader.entry_bytes - offset)
                           if offset < reader.entry_bytes else 0)
    return entry + reader.entry_bytes


cdef inline void number_entries(Merger merger, size_t count, size_t size) noexcept nogil:
    """Find the sum for each entry of the batch: its column's latest, unless that is from an earlier
    row. Rows only rise and inverted numbers only fall, so this is a maximum, and no branch."""
    cdef uint64_t* latest = merger.latest
    cdef const uint64_t* batch = merger.batch
    cdef uint32_t* numbers = merger.numbers
    cdef uint64_t pair, old, new, known = merger.shape.count
    for index in range(count):
        pair = batch[index * size]
        old, new = latest[<uint32_t>pair], (pair | 0xFFFFFFFFU) - known
        known += old < new
        latest[<uint32_t>pair] = old = max(old, new)
        numbers[index] = <uint32_t>old
    merger.shape.count = known


cdef inline void add_entries(uint64_t* sums, const uint64_t* batch, size_t count,
                             const uint32_t* numbers, size_t size) noexcept nogil:
    """Add each entry to its sum."""
    cdef uint64_t word, carry
    for index in range(count):
        total, carry = sums + <uint32_t>~numbers[index] * size, 0
        total[0] = batch[index * size]
        for limb in range(1, size):
            word = batch[index * size + limb] + carry
            total[limb] += word
            carry = (word < carry) | (total[limb] < word)


cdef size_t lay_out(Profile* profile, uint8_t* place) noexcept nogil:
    """The bytes of a profile. Unless `place` is NULL, point its arrays into the memory there."""
    cdef size_t size = sizeof(Profile) + 4 * (profile.colours[0].count + 2)
    for colour in range(2):
        states = &profile.colours[colour]
        if place != NULL:
            states.lines = <int*>(place + size)
            states.bits = <uint8_t*>(states.lines + states.line_count)
        size += sizeof(int) * states.line_count
        size += (<size_t>(states.count + 1) * state_bytes(states.line_count) + 11) // 4 * 4
    if place != NULL:
        profile.starts, profile.entries = <uint32_t*>(place + sizeof(Profile)), place + size
    size += <size_t>(profile.count + STRIDE) * (profile.column_bytes + profile.way_bytes)
    return (size + 15) // 8 * 8


cdef inline void store_entries(Profile* profile, const uint64_t* entry, const uint32_t* columns,
                               uint64_t* total, int limbs) noexcept nogil:
    """Pack the sums, and add their ways to `total`. Only zeros are written past the last."""
    cdef uint8_t* place = profile.entries
    cdef int limb, column_bytes = profile.column_bytes, way_bytes = profile.way_bytes
    cdef uint64_t in_one_limb = 0
    cdef size_t _index
    for _index in range(profile.count):
        store_field(place, columns[<uint32_t>entry[0]] - 1)
        for limb in range(limbs):
            store_field(place + column_bytes + 8 * limb, entry[1 + limb])
        if limbs == 1:
            in_one_limb += entry[1]
        else:
            add_multiple(total, entry + 1, limbs, 1)
        place, entry = place + column_bytes + way_bytes, entry + 1 + limbs
    total[0] += in_one_limb
