# The packed position, with the shapes on every empty cell kept up to date move by move.
# A cell is numbered row * cols + col.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from gomoku_fast._engines.packed cimport (
    COLUMNS, FALLING, PACKED_CELLS, RISING, WORDS, Packed, is_empty, place, unplace,
)
from gomoku_fast._game.cells cimport EMPTY, Grid
from gomoku_fast._game.rules cimport is_forbidden
from gomoku_fast._runtime.native cimport lowest_bit
from gomoku_fast._runtime.rng cimport scramble
from gomoku_fast.players._patterns cimport Crossing, Tables, classify, crossing_of

cdef enum:
    MAX_PLY = 100


cdef struct Totals:
    int lead[2]  # per colour: its worth on all cells when it is to move, less the other's
    int threats[2]  # per colour: the kinds of threat that it has anywhere
    uint64_t key  # a hash of the stones and the turn


# What a cell held before a move changed it.
cdef struct Change:
    uint32_t codes
    uint16_t cell
    uint8_t black_threats
    uint8_t white_threats


# What it takes to undo a move.
cdef struct Step:
    Totals totals
    Change* changes
    int cell


cdef struct Field:
    Packed packed
    Grid* linked  # NULL under freestyle; otherwise the same stones, to ask the rules about
    Tables tables
    Totals totals
    uint64_t salt  # makes the keys differ between rules and between seeds
    int cells
    int empties
    int ply  # moves made since the field was set up
    Change* changes  # the top of a stack with room for MAX_PLY moves
    Step steps[MAX_PLY]
    uint64_t inside[WORDS]  # the bits of each word that are on the board
    uint32_t codes[PACKED_CELLS]  # Black's code in the low half, White's above; 0 when occupied
    uint8_t threats[2][PACKED_CELLS]  # copied from the crossings, so that they can be scanned
    uint8_t row_of[PACKED_CELLS]
    uint8_t col_of[PACKED_CELLS]


# The running totals of one move, apart from the field so that they can stay in registers.
cdef struct Update:
    Crossing* black_crossings
    Crossing* white_crossings
    Change* changes
    int black_lead
    int white_lead


# One of the four lines through a cell.
cdef struct Ray:
    uint64_t usable[2]  # per colour, its own and the empty cells
    int place  # the cell's bit
    int stride  # from a cell's number to that of the next bit


cdef inline int mover(Field* field) noexcept nogil:
    """The colour to move."""
    return field.packed.turn


cdef inline int code_of(Field* field, int colour, int cell) noexcept nogil:
    """The four shapes that `colour` would make on a cell."""
    return (field.codes[cell] >> 16 * colour) & 0xFFFF


cdef inline int shape_of(Field* field, int colour, int cell, int axis) noexcept nogil:
    """The shape that `colour` would make along one axis."""
    return (code_of(field, colour, cell) >> 4 * axis) & 15


cdef inline bint has_any(Field* field, int colour, int threat) noexcept nogil:
    """Whether `colour` has this kind of threat on some cell."""
    return (field.totals.threats[colour] >> threat) & 1


cdef inline bint has_threat(Field* field, int colour, int cell, int threat) noexcept nogil:
    """Whether `colour` has this kind of threat on a cell."""
    return (field.threats[colour][cell] >> threat) & 1


cdef inline bint is_playable(Field* field, int cell) noexcept nogil:
    """Whether a stone can go on a cell of the board now."""
    if field.packed.gravity:
        return field.packed.heights[field.col_of[cell]] == field.row_of[cell]
    return is_empty(&field.packed, field.row_of[cell], field.col_of[cell])


cdef inline bint is_foul(Field* field, int cell) noexcept nogil:
    """Whether the mover loses at once by a stone on this cell."""
    cdef Grid* grid = field.linked
    if grid == NULL or not crossing_of(field.tables.crossings[mover(field)],
                                       code_of(field, mover(field), cell)).may_be_foul:
        return False
    return is_forbidden(grid, &grid.cells[cell], mover(field))


