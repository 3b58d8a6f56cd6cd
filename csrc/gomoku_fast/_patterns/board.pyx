"""Sets up a pattern board, and makes and takes back its moves. The .pxd describes the board."""
cimport cython
from libc.string cimport memcpy, memset

from gomoku_fast._common.packed cimport (
    COLUMNS, FALLING, RISING, flip_bits, pack, place, run_starts, unplace,
)
from gomoku_fast._game.cells cimport BLACK, EMPTY, WHITE, game_over
from gomoku_fast._game.linked_board cimport rule_code
from gomoku_fast._game.rules cimport (
    CARO, FREE_CARO, FREESTYLE, RENJU, is_forbidden, makes_line, must_be_exact,
)
from gomoku_fast._runtime.control cimport Control
from gomoku_fast._runtime.native cimport bit_count, lowest_bit
from gomoku_fast._runtime.rng cimport Rng, random_below, seeded_rng

from gomoku_fast._game.position import private_board


# What a move works on, apart from the board so that it can stay in registers.
cdef struct Update:
    uint8_t* black_threats
    uint8_t* white_threats
    CellChange* changes


# One of the four lines through a cell.
cdef struct Ray:
    uint64_t usable[2]  # per colour, its own and the empty cells
    int place  # the cell's bit
    int stride  # from a cell's number to that of the next bit


include "shapes.pxi"
include "nnue.pxi"
include "moves.pxi"


cdef bint is_foul(PatternBoard* board, int cell) noexcept nogil:
    """Whether the mover loses at once by a stone on this cell."""
    return may_be_foul(board, cell) and is_forbidden(board.linked, &board.linked.cells[cell],
                                                     mover(board))


cdef int find_threats(PatternBoard* board, int colour, int threat, int* found,
                      int most) noexcept nogil:
    """List up to `most` cells on which `colour` has this kind of threat, and count them."""
    cdef uint64_t eight, wanted = 0x0101010101010101ULL << threat
    cdef int group, cell, count = 0
    for group in range((board.cells + 7) >> 3 if has_any(board, colour, threat) else 0):
        memcpy(&eight, &board.threats[colour][8 * group], 8)
        if eight & wanted:
            for cell in range(8 * group, 8 * group + 8):
                found[count] = cell
                count += has_threat(board, colour, cell, threat)
                if count == most:
                    return count
    return count


cdef inline Ray line_through(PatternBoard* board, int cell, int axis) noexcept nogil:
    """The row (axis 0), column, rising or falling diagonal of a cell."""
    cdef int row = board.row_of[cell], col = board.col_of[cell], cols = board.packed.cols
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
    line.usable[0] = board.inside[word] & ~board.packed.words[1][word]
    line.usable[1] = board.inside[word] & ~board.packed.words[0][word]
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


cdef inline uint32_t shapes_at(PatternBoard* board, Ray* line, int bit) noexcept nogil:
    """Both colours' shapes on an empty bit of a line, as halves of a word."""
    cdef int reach = board.tables.reach
    if board.tables.shapes != NULL:
        return look_up(board.tables.shapes, bits_around(line.usable[0], bit, reach)
                       | bits_around(line.usable[1], bit, reach) << 32, reach)
    return (classify(&board.tables, 0, line.usable[0], line.usable[1], bit)
            | classify(&board.tables, 1, line.usable[1], line.usable[0], bit) << 16)


cdef inline void set_codes(PatternBoard* board, Update* update, size_t cell,
                           uint32_t codes) noexcept nogil:
    """Give a cell new codes, and note the old ones."""
    update.changes[0] = CellChange(board.codes[cell], cell, board.threats[0][cell],
                                   board.threats[1][cell])
    update.changes += codes != board.codes[cell]
    board.codes[cell] = codes
    board.threats[0][cell] = update.black_threats[codes & 0xFFFF]
    board.threats[1][cell] = update.white_threats[codes >> 16]


