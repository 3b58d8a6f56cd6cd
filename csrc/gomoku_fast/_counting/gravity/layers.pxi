# All profiles after some number of moves, and single profiles for a forecast.

cdef enum:
    LARGE_PAGE = 1 << 21
    BUFFER_SLACK = 64  # what a Buffer adds to its size
    SMALLEST_BLOCK = 1 << 12
    POLL_STEPS = 1 << 16
    POLL_BYTES = 1 << 12
    CELL_WORDS = 65  # the most in a set of cells
    EVEN = 2  # the place of the profile in which the colours have had their turns
    LEADS = 2 * EVEN + 1
    NODE_WORDS = 3


cdef struct FrameCell:
    int mirror  # the cell itself, unless mirror images are merged
    bint is_lowest  # of its column
    int barred  # the colour that may not play here, or -1


cdef struct ProfileNode:  # begins the value of a profile's key; two totals of ways follow
    Inflow* moves  # that lead to it
    Profile* profile  # NULL if no game gets here
    Shelf* shelf  # NULL for the start


cdef struct Shelf:  # begins a block of memory that holds profiles
    int64_t last_use  # the last profile of the next layer that needs any of them
    size_t used


@cython.final
cdef class Frame:
    """What stays the same during a count: both colours' lines, and a FrameCell's fields for each
    cell that was empty at its start, column by column from the bottom. Colour 0 moves first."""

    cdef Control control
    cdef Buffer memory
    cdef FrameCell* cells
    cdef int count
    cdef int words  # in a set of cells
    cdef int columns
    cdef LineSet first
    cdef LineSet second

    def __cinit__(self, Control control not None, list cells not None, first, second):
        if len(cells) >= 64 * CELL_WORDS:
            raise ValueError("these are too many cells")
        self.control, self.first = control, LineSet(control, len(cells), first)
        self.second = LineSet(control, len(cells), second)
        self.count, self.words = len(cells), len(cells) // 64 + 1
        self.memory = Buffer(control, self.count * sizeof(FrameCell))
        self.cells = <FrameCell*>self.memory.data
        for number, (mirror, is_lowest, barred) in enumerate(cells):
            self.cells[number] = FrameCell(mirror, is_lowest, barred)
            self.columns += is_lowest

    cdef void read_cells(self, uint64_t* bits, cells):
        """Write a set of different cells."""
        memset(bits, 0, 8 * self.words)
        for cell in cells:
            flip_bit(bits, cell)


