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


cdef struct FrameCell:
    int mirror  # the cell itself, unless mirror images are merged
    bint is_lowest  # of its column
    int barred  # the colour that may not play here, or -1


cdef struct ProfileNode:  # a profile's place in its layer
    Inflow* moves  # that lead to it
    Profile* profile  # NULL if no game gets here
    Shelf* shelf  # NULL for the start


cdef struct Shelf:  # begins a block of memory that holds profiles
    int64_t last_use  # the last profile of the next layer that needs any of them
    size_t used


cdef struct Edge:  # a move, before its target has a node
    uint32_t source
    uint32_t target
    int cell
    bint mirrored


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

    cdef int read_cells(self, uint64_t* bits, cells) except -1:
        """Write a set of different cells."""
        memset(bits, 0, 8 * self.words)
        for cell in cells:
            flip_bit(bits, cell)
        return 0


@cython.final
cdef class ProfileLayer:
    """Made from a Frame it is the start, and `following` plans the next.

    A profile's key is its empty cells, and then those of its mirror image, which it stands for too.
    Threads share nothing but finished profiles.
    """

    cdef Frame frame
    cdef KeyTable keys
    cdef Buffer move_memory
    cdef Arena node_memory
    cdef ProfileNode* nodes
    cdef uint64_t* totals  # for each profile, the ways that arrive and those that make no line
    cdef int limbs  # of a total
    cdef int colour  # of the next stone
    cdef list blocks
    cdef list source_blocks  # of the layer before, until they have been used
    cdef size_t block_size
    cdef int64_t next_number
    cdef Buffer worker_memory
    cdef int64_t* working_on  # for each thread, a number below which it needs no sources
    cdef int threads
    cdef readonly size_t moves  # between profiles, to this layer
    cdef readonly size_t entries  # that those moves carry

    def __cinit__(self, Frame frame not None, bint is_start=True):
        cdef uint64_t[2 * CELL_WORDS] key
        self.frame, self.keys, self.blocks = frame, KeyTable(frame.control), []
        self.keys.reset(2 * frame.words, 1, False)
        if is_start:
            frame.read_cells(key, range(frame.count))
            frame.read_cells(key + frame.words, range(frame.count))
            number_key(&self.keys.table, key, 2 * frame.words)
            self.make_nodes(1)
            self.nodes[0].profile, self.totals[1] = &START, 1

    cdef int make_nodes(self, int limbs) except -1:
        """Allocate for all keys."""
        self.limbs, self.node_memory = limbs, Arena(self.frame.control)
        self.totals = <uint64_t*>self.node_memory.array(self.keys.table.size, 16 * limbs)
        self.nodes = <ProfileNode*>self.node_memory.array(self.keys.table.size, sizeof(ProfileNode))
        return 0

    def following(self):
        """The next layer, still to be built. It takes over this one's profiles."""
        if self.blocks is None:
            raise ValueError("this layer has been followed already")
        cdef ProfileLayer layer = ProfileLayer(self.frame, False)
        cdef Control control = self.frame.control
        self.move_memory = self.source_blocks = None
        cdef size_t number, most_moves = 0
        for number in range(self.keys.table.size):  # one move may come with its mirror image
            most_moves += (self.nodes[number].profile != NULL) * (self.frame.columns + 1)
        layer.move_memory = Buffer(control, most_moves * sizeof(Inflow))
        cdef Buffer edge_memory = Buffer(control, most_moves * sizeof(Edge))
        cdef Edge* edges = <Edge*>edge_memory.data
        with nogil:
            self.list_moves(layer, edges)
        layer.make_nodes((self.ways((), ())[1] * self.frame.columns).bit_length() // 64 + 1)
        with nogil:
            self.link_moves(layer, edges)
        layer.colour = 1 - self.colour
        layer.block_size = block_size(sum([(<Buffer>block).size for block in self.blocks]))
        layer.source_blocks, self.blocks = self.blocks, None
        return layer

    cdef int list_moves(self, ProfileLayer layer, Edge* edges) except -1 nogil:
        """Make every move from every profile. Targets are numbered as they turn up, so each source
        is finished with soon."""
        cdef Watch watch = new_watch(self.frame.control, POLL_STEPS)
        cdef FrameCell* cells = self.frame.cells
        cdef const uint64_t* empty
        cdef size_t source
        cdef int cell
        for source in range(self.keys.table.size):
            if interrupted(&watch, self.frame.count * self.frame.words):
                poll(self.frame.control)
            empty = self.keys.table.keys + source * 2 * self.frame.words
            for cell in range(self.frame.count if self.nodes[source].profile != NULL else 0):
                if (has_bit(empty, cell) and cells[cell].barred != self.colour
                        and (cells[cell].is_lowest or not has_bit(empty, cell - 1))):
                    self.add_move(layer, edges, source, cell)
        return 0

    cdef int add_move(self, ProfileLayer to, Edge* edges, size_t source, int cell) except -1 nogil:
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
            to.add_edge(edges, key, Edge(source, 0, cell, False))
        if key[word] >= key[words + word] and not was_symmetric:
            to.add_edge(edges, key + words, Edge(source, 0, image, True))
        return 0

    cdef int add_edge(self, Edge* edges, const uint64_t* key, Edge edge) except -1 nogil:
        """List a move to the profile with this key."""
        self.keys.reserve(1)
        edge.target = number_key(&self.keys.table, key, 2 * self.frame.words)
        edges[self.moves] = edge
        self.moves += 1
        return 0

    cdef int link_moves(self, ProfileLayer layer, Edge* edges) except -1 nogil:
        """Give each target its moves, and the ways that they bring."""
        cdef Inflow* move = <Inflow*>layer.move_memory.data
        cdef ProfileNode* source
        cdef Edge edge
        cdef size_t index
        cdef Watch watch = new_watch(self.frame.control, POLL_STEPS)
        for index in range(layer.moves):
            if interrupted(&watch, self.limbs):
                poll(self.frame.control)
            edge = edges[index]
            source = &self.nodes[edge.source]
            move[index] = Inflow(source.profile, layer.nodes[edge.target].moves, [NULL, NULL],
                                 edge.cell, self.colour, edge.mirrored)
            layer.nodes[edge.target].moves = &move[index]
            layer.entries += source.profile.count
            add_multiple(layer.total(edge.target, 0), self.total(edge.source, 1),
                         min(self.limbs, layer.limbs), 1)
            if source.shelf != NULL:
                source.shelf.last_use = max(source.shelf.last_use, <int64_t>edge.target)
        return 0

    cdef inline uint64_t* total(self, size_t number, bint running) noexcept nogil:
        """The ways that arrive at a profile, or those of them that are still running."""
        return self.totals + (2 * number + running) * self.limbs

    def expect(self, int threads):
        """Say how many threads will build this layer."""
        self.worker_memory, self.threads = Buffer(self.frame.control, 8 * threads), threads
        self.working_on = <int64_t*>self.worker_memory.data

    def build(self, list mergers not None, int thread):
        """Build profiles until none is left. Every thread calls this once."""
        if not 0 <= thread < self.threads:
            raise ValueError("this thread was not expected")
        try:
            self.build_share(<Merger?>mergers[thread], thread)
        finally:  # after a failure, the other threads must find nothing left to do
            atomic_write(&self.next_number, self.keys.table.size)

    cdef int build_share(self, Merger merger, int thread) except -1:
        """Build the profiles that one thread takes."""
        cdef Buffer block = None
        cdef Shelf* shelf = NULL
        cdef int64_t number
        cdef size_t size
        cdef Watch watch = new_watch(self.frame.control, POLL_BYTES)
        merger.use(self.frame.first, self.frame.second)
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
                self.nodes[number].shelf = shelf
                self.nodes[number].profile = merger.store(<char*>shelf + shelf.used,
                                                          self.total(number, True))
                shelf.used += size
        return self.free_sources()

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
        return merger.merge(self.nodes[number].moves,
                            self.keys.table.keys + number * 2 * self.frame.words, limbs)

    cdef Buffer new_block(self, size_t size):
        """A further block for profiles, in place of those that have been used."""
        self.free_sources()
        cdef Buffer block = Buffer(self.frame.control, max(size, self.block_size))
        (<Shelf*>block.data)[0] = Shelf(-1, sizeof(Shelf))
        self.blocks.append(block)
        return block

    cdef int free_sources(self) except -1:
        """Free the blocks of the layer before that no thread can need any more."""
        cdef int64_t unfinished = INT64_MAX
        cdef Buffer block
        cdef int thread
        for thread in range(self.threads):
            unfinished = min(unfinished, atomic_read(&self.working_on[thread]))
        self.source_blocks = [block for block in self.source_blocks
                              if (<Shelf*>block.data).last_use >= unfinished]
        return 0

    def ways(self, filled, empty):
        """The move sequences that arrive in this layer, and those of them that make no line.
        Only profiles count in which the given cells are filled, and empty."""
        cdef uint64_t[CELL_WORDS] filled_bits, empty_bits
        cdef int side, words = self.frame.words
        cdef Buffer memory = Buffer(self.frame.control, 16 * (self.limbs + 1))
        cdef uint64_t* arrived = <uint64_t*>memory.data
        cdef uint64_t* running = arrived + self.limbs + 1
        cdef const uint64_t* key
        cdef size_t number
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
    cdef int word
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
        merger.use(self.frame.first, self.frame.second)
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

    cdef int build(self, Merger merger, Inflow* moves, int lead) except -1:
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
        return 0


cdef size_t load_of(Profile* profile) noexcept:
    """What a move from a profile has to handle. States with many open lines weigh more."""
    cdef size_t width = 1 + profile.colours[0].line_count // 40
    return profile.count + width * width * (profile.colours[0].count + profile.colours[1].count)