cdef inline Update begin_update(PatternBoard* board) noexcept nogil:
    """The parts of a board that set_codes() works on."""
    return Update(board.tables.threats[0], board.tables.threats[1], board.changes)


cdef inline void add_lead(PatternBoard* board, uint32_t codes, int sign) noexcept nogil:
    """Add what the shapes of a cell are worth to the totals, or take that off."""
    cdef Crossing* black = crossing_of(board.tables.crossings[0], codes & 0xFFFF)
    cdef Crossing* white = crossing_of(board.tables.crossings[1], codes >> 16)
    board.totals.lead[0] += sign * (black.moving - white.waiting)
    board.totals.lead[1] += sign * (white.moving - black.waiting)


cdef inline void end_update(PatternBoard* board, Update* update) noexcept nogil:
    """Bring the totals up to date. With a network, the weights of the shapes are not needed."""
    cdef CellChange* change = board.changes
    while change != update.changes and board.nnue.table == NULL:
        add_lead(board, change.codes, -1)
        add_lead(board, board.codes[change.cell], 1)
        change += 1
    board.changes = update.changes
    board.totals.threats[0] = any_bits(board.threats[0], board.cells)
    board.totals.threats[1] = any_bits(board.threats[1], board.cells)


cdef inline int any_bits(uint8_t* flags, int count) noexcept nogil:
    """The bits that are set in any of some bytes. Zeros must follow, up to a multiple of 32."""
    cdef uint64_t[4] found = [0, 0, 0, 0]
    cdef uint64_t[4] words
    cdef int group, word
    for group in range((count + 31) >> 5):
        memcpy(words, flags + 32 * group, 32)
        for word in range(4):
            found[word] |= words[word]
    cdef uint64_t bits = found[0] | found[1] | found[2] | found[3]
    bits |= bits >> 32
    bits |= bits >> 16
    return (bits | bits >> 8) & 0xFF


cdef inline void refresh_lines(PatternBoard* board, int cell, int reach,
                               uint8_t* table) noexcept nogil:
    """Update the shapes on and around a cell that was just played."""
    cdef Update update = begin_update(board)
    cdef Ray line
    cdef int axis, offset, other
    cdef uint64_t around = 0, pending
    cdef uint32_t shapes, keep
    set_codes(board, &update, cell, 0)
    for axis in range(4):
        line = line_through(board, cell, axis)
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
                shapes = shapes_at(board, &line, line.place + offset)
            other = cell + offset * line.stride
            set_codes(board, &update, other, (board.codes[other] & keep) | shapes << 4 * axis)
    end_update(board, &update)


cdef void put(PatternBoard* board, int cell) noexcept nogil:
    """Make a legal move. The ply must be below MAX_PLY."""
    cdef MadeMove* step = &board.steps[board.ply]
    step.totals, step.changes, step.cell = board.totals, board.changes, cell
    board.totals.key ^= stone_key(board, mover(board), cell) | 1
    board.ply += 1
    board.empties -= 1
    if board.linked != NULL:
        board.linked.cells[cell].stone = mover(board)
    place(&board.packed, board.row_of[cell], board.col_of[cell])
    if board.tables.reach == 4:  # the usual game, for which the compiler makes a copy
        refresh_lines(board, cell, 4, board.tables.shapes)
    else:
        refresh_lines(board, cell, board.tables.reach, board.tables.shapes)


cdef void pass_turn(PatternBoard* board) noexcept nogil:
    """Let the other colour move, to see what it threatens. The ply must be below MAX_PLY."""
    board.steps[board.ply].cell = NO_CELL
    board.ply += 1
    board.packed.turn ^= 1