@cython.final
cdef class ProfileLayer:
    """Made from a Frame alone it is the start, and `following` plans the next.

    A profile's key is its empty cells, and then those of its mirror image, which it stands for too.
    Threads share nothing but finished profiles.
    """

    cdef Frame frame
    cdef KeyTable keys
    cdef Buffer move_memory
    cdef int limbs  # of a total
    cdef int colour  # of the next stone
    cdef list blocks
    cdef list source_blocks  # of the layer before, until they have been used
    cdef size_t block_size
    cdef int64_t next_number
    cdef Buffer worker_memory
    cdef int64_t* working_on  # for each thread, a number below which it needs no sources
    cdef list mergers  # one for each thread
    cdef readonly size_t moves  # between profiles, to this layer
    cdef readonly size_t entries  # that those moves carry

    def __cinit__(self, Frame frame not None, int limbs=0):
        cdef uint64_t[2 * CELL_WORDS] key
        self.frame, self.limbs, self.blocks = frame, max(1, limbs), []
        self.keys = KeyTable(frame.control, 2 * frame.words, NODE_WORDS + 2 * self.limbs)
        if limbs == 0:
            frame.read_cells(key, range(frame.count))
            frame.read_cells(key + frame.words, range(frame.count))
            self.keys.value_for(key)
            self.node(0).profile, self.total(0, True)[0] = &START, 1

    cdef inline ProfileNode* node(self, size_t number) noexcept nogil:
        """The node of a profile."""
        return <ProfileNode*>self.keys.value_at(number)

    cdef inline uint64_t* total(self, size_t number, bint running) noexcept nogil:
        """The ways that arrive at a profile, or those of them that make no line."""
        return self.keys.value_at(number) + NODE_WORDS + running * self.limbs

    def following(self):
        """The next layer, still to be built. It takes over this one's profiles."""
        if self.blocks is None:
            raise ValueError("this layer has been followed already")
        limbs = (self.ways((), ())[1] * self.frame.columns).bit_length() // 64 + 1
        cdef ProfileLayer layer = ProfileLayer(self.frame, limbs)
        cdef size_t number, most_moves = 0
        self.move_memory = self.source_blocks = None
        for number in range(self.keys.table.size):  # one move may come with its mirror image
            most_moves += (self.node(number).profile != NULL) * (self.frame.columns + 1)
        layer.move_memory = Buffer(self.frame.control, most_moves * sizeof(Inflow))
        with nogil:
            self.list_moves(layer)
        layer.colour = 1 - self.colour
        layer.block_size = block_size(sum([(<Buffer>block).size for block in self.blocks]))
        layer.source_blocks, self.blocks = self.blocks, None
        return layer

    cdef int list_moves(self, ProfileLayer layer) except -1 nogil:
        """Make every move from every profile. Targets are numbered as they turn up, so each source
        is finished with soon."""
        cdef Watch watch = new_watch(self.frame.control, POLL_STEPS)
        cdef FrameCell* cells = self.frame.cells
        for source in range(self.keys.table.size):
            if interrupted(&watch, self.frame.count * self.frame.words):
                poll(self.frame.control)
            empty = self.keys.table.keys + source * 2 * self.frame.words
            for cell in range(self.frame.count if self.node(source).profile != NULL else 0):
                if (has_bit(empty, cell) and cells[cell].barred != self.colour
                        and (cells[cell].is_lowest or not has_bit(empty, cell - 1))):
                    self.add_move(layer, source, cell)
        return 0

    cdef int add_move(self, ProfileLayer layer, size_t source, int cell) except -1 nogil:
        """Of a target and its mirror image, the one with the lower key is kept."""
        cdef uint64_t[3 * CELL_WORDS] key  # the empty cells, their image, and the first again
        cdef int words = self.frame.words, image = self.frame.cells[cell].mirror, word = 0
        memcpy(key, self.keys.table.keys + source * 2 * words, 16 * words)
        cdef bint was_symmetric = same_key(key, key + words, words)
        flip_bit(key, cell)
        flip_bit(key + words, image)
        memcpy(key + 2 * words, key, 8 * words)
        while word < words - 1 and key[word] == key[words + word]:
            word += 1
        if key[word] <= key[words + word]:
            self.link(source, layer, key, cell, False)
        if key[word] >= key[words + word] and not was_symmetric:
            self.link(source, layer, key + words, image, True)
        return 0

    cdef int link(self, size_t source, ProfileLayer layer, const uint64_t* key, int cell,
                  bint mirrored) except -1 nogil:
        """Give the profile with this key in the next layer a move, and the ways that it brings."""
        cdef ProfileNode* node = self.node(source)
        cdef uint64_t* value = layer.keys.value_for(key)
        cdef int64_t target = (value - layer.keys.value_at(0)) // layer.keys.value_words
        cdef Inflow* move = <Inflow*>layer.move_memory.data + layer.moves
        move[0] = Inflow(node.profile, layer.node(target).moves, [NULL, NULL], cell, self.colour,
                         mirrored)
        layer.node(target).moves = move
        layer.moves, layer.entries = layer.moves + 1, layer.entries + node.profile.count
        add_multiple(value + NODE_WORDS, self.total(source, True), min(self.limbs, layer.limbs), 1)
        if node.shelf != NULL:
            node.shelf.last_use = max(node.shelf.last_use, target)
        return 0

    def build(self, list mergers not None):
        """Build all profiles, on a thread for each merger."""
        self.worker_memory, self.mergers = Buffer(self.frame.control, 8 * len(mergers)), mergers
        self.working_on = <int64_t*>self.worker_memory.data
        on_threads(self.frame.control, self._work, len(mergers))

    def _work(self, int thread):
        """Build profiles until none is left."""
        try:
            self.build_share(<Merger?>self.mergers[thread], thread)
        finally:  # after a failure, the other threads must find nothing left to do
            atomic_write(&self.next_number, self.keys.table.size)

    cdef void build_share(self, Merger merger, int thread):
        """Build the profiles that one thread takes."""
        cdef Buffer block = None
        cdef Shelf* shelf = NULL
        cdef int64_t number
        cdef size_t size
        cdef Watch watch = new_watch(self.frame.control, POLL_BYTES)
        merger.rows.line_set, merger.columns.line_set = self.frame.first, self.frame.second
        with nogil:
            while self.take_number(thread, &number):
                size = self.merge(merger, number)
                if interrupted(&watch, size):
                    poll(self.frame.control)
                if merger.shape.count == 0:
                    continue
                if shelf == NULL or shelf.used + size > block.size:
                    with gil:
                        block = self.new_block(sizeof(Shelf) + size)
                    shelf = <Shelf*>block.data
                self.node(number).shelf = shelf
                self.node(number).profile = merger.store(<char*>shelf + shelf.used,
                                                         self.total(number, True))
                shelf.used += size
        self.free_sources()

    cdef bint take_number(self, int thread, int64_t* number) noexcept nogil:
        """Give a thread the next profile to build, if one is left."""
        number[0] = atomic_add(&self.next_number, 1)
        atomic_write(&self.working_on[thread], number[0])
        return number[0] < <int64_t>self.keys.table.size

    cdef size_t merge(self, Merger merger, size_t number) except 0 nogil:
        """Build a profile in the merger, with no more limbs than its ways need."""
        cdef int limbs = self.limbs
        while limbs > 1 and self.total(number, False)[limbs - 1] == 0:
            limbs -= 1
        return merger.merge(self.node(number).moves,
                            self.keys.table.keys + number * 2 * self.frame.words, limbs)

    cdef Buffer new_block(self, size_t size):
        """A further block for profiles, in place of those that have been used."""
        self.free_sources()
        cdef Buffer block = Buffer(self.frame.control, max(size, self.block_size))
        (<Shelf*>block.data)[0] = Shelf(-1, sizeof(Shelf))
        self.blocks.append(block)
        return block

    cdef void free_sources(self):
        """Free the blocks of the layer before that no thread can need any more."""
        cdef int64_t unfinished = INT64_MAX
        cdef Buffer block
        for thread in range(len(self.mergers)):
            unfinished = min(unfinished, atomic_read(&self.working_on[thread]))
        self.source_blocks = [block for block in self.source_blocks
                              if (<Shelf*>block.data).last_use >= unfinished]

    def ways(self, filled, empty):
        """The move sequences that arrive in this layer, and those of them that make no line.
        Only profiles count in which the given cells are filled, and empty."""
        cdef uint64_t[CELL_WORDS] filled_bits, empty_bits
        cdef int side, words = self.frame.words
        cdef Arena memory = Arena(self.frame.control)
        cdef uint64_t* arrived = <uint64_t*>memory.array(self.limbs + 1, 8)
        cdef uint64_t* running = <uint64_t*>memory.array(self.limbs + 1, 8)
        self.frame.read_cells(filled_bits, filled)
        self.frame.read_cells(empty_bits, empty)
        with nogil:
            poll(self.frame.control)
            for number in range(self.keys.table.size):
                key = self.keys.table.keys + number * 2 * words
                for side in range(1 if same_key(key, key + words, words) else 2):
                    if has_cells(key + side * words, filled_bits, empty_bits, words):
                        add_multiple(arrived, self.total(number, False), self.limbs, 1)
                        add_multiple(running, self.total(number, True), self.limbs, 1)
        return as_integer(arrived, self.limbs + 1), as_integer(running, self.limbs + 1)