cdef inline int find_threats(Field* field, int colour, int threat, int* found,
                             int most) noexcept nogil:
    """List up to `most` cells on which `colour` has this kind of threat, and count them."""
    cdef uint64_t eight, wanted = 0x0101010101010101ULL << threat
    cdef int group, cell, count = 0
    for group in range((field.cells + 7) >> 3 if has_any(field, colour, threat) else 0):
        memcpy(&eight, &field.threats[colour][8 * group], 8)
        if eight & wanted:
            for cell in range(8 * group, 8 * group + 8):
                found[count] = cell
                count += has_threat(field, colour, cell, threat)
                if count == most:
                    return count
    return count


cdef inline Ray line_through(Field* field, int cell, int axis) noexcept nogil:
    """The row (axis 0), column, rising or falling diagonal of a cell."""
    cdef int row = field.row_of[cell], col = field.col_of[cell], cols = field.packed.cols
    cdef int word
    cdef Ray line
    if axis == 0:
        word, line.place, line.stride = row, col, 1
    elif axis == 1:
        word, line.place, line.stride = COLUMNS + col, row, cols
    elif axis == 2:
        word, line.place, line.stride = RISING + col - row, col, 1 + cols
    else:
        word, line.place, line.stride = FALLING + col + row, col, 1 - cols
    line.usable[0] = field.inside[word] & ~field.packed.words[1][word]
    line.usable[1] = field.inside[word] & ~field.packed.words[0][word]
    return line


cdef inline uint64_t empty_nearby(Ray* line, int reach) noexcept nogil:
    """The bits of the empty cells at most `reach` from the line's own cell."""
    cdef int low = max(0, line.place - reach), high = min(63, line.place + reach)
    return line.usable[0] & line.usable[1] & (~(<uint64_t>0) >> (63 - high + low) << low)


cdef inline uint64_t bits_around(uint64_t word, int bit, int reach) noexcept nogil:
    """The `reach` bits on either side of `bit`, and that bit between them."""
    word = word >> (bit - reach) if bit >= reach else word << (reach - bit)
    return word & (((<uint64_t>2) << 2 * reach) - 1)


cdef inline uint32_t look_up(uint8_t* shapes, uint64_t around, int reach) noexcept nogil:
    """Both colours' shapes, as halves of a word, from bits_around() in halves of `around`."""
    cdef uint64_t side = ((1 << reach) - 1) * 0x100000001ULL
    around = (around & side) | ((around >> 1) & (side << reach))
    cdef uint32_t both = shapes[<uint32_t>(around | around >> (32 - 2 * reach))]
    return (both | both << 12) & 0x000F000F


cdef inline uint32_t shapes_at(Field* field, Ray* line, int bit) noexcept nogil:
    """Both colours' shapes on an empty bit of a line, as halves of a word."""
    cdef int reach = field.tables.reach
    if field.tables.shapes != NULL:
        return look_up(field.tables.shapes, bits_around(line.usable[0], bit, reach)
                       | bits_around(line.usable[1], bit, reach) << 32, reach)
    return (classify(&field.tables, 0, line.usable[0], line.usable[1], bit)
            | classify(&field.tables, 1, line.usable[1], line.usable[0], bit) << 16)


cdef inline void set_codes(Field* field, Update* update, int cell, uint32_t codes) noexcept nogil:
    """Give a cell new codes, and note the old ones."""
    cdef uint32_t old = field.codes[cell]
    cdef Crossing* black = crossing_of(update.black_crossings, codes & 0xFFFF)
    cdef Crossing* white = crossing_of(update.white_crossings, codes >> 16)
    cdef Crossing* old_black = crossing_of(update.black_crossings, old & 0xFFFF)
    cdef Crossing* old_white = crossing_of(update.white_crossings, old >> 16)
    update.black_lead += black.moving - old_black.moving - white.waiting + old_white.waiting
    update.white_lead += white.moving - old_white.moving - black.waiting + old_black.waiting
    update.changes[0] = Change(old, cell, old_black.threats, old_white.threats)
    update.changes += 1
    field.codes[cell] = codes
    field.threats[0][cell], field.threats[1][cell] = black.threats, white.threats