cdef void take_back(PatternBoard* board) noexcept nogil:
    """Undo the last move or pass."""
    board.ply -= 1
    cdef MadeMove* step = &board.steps[board.ply]
    if step.cell == NO_CELL:
        board.packed.turn ^= 1
        return
    board.empties += 1
    cdef CellChange* change = board.changes
    cdef CellChange* first = step.changes
    cdef CellChange old
    while change != first:
        change -= 1
        old = change[0]
        board.codes[old.cell] = old.codes
        board.threats[0][old.cell] = old.black_threats
        board.threats[1][old.cell] = old.white_threats
    board.totals, board.changes = step.totals, first
    if board.linked != NULL:
        board.linked.cells[step.cell].stone = EMPTY
    unplace(&board.packed, board.row_of[step.cell], board.col_of[step.cell])


cdef void lay_out(PatternBoard* board, Grid* grid) noexcept nogil:
    """Number the cells of a packed board, mark which bits are on the board, and hash the stones."""
    cdef Packed inside
    cdef int cell
    memset(&inside, 0, sizeof(inside))
    board.cells, board.empties = grid.rows * grid.cols, grid.empty_count
    for cell in range(board.cells):
        board.row_of[cell], board.col_of[cell] = grid.cells[cell].row, grid.cells[cell].col
        flip_bits(&inside, 0, board.row_of[cell], board.col_of[cell])
        if grid.cells[cell].stone != EMPTY:
            board.totals.key ^= stone_key(board, grid.cells[cell].stone, cell)
    memcpy(board.inside, inside.words[0], sizeof(board.inside))


cdef void find_shapes(PatternBoard* board) noexcept nogil:
    """Work out the shapes of every empty cell."""
    cdef int cell, axis
    cdef uint32_t codes
    cdef Ray line
    cdef Update update = begin_update(board)
    for cell in range(board.cells):
        if is_empty(&board.packed, board.row_of[cell], board.col_of[cell]):
            codes = 0
            for axis in range(4):
                line = line_through(board, cell, axis)
                codes |= shapes_at(board, &line, line.place) << 4 * axis
            set_codes(board, &update, cell, codes)
            update.changes = board.changes  # there is no move to take back
            add_lead(board, codes, 1)
    end_update(board, &update)


@cython.final
cdef class PatternPosition:
    """Owns the pattern board of a game that is not over. The tables must suit its rules."""

    def __cinit__(self, Control control not None, LinkedBoard source not None, uint64_t seed,
                  Patterns patterns not None, Network network=None):
        self.linked = source if source.ready().rule == FREESTYLE else private_board(source)
        cdef Grid* grid = self.linked.ready()
        if game_over(grid):
            raise ValueError("the game is over")
        if grid.in_a_row != patterns.tables.length or grid.rule != patterns.tables.rule:
            raise ValueError("these are the patterns of another line length or rule")
        self.patterns, self.network, self.memory = patterns, network, Arena(control)
        cdef PatternBoard* board = <PatternBoard*>self.memory.array(1, sizeof(PatternBoard))
        self.board, board.tables = board, patterns.tables
        board.changes = <CellChange*>self.memory.array(
            MAX_PLY * (8 * patterns.tables.reach + 1), sizeof(CellChange))
        board.linked = NULL if grid.rule == FREESTYLE else grid
        pack(&board.packed, grid)
        board.salt = scramble(scramble(seed) + (grid.rows | grid.cols << 8 | grid.in_a_row << 16
                                                | grid.gravity << 24 | grid.rule << 25))
        board.totals.key = scramble(board.salt - 1) ^ grid.turn
        lay_out(board, grid)
        find_shapes(board)
        if network is not None:
            reset_accumulator(board, network)

    def policy_move(self, uint64_t seed, unsigned char noise, bint wary):
        """A (row, col) chosen without search; with more `noise` it is chosen more at random."""
        return divmod(policy_move(self.board, seed, noise + 1, wary), self.board.packed.cols)

    def codes(self):
        """Every cell's shapes as a native 32-bit word, for fitting the weights."""
        return (<char*>self.board.codes)[:self.board.cells * sizeof(uint32_t)]