cdef bint has_cells(const uint64_t* key, const uint64_t* filled, const uint64_t* empty,
                    int words) noexcept nogil:
    """Whether a set of empty cells has none of `filled`, and all of `empty`."""
    for word in range(words):
        if key[word] & filled[word] or ~key[word] & empty[word]:
            return False
    return True


cdef size_t block_size(size_t layer_size) noexcept:
    """A small share of a layer. Whole large pages are much the cheapest to get from the system."""
    if layer_size < 12 * LARGE_PAGE:
        return SMALLEST_BLOCK + layer_size // 32
    return (layer_size // 64 // LARGE_PAGE + 1) * LARGE_PAGE - BUFFER_SLACK


@cython.final
cdef class SampledProfile:
    """One profile without the rest of its layer, to measure how large profiles are.

    Made from a Frame it is the start, and `after` builds the others along a single order of their
    cells. Any colour may come next, so that the colourings of other orders turn up too, but neither
    may lead by more than a few stones.
    """

    cdef Frame frame
    cdef uint64_t[CELL_WORDS] empty
    cdef Profile* profiles[LEADS]  # by the stones of colour 0; NULL for those without an entry
    cdef list memory
    cdef int colour  # whose turn it is
    cdef readonly size_t entries  # of the real profile
    cdef readonly size_t size  # its bytes, without the ways
    cdef readonly size_t load  # its entries, rows and columns
    cdef readonly size_t carried  # the load that the last step moved
    cdef readonly int merges  # the profiles that the last step built

    def __cinit__(self, Frame frame not None, bint is_start=True):
        self.frame, self.memory = frame, []
        if is_start:
            frame.read_cells(self.empty, range(frame.count))
            self.profiles[EVEN], self.entries = &START, 1

    def after(self, Merger merger not None, int cell):
        """The profile with a stone on one more cell, or None if that always makes a line."""
        cdef SampledProfile child = SampledProfile(self.frame, False)
        cdef Inflow[2] moves
        cdef Inflow* first
        cdef int lead, colour, before
        memcpy(child.empty, self.empty, sizeof(self.empty))
        flip_bit(child.empty, cell)
        child.colour = 1 - self.colour
        merger.rows.line_set, merger.columns.line_set = self.frame.first, self.frame.second
        for lead in range(LEADS):
            first = NULL
            for colour in range(2):
                before = lead + colour - self.colour
                if (0 <= before < LEADS and self.profiles[before] != NULL
                        and self.frame.cells[cell].barred != colour):
                    moves[colour] = Inflow(self.profiles[before], first, [NULL, NULL], cell, colour,
                                           False)
                    first = &moves[colour]
                    child.carried += load_of(first.source)
            if first != NULL:
                child.build(merger, first, lead)
        return child if child.memory else None

    cdef void build(self, Merger merger, Inflow* moves, int lead):
        """Build one of the profiles. Its ways mean nothing, and may overflow."""
        cdef Buffer block
        cdef size_t size
        cdef uint64_t total = 0
        with nogil:
            size = merger.merge(moves, self.empty, 1)
        self.merges += 1
        if merger.shape.count:
            block = Buffer(self.frame.control, size)
            self.memory.append(block)
            self.profiles[lead] = merger.store(block.data, &total)
            if lead == EVEN:
                self.entries, self.load = merger.shape.count, load_of(&merger.shape)
                self.size = size - self.entries * merger.shape.way_bytes


cdef size_t load_of(Profile* profile) noexcept:
    """What a move from a profile has to handle. States with many open lines weigh more."""
    cdef size_t width = 1 + profile.colours[0].line_count // 40
    return profile.count + width * width * (profile.colours[0].count + profile.colours[1].count)