cdef inline Update begin_update(Field* field) noexcept nogil:
    """The parts of a field that set_codes() works on."""
    return Update(field.tables.crossings[0], field.tables.crossings[1], field.changes,
                  field.totals.lead[0], field.totals.lead[1])


cdef inline void end_update(Field* field, Update* update) noexcept nogil:
    """Write the totals back, and gather the kinds of threat."""
    cdef uint64_t[2] found = [0, 0]
    cdef uint64_t[2] eight
    cdef int group, colour
    field.changes = update.changes
    field.totals.lead[0], field.totals.lead[1] = update.black_lead, update.white_lead
    for group in range((field.cells + 7) >> 3):
        memcpy(&eight[0], &field.threats[0][8 * group], 8)
        memcpy(&eight[1], &field.threats[1][8 * group], 8)
        found[0] |= eight[0]
        found[1] |= eight[1]
    for colour in range(2):
        found[colour] |= found[colour] >> 32
        found[colour] |= found[colour] >> 16
        field.totals.threats[colour] = (found[colour] | found[colour] >> 8) & 0xFF


cdef inline void refresh_lines(Field* field, int cell, int reach, uint8_t* table) noexcept nogil:
    """Update the shapes on and around a cell that was just played."""
    cdef Update update = begin_update(field)
    cdef Ray line
    cdef int axis, offset, other
    cdef uint64_t around = 0, pending
    cdef uint32_t shapes, keep
    set_codes(field, &update, cell, 0)
    for axis in range(4):
        line = line_through(field, cell, axis)
        pending, keep = empty_nearby(&line, reach), ~((<uint32_t>0x000F000F) << 4 * axis)
        if table != NULL:
            around = (bits_around(line.usable[0], line.place, 2 * reach)
                      | bits_around(line.usable[1], line.place, 2 * reach) << 32)
        while pending:
            offset = lowest_bit(pending) - line.place
            pending &= pending - 1
            if table != NULL:
                shapes = look_up(table, around >> (reach + offset), reach)
            else:
                shapes = shapes_at(field, &line, line.place + offset)
            other = cell + offset * line.stride
            set_codes(field, &update, other, (field.codes[other] & keep) | shapes << 4 * axis)
    end_update(field, &update)


cdef inline uint64_t stone_key(Field* field, int colour, int cell) noexcept nogil:
    """What a stone adds to the key."""
    return scramble(field.salt + 2 * cell + colour) << 1


cdef inline void put(Field* field, int cell) noexcept nogil:
    """Make a legal move. The ply must be below MAX_PLY."""
    cdef Step* step = &field.steps[field.ply]
    step.totals, step.changes, step.cell = field.totals, field.changes, cell
    field.totals.key ^= stone_key(field, mover(field), cell) | 1
    field.ply += 1
    field.empties -= 1
    if field.linked != NULL:
        field.linked.cells[cell].stone = mover(field)
    place(&field.packed, field.row_of[cell], field.col_of[cell])
    refresh_lines(field, cell, field.tables.reach, field.tables.shapes)


cdef inline void take_back(Field* field) noexcept nogil:
    """Undo the last move."""
    field.ply -= 1
    field.empties += 1
    cdef Step* step = &field.steps[field.ply]
    cdef Change* change = field.changes
    cdef Change* first = step.changes
    cdef Change old
    while change != first:
        change -= 1
        old = change[0]
        field.codes[old.cell] = old.codes
        field.threats[0][old.cell] = old.black_threats
        field.threats[1][old.cell] = old.white_threats
    field.totals, field.changes = step.totals, first
    if field.linked != NULL:
        field.linked.cells[step.cell].stone = EMPTY
    unplace(&field.packed, field.row_of[step.cell], field.col_of[step.cell])
