"""The native engine as Python sees it: a position to think about, and a table to keep."""
cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gomoku_fast._engines.packed cimport NO_CELL, Packed, flip_bits, is_empty, pack
from gomoku_fast._game.cells cimport EMPTY, Grid, game_over
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._game.rules cimport FREESTYLE
from gomoku_fast._runtime.control cimport Buffer, Control, new_watch
from gomoku_fast._runtime.native cimport clock_seconds
from gomoku_fast._runtime.rng cimport scramble
from gomoku_fast.players._field cimport (
    MAX_PLY, Change, Field, Ray, Update, begin_update, end_update, line_through, set_codes,
    shapes_at, stone_key,
)
from gomoku_fast.players._network cimport Network, open_eyes
from gomoku_fast.players._patterns cimport Patterns
from gomoku_fast.players._root cimport Verdict, expected_line, glance, think
from gomoku_fast.players._scores cimport PROVED
from gomoku_fast.players._state cimport CLOCK_EVERY, Search
from gomoku_fast.players._table cimport WAYS, Entry, ScoreTable

from gomoku_fast._game.position import private_board

ENTRY_BYTES = sizeof(Entry)

cdef enum:
    LONGEST_LINE = 12  # of the moves that a search expects


cdef void lay_out(Field* field, Grid* grid) noexcept nogil:
    """Number the cells of a packed field, mark which bits are on the board, and hash the stones."""
    cdef Packed inside
    cdef int cell
    memset(&inside, 0, sizeof(inside))
    field.cells, field.empties = grid.rows * grid.cols, grid.empty_count
    for cell in range(field.cells):
        field.row_of[cell], field.col_of[cell] = grid.cells[cell].row, grid.cells[cell].col
        flip_bits(&inside, 0, field.row_of[cell], field.col_of[cell])
        if grid.cells[cell].stone != EMPTY:
            field.totals.key ^= stone_key(field, grid.cells[cell].stone, cell)
    memcpy(field.inside, inside.words[0], sizeof(field.inside))


cdef void find_shapes(Field* field) noexcept nogil:
    """Work out the shapes of every empty cell."""
    cdef int cell, axis
    cdef uint32_t codes
    cdef Ray line
    cdef Update update = begin_update(field)
    for cell in range(field.cells):
        if is_empty(&field.packed, field.row_of[cell], field.col_of[cell]):
            codes = 0
            for axis in range(4):
                line = line_through(field, cell, axis)
                codes |= shapes_at(field, &line, line.place) << 4 * axis
            set_codes(field, &update, cell, codes)
            update.changes -= 1  # there is no move to take back
    end_update(field, &update)


@cython.final
cdef class Memory:
    """A transposition table of at most `size` bytes. One search at a time may use it."""

    cdef Buffer buffer
    cdef ScoreTable table
    cdef bint in_use

    def __cinit__(self, uint64_t size):
        cdef uint64_t buckets = 1
        while buckets <= size // (2 * WAYS * sizeof(Entry)):
            buckets *= 2
        self.buffer = Buffer(Control(), buckets * WAYS * sizeof(Entry))
        self.table = ScoreTable(<Entry*>self.buffer.data, buckets - 1, 0)


