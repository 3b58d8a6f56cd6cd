"""The native engine as Python sees it: a position to think about, and a table to keep."""
cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gomoku_fast._runtime.control cimport Buffer, Control, new_watch
from gomoku_fast._runtime.native cimport clock_seconds
from gomoku_fast._engines.packed cimport (
    PACKED_SIDE, WORDS, Position, flip_bits, is_empty, run_starts,
)
from gomoku_fast._runtime.rng cimport scramble
from gomoku_fast.players._field cimport (
    MAX_PLY, Change, Field, Line, Update, begin_update, end_update, is_playable, line_through,
    set_codes, shapes_at, stone_key,
)
from gomoku_fast.players._patterns cimport Patterns
from gomoku_fast.players._root cimport Verdict, glance, think
from gomoku_fast.players._scores cimport PROVED
from gomoku_fast.players._state cimport CLOCK_EVERY, Search
from gomoku_fast.players._table cimport WAYS, Entry, Table

LARGEST_SIDE = PACKED_SIDE
ENTRY_BYTES = sizeof(Entry)


cdef void lay_out(Field* field) noexcept nogil:
    """Number the cells of an empty field, and mark which bits are on the board."""
    cdef Position* position = &field.position
    cdef int row, col
    field.cells = field.empties = position.rows * position.cols
    for row in range(position.rows):
        for col in range(position.cols):
            field.row_of[row * position.cols + col] = row
            field.col_of[row * position.cols + col] = col
            flip_bits(position, 0, row, col)
    memcpy(field.inside, position.words[0], sizeof(field.inside))
    memset(position.words[0], 0, sizeof(field.inside))


cdef int add_stones(Field* field, int colour, stones) except -1:
    """Put one colour's stones on the field, before its shapes are worked out."""
    cdef Position* position = &field.position
    cdef int row, col, word
    for row, col in stones:
        if not (0 <= row < position.rows and 0 <= col < position.cols
                and is_empty(position, row, col)):
            raise ValueError("a stone is off the board, or on another")
        flip_bits(position, colour, row, col)
        position.heights[col] = max(position.heights[col], row + 1)
        field.empties -= 1
        field.totals.key ^= stone_key(field, colour, row * position.cols + col)
    for word in range(WORDS if position.in_a_row <= PACKED_SIDE else 0):
        if run_starts(position.words[colour][word], position.in_a_row):
            raise ValueError("the game is over")
    return 0


cdef int find_shapes(Field* field) noexcept nogil:
    """Work out the shapes of every empty cell, and count the legal moves."""
    cdef int cell, axis, legal = 0
    cdef uint32_t codes
    cdef Line line
    cdef Update update = begin_update(field)
    for cell in range(field.cells):
        if is_empty(&field.position, field.row_of[cell], field.col_of[cell]):
            codes = 0
            for axis in range(4):
                line = line_through(field, cell, axis)
                codes |= shapes_at(field, &line, line.place) << 4 * axis
            set_codes(field, &update, cell, codes)
            update.changes -= 1  # there is no move to take back
            legal += is_playable(field, cell)
    end_update(field, &update)
    return legal


@cython.final
cdef class Memory:
    """A transposition table of at most `size` bytes. One search at a time may use it."""

    cdef Buffer buffer
    cdef Table table
    cdef bint in_use

    def __cinit__(self, uint64_t size):
        cdef uint64_t buckets = 1
        while buckets <= size // (2 * WAYS * sizeof(Entry)):
            buckets *= 2
        self.buffer = Buffer(Control(), buckets * WAYS * sizeof(Entry))
        self.table = Table(<Entry*>self.buffer.data, buckets - 1, 0)


@cython.final
cdef class Engine:
    """A position with a move to make. `stones` lists Black's and White's; `turn` is 0 or 1."""

    cdef Search* search
    cdef Buffer buffer  # holds the search, its stack of changes and its stack of moves
    cdef Patterns patterns  # holds the tables that the field points at
    cdef bint in_use

    def __cinit__(self, Patterns patterns not None, int rows, int cols, bint gravity, stones,
                  bint turn, uint64_t seed):
        if not (1 <= rows <= PACKED_SIDE and 1 <= cols <= PACKED_SIDE):
            raise ValueError(f"the engine takes 1 to {PACKED_SIDE} rows and columns")
        cdef size_t changes = MAX_PLY * 8 * patterns.in_a_row
        self.patterns = patterns
        self.buffer = Buffer(Control(), sizeof(Search) + changes * sizeof(Change)
                             + MAX_PLY * (rows * cols + 1) * sizeof(int))
        self.search = <Search*>self.buffer.data
        cdef Field* field = &self.search.field
        field.tables, field.changes = patterns.tables, <Change*>(self.search + 1)
        self.search.move_stack = <int*>(field.changes + changes)
        field.position.rows, field.position.cols, field.position.gravity = rows, cols, gravity
        field.position.in_a_row, field.position.stones = patterns.in_a_row, turn
        field.salt = scramble(
            scramble(seed) + (rows | cols << 8 | patterns.in_a_row << 16 | gravity << 24))
        field.totals.key = scramble(field.salt - 1) ^ turn
        lay_out(field)
        add_stones(field, 0, stones[0])
        add_stones(field, 1, stones[1])
        if find_shapes(field) == 0:
            raise ValueError("the game is over")

    cdef Field* idle_field(self) except NULL:
        """The field, unless another thread is searching it."""
        if self.in_use:
            raise RuntimeError("this engine is already thinking")
        return &self.search.field

    def glance(self, uint64_t seed, unsigned char blur, bint wary):
        """A (row, col) chosen without search; a larger `blur` chooses more at random."""
        cdef Field* field = self.idle_field()
        return divmod(glance(self.search, seed, blur + 1, wary), field.position.cols)

    def think(self, Control control not None, Memory memory not None, double seconds, nodes,
              bint prove):
        """Search, and give ((row, col), outcome, score, depth).

        The outcome is 1, 0 or -1 if the mover provably wins, draws or loses, and otherwise None.
        """
        cdef int64_t node_limit = INT64_MAX if nodes is None else min(nodes, INT64_MAX)
        cdef Field* field = self.idle_field()
        cdef Search* search = self.search
        cdef Verdict verdict
        if memory.in_use:
            raise RuntimeError("this memory is already in use")
        memory.table.age += 1
        search.table, search.watch = memory.table, new_watch(control, CLOCK_EVERY)
        search.nodes, search.node_limit, search.stopped = 0, node_limit, False
        search.watch.pause_at = clock_seconds() + seconds
        self.in_use = memory.in_use = True
        with nogil:
            verdict = think(search, prove)
        self.in_use = memory.in_use = False
        control.report_work(search.nodes)
        proved = 0 if verdict.drawn else None
        if abs(verdict.score) >= PROVED:
            proved = 1 if verdict.score > 0 else -1
        return divmod(verdict.move, field.position.cols), proved, verdict.score, verdict.depth

    def codes(self):
        """Every cell's shapes as a native 32-bit word, for fitting the weights."""
        cdef Field* field = self.idle_field()
        return (<char*>field.codes)[:field.cells * sizeof(uint32_t)]
