# Relevance zones (Wu and Lin, 2010). A proof's zone is three sets of cells, Z1 inside Z2 inside Z3,
# which promise: the same proof wins with up to three more stones of the defender on the board, if
# they can be put in a row such that the first is outside Z1, the second outside Z2 and the third
# outside Z3. For that,
#
# - each cell that the attacker plays is in all three, as are under caro the ends of the last line;
# - at each turn of the defender, a line that lacks k + 1 of their stones has its cells in Zk;
# - a proof *covers* the defences outside its Z1. Such a defence is itself the first extra stone,
#   so the position before it gets the proof's Z2 for Z1, its Z3 for Z2, and all cells for Z3;
# - a proof that depends on which moves are forbidden, or on a symmetry, has all cells in Z1.
#
# A set of cells has a bit for each, in `words` words. A zone is its three sets in a row.
cdef enum:
    ORDERS = 3


cdef inline bint has_cell(const uint64_t* cells, int cell) noexcept nogil:
    """Whether a cell is in a set."""
    return cells[cell >> 6] >> (cell & 63) & 1


cdef inline void toggle_cell(uint64_t* cells, int cell) noexcept nogil:
    """Add a cell to a set, or remove it."""
    cells[cell >> 6] ^= (<uint64_t>1) << (cell & 63)


cdef inline int count_cells(const uint64_t* cells, int words) noexcept nogil:
    """How many cells a set has."""
    cdef int word, count = 0
    for word in range(words):
        count += bit_count(cells[word]) if cells[word] else 0
    return count


cdef inline int list_cells(const uint64_t* cells, int* found, int words) noexcept nogil:
    """List the cells of a set, and count them."""
    cdef int word, count = 0
    cdef uint64_t pending
    for word in range(words):
        pending = cells[word]
        while pending:
            found[count] = 64 * word + lowest_bit(pending)
            pending &= pending - 1
            count += 1
    return count


cdef inline int count_outside(const uint64_t* cells, const uint64_t* others,
                              int words) noexcept nogil:
    """How many cells of a set are not among the others."""
    cdef int word, count = 0
    for word in range(words):
        count += bit_count(cells[word] & ~others[word])
    return count


cdef inline void keep_only(uint64_t* cells, const uint64_t* kept, int words) noexcept nogil:
    """Take from a set the cells that are not in another."""
    cdef int word
    for word in range(words):
        cells[word] &= kept[word]


cdef inline void fill_zone(uint64_t* zone, bint full, int words) noexcept nogil:
    """Give a zone all cells, or none."""
    memset(zone, 255 * full, ORDERS * words * sizeof(uint64_t))


cdef inline void add_cell(uint64_t* zone, int cell, int words) noexcept nogil:
    """Put a cell in all sets of a zone."""
    cdef int order
    for order in range(ORDERS):
        zone[order * words + (cell >> 6)] |= (<uint64_t>1) << (cell & 63)


cdef inline void add_zone(uint64_t* zone, const uint64_t* other, bint covers,
                          int words) noexcept nogil:
    """Add the zone of a later proof, which may cover defences."""
    cdef int word, shift = covers * words
    for word in range(ORDERS * words):
        zone[word] |= other[word + shift] if word + shift < ORDERS * words else ~<uint64_t>0


cdef inline uint64_t gather(const uint8_t* flags, int bit) noexcept nogil:
    """One bit of each of eight bytes, side by side."""
    cdef uint64_t low = flags[0] | flags[1] << 8 | flags[2] << 16 | <uint32_t>flags[3] << 24
    cdef uint64_t high = flags[4] | flags[5] << 8 | flags[6] << 16 | <uint32_t>flags[7] << 24
    return ((low | high << 32) >> bit & 0x0101010101010101ULL) * 0x0102040810204080ULL >> 56


cdef void add_counter_lines(uint64_t* zone, PatternBoard* board, int words) noexcept nogil:
    """Add the cells on which the defender, who is to move, would make a four, three or two."""
    cdef const uint8_t* flags = board.threats[mover(board)]
    cdef uint64_t odd, near
    cdef int word, byte
    for word in range(words):
        odd = near = 0
        for byte in range(8):
            odd |= gather(flags + 64 * word + 8 * byte, NEARNESS) << 8 * byte
            near |= gather(flags + 64 * word + 8 * byte, NEARNESS + 1) << 8 * byte
        zone[word] |= near & odd
        zone[words + word] |= near
        zone[2 * words + word] |= near | odd


cdef void set_win_zone(uint64_t* zone, PatternBoard* board, int colour, int cell,
                       int words) noexcept nogil:
    """Make a zone that of completing a line on a cell."""
    cdef Cell* end
    cdef int direction
    fill_zone(zone, False, words)
    add_cell(zone, cell, words)
    for direction in range(DIRECTIONS if board.tables.rule in (CARO, FREE_CARO) else 0):
        if wins_along(board.linked, &board.linked.cells[cell], colour, direction % AXES):
            end = beyond_run(&board.linked.cells[cell], direction, colour)
            if end != NULL:
                add_cell(zone, end - board.linked.cells, words)
