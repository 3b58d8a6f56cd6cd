# The packed position, with the shapes on every empty cell kept up to date move by move.
# A cell is numbered row * cols + col.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from gomoku_fast._core.native cimport lowest_bit
from gomoku_fast._core.position cimport (
    COLUMNS, FALLING, RISING, WORDS, Position, is_empty, place, unplace,
)
from gomoku_fast._core.rng cimport scramble
from gomoku_fast.players._patterns cimport Crossing, Tables, classify

cdef enum:
    MAX_CELLS = 4096
    MAX_PLY = 100
    NO_CELL = -1
    COUNT_BITS = 13  # for each kind of threat in Totals.counts


cdef struct Totals:
    int moving[2]  # per colour, the sum of Crossing.moving over all cells
    int waiting[2]
    uint64_t counts[2]  # per colour, how many cells have each kind of threat
    uint64_t key  # a hash of the stones and the turn


# What a cell held before a move changed it.
cdef struct Change:
    uint32_t codes
    uint16_t cell
    uint8_t threats[2]


# What it takes to undo a move.
cdef struct Step:
    Totals totals
    Change* changes
    int cell


cdef struct Field:
    Position position
    Tables tables
    Totals totals
    uint64_t salt  # makes the keys differ between rules and between seeds
    int cells
    int empties
    int ply  # moves made since the field was set up
    Change* changes  # the top of a stack with room for MAX_PLY moves
    Step steps[MAX_PLY]
    uint64_t inside[WORDS]  # the bits of each word that are on the board
    uint32_t codes[MAX_CELLS]  # Black's code in the low half, White's above; 0 when occupied
    uint8_t threats[2][MAX_CELLS]  # copied from the crossings, so that they can be scanned
    uint8_t row_of[MAX_CELLS]
    uint8_t col_of[MAX_CELLS]


# One of the four lines through a cell.
cdef struct Line:
    uint64_t usable[2]  # per colour, its own and the empty cells
    int place  # the cell's bit
    int stride  # from a cell's number to that of the next bit


cdef inline int mover(Field* field) noexcept nogil:
    """The colour to move."""
    return field.position.stones & 1


cdef inline int code_of(Field* field, int colour, int cell) noexcept nogil:
    """The four shapes that `colour` would make on a cell."""
    return (field.codes[cell] >> 16 * colour) & 0xFFFF


cdef inline int shape_of(Field* field, int colour, int cell, int axis) noexcept nogil:
    """The shape that `colour` would make along one axis."""
    return (code_of(field, colour, cell) >> 4 * axis) & 15


cdef inline int count_of(Field* field, int colour, int threat) noexcept nogil:
    """On how many cells `colour` has this kind of threat."""
    return (field.totals.counts[colour] >> COUNT_BITS * threat) & ((1 << COUNT_BITS) - 1)


cdef inline bint has_threat(Field* field, int colour, int cell, int threat) noexcept nogil:
    """Whether `colour` has this kind of threat on a cell."""
    return (field.threats[colour][cell] >> threat) & 1


cdef inline bint is_playable(Field* field, int cell) noexcept nogil:
    """Whether a stone can go on a cell of the board now."""
    if field.position.gravity:
        return field.position.heights[field.col_of[cell]] == field.row_of[cell]
    return is_empty(&field.position, field.row_of[cell], field.col_of[cell])


cdef inline int find_threats(Field* field, int colour, int threat, int* found,
                             int most) noexcept nogil:
    """List up to `most` cells on which `colour` has this kind of threat, and count them."""
    cdef uint64_t eight, wanted = 0x0101010101010101ULL << threat
    cdef int group, cell, count = 0
    for group in range((field.cells + 7) >> 3):
        memcpy(&eight, &field.threats[colour][8 * group], 8)
        if eight & wanted:
            for cell in range(8 * group, 8 * group + 8):
                found[count] = cell
                count += has_threat(field, colour, cell, threat)
                if count == most:
                    return count
    return count


cdef inline Line line_through(Field* field, int cell, int axis) noexcept nogil:
    """The row (axis 0), column, rising or falling diagonal of a cell."""
    cdef int row = field.row_of[cell], col = field.col_of[cell], cols = field.position.cols
    cdef int word
    cdef Line line
    if axis == 0:
        word, line.place, line.stride = row, col, 1
    elif axis == 1:
        word, line.place, line.stride = COLUMNS + col, row, cols
    elif axis == 2:
        word, line.place, line.stride = RISING + col - row, col, 1 + cols
    else:
        word, line.place, line.stride = FALLING + col + row, col, 1 - cols
    line.usable[0] = field.inside[word] & ~field.position.words[1][word]
    line.usable[1] = field.inside[word] & ~field.position.words[0][word]
    return line