@cython.final
cdef class Engine:
    """A position with a move to make. `patterns` and any `network` must suit its rules."""

    cdef Search* search
    cdef Buffer buffer  # holds the search, its stack of changes and its stack of moves
    cdef Patterns patterns  # holds the tables that the field points at
    cdef Network network  # holds those of the sight
    cdef LinkedBoard board  # holds the field's linked cells
    cdef bint in_use

    def __cinit__(self, Patterns patterns not None, LinkedBoard board not None, uint64_t seed,
                  Network network=None):
        self.board = board if board.ready().rule == FREESTYLE else private_board(board)
        cdef Grid* grid = self.board.ready()
        cdef int rows = grid.rows, cols = grid.cols
        cdef size_t changes = MAX_PLY * (8 * patterns.tables.reach + 1)
        self.patterns, self.network = patterns, network
        self.buffer = Buffer(Control(), sizeof(Search) + changes * sizeof(Change)
                             + MAX_PLY * (rows * cols + 1) * sizeof(int))
        self.search = <Search*>self.buffer.data
        cdef Field* field = &self.search.field
        field.tables, field.changes = patterns.tables, <Change*>(self.search + 1)
        self.search.move_stack = <int*>(field.changes + changes)
        if game_over(grid):
            raise ValueError("the game is over")
        if grid.in_a_row != patterns.tables.length or grid.rule != patterns.tables.rule:
            raise ValueError("these are the patterns of another line length or rule")
        field.linked = NULL if grid.rule == FREESTYLE else grid
        pack(&field.packed, grid)
        field.salt = scramble(
            scramble(seed) + (rows | cols << 8 | grid.in_a_row << 16 | grid.gravity << 24
                              | grid.rule << 25))
        field.totals.key = scramble(field.salt - 1) ^ grid.turn
        lay_out(field, grid)
        find_shapes(field)
        if network is not None:
            open_eyes(&self.search.sight, network, field)

    cdef Field* idle_field(self) except NULL:
        """The field, unless another thread is searching it."""
        if self.in_use:
            raise RuntimeError("this engine is already thinking")
        return &self.search.field

    def glance(self, uint64_t seed, unsigned char blur, bint wary):
        """A (row, col) chosen without search; a larger `blur` chooses more at random."""
        cdef Field* field = self.idle_field()
        return divmod(glance(self.search, seed, blur + 1, wary), field.packed.cols)

    def think(self, Control control not None, Memory memory not None, double seconds, nodes,
              bint prove, skipped=()):
        """Search the sensible moves but for the `skipped`, and give (move, outcome, score, depth,
        expected line), or None if there is no other.

        The outcome is 1, 0 or -1 if the move provably wins, draws or loses, and otherwise None.
        """
        cdef Field* field = self.idle_field()
        cdef int cols = field.packed.cols, moves = 0
        cdef bytes marks = self.marked(skipped)
        cdef const uint8_t* is_skipped = marks
        cdef int[LONGEST_LINE] line
        cdef Verdict verdict
        self.begin(control, memory, seconds, INT64_MAX if nodes is None else min(nodes, INT64_MAX))
        with nogil:
            verdict = think(self.search, prove, is_skipped)
            line[0] = verdict.move
            if verdict.move != NO_CELL:
                moves = expected_line(self.search, line, LONGEST_LINE)
        self.in_use = memory.in_use = False
        control.report_work(self.search.nodes)
        proved = None
        if field.linked == NULL and (verdict.drawn or abs(verdict.score) >= PROVED):
            proved = (verdict.score >= PROVED) - (verdict.score <= -PROVED)
        cells = tuple([divmod(line[number], cols) for number in range(moves)])
        return (cells[0], proved, verdict.score, verdict.depth, cells) if cells else None

    cdef bytes marked(self, cells):
        """A byte for each cell of the board, which is 1 for these."""
        marks = bytearray(self.search.field.cells)
        for row, col in cells:
            marks[row * self.search.field.packed.cols + col] = 1
        return bytes(marks)

    cdef int begin(self, Control control, Memory memory, double seconds, int64_t nodes) except -1:
        """Take the memory into use, and set the limits of a search."""
        cdef Search* search = self.search
        if memory.in_use:
            raise RuntimeError("this memory is already in use")
        memory.table.age += 1
        search.table, search.watch = memory.table, new_watch(control, CLOCK_EVERY)
        search.nodes, search.node_limit, search.stopped = 0, nodes, False
        search.watch.pause_at = clock_seconds() + seconds
        self.in_use = memory.in_use = True
        return 0

    def codes(self):
        """Every cell's shapes as a native 32-bit word, for fitting the weights."""
        cdef Field* field = self.idle_field()
        return (<char*>field.codes)[:field.cells * sizeof(uint32_t)]