cdef inline uint64_t empty_nearby(Line* line, int reach) noexcept nogil:
    """The bits of the empty cells at most `reach` from the line's own cell."""
    cdef int low = max(0, line.place - reach), high = min(63, line.place + reach)
    return line.usable[0] & line.usable[1] & (~(<uint64_t>0) >> (63 - high + low) << low)


cdef inline uint64_t bits_around(uint64_t word, int place, int reach) noexcept nogil:
    """The `reach` bits on either side of bit `place`, and that bit between them."""
    word = word >> (place - reach) if place >= reach else word << (reach - place)
    return word & (((<uint64_t>2) << 2 * reach) - 1)


cdef inline uint32_t look_up(uint8_t* shapes, uint64_t around, int reach) noexcept nogil:
    """Both colours' shapes, as halves of a word, from bits_around() in halves of `around`."""
    cdef uint64_t side = ((1 << reach) - 1) * 0x100000001ULL
    around = (around & side) | ((around >> 1) & (side << reach))
    cdef uint32_t both = shapes[<uint32_t>(around | around >> (32 - 2 * reach))]
    return (both | both << 12) & 0x000F000F


cdef inline uint32_t shapes_at(Field* field, Line* line, int place) noexcept nogil:
    """Both colours' shapes on an empty bit of a line, as halves of a word."""
    cdef int length = field.position.in_a_row, reach = length - 1
    cdef uint64_t empty = line.usable[0] & line.usable[1]
    if field.tables.shapes != NULL:
        return look_up(field.tables.shapes, bits_around(line.usable[0], place, reach)
                       | bits_around(line.usable[1], place, reach) << 32, reach)
    return (classify(line.usable[0], empty, place, length)
            | classify(line.usable[1], empty, place, length) << 16)


cdef inline uint64_t as_counts(uint64_t threats) noexcept nogil:
    """Moves each counted threat bit to the foot of its counter."""
    return ((threats & 31) * 0x0001001001001001ULL) & 0x0010008004002001ULL


cdef inline void recode(Field* field, int colour, int cell, int old, int new) noexcept nogil:
    """Keep one colour's totals and threats in step with a cell's new code."""
    cdef Crossing* before = &field.tables.crossings[old]
    cdef Crossing* after = &field.tables.crossings[new]
    field.totals.moving[colour] += after.moving - before.moving
    field.totals.waiting[colour] += after.waiting - before.waiting
    field.totals.counts[colour] += as_counts(after.threats) - as_counts(before.threats)
    field.threats[colour][cell] = after.threats


cdef inline void set_codes(Field* field, int cell, uint32_t codes) noexcept nogil:
    """Give a cell new codes, and note the old ones."""
    cdef uint32_t old = field.codes[cell]
    cdef Change* change = field.changes
    field.changes += 1
    change.codes, change.cell = old, cell
    change.threats[0], change.threats[1] = field.threats[0][cell], field.threats[1][cell]
    field.codes[cell] = codes
    recode(field, 0, cell, old & 0xFFFF, codes & 0xFFFF)
    recode(field, 1, cell, old >> 16, codes >> 16)


cdef inline void refresh_line(Field* field, int cell, int axis) noexcept nogil:
    """Update the shapes along one axis after a stone was put on a cell."""
    cdef Line line = line_through(field, cell, axis)
    cdef int reach = field.position.in_a_row - 1, offset, other
    cdef uint64_t around = 0, pending = empty_nearby(&line, reach)
    cdef uint32_t shapes, keep = ~((<uint32_t>0x000F000F) << 4 * axis)
    cdef uint8_t* table = field.tables.shapes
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
        set_codes(field, other, (field.codes[other] & keep) | shapes << 4 * axis)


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
    place(&field.position, field.row_of[cell], field.col_of[cell])
    set_codes(field, cell, 0)
    refresh_line(field, cell, 0)
    refresh_line(field, cell, 1)
    refresh_line(field, cell, 2)
    refresh_line(field, cell, 3)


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
        field.threats[0][old.cell], field.threats[1][old.cell] = old.threats[0], old.threats[1]
    field.totals, field.changes = step.totals, first
    unplace(&field.position, field.row_of[step.cell], field.col_of[step.cell])
