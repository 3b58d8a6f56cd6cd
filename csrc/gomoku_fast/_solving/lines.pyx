"""Turns a board into its lines."""
cimport cython

from gomoku_fast._game.cells cimport EMPTY
from gomoku_fast._runtime.control cimport Buffer, Control
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._engines.packed cimport Position, fits_packed, is_empty, pack


cdef void add_line(Lines* board, int first, int stride) noexcept nogil:
    """List a line with its stones, unless it has both colours."""
    cdef int[3] found = [0, 0, 0]
    cdef int index
    for index in range(board.in_a_row):
        found[board.owner[first + index * stride]] += 1
    if found[0] == 0 or found[1] == 0:
        board.lines[board.count] = Line(first, stride)
        board.stones[0][board.count], board.stones[1][board.count] = found[0], found[1]
        board.count += 1


cdef void find_lines(Lines* board) noexcept nogil:
    """List the lines that start on each cell: to the right, and in three upward directions."""
    cdef int reach = board.in_a_row - 1, cell, col, slant
    for cell in range(board.cells):
        col = cell % board.cols
        if col + reach < board.cols:
            add_line(board, cell, 1)
        for slant in range(-1, 2):
            if cell // board.cols + reach < board.rows and 0 <= col + slant * reach < board.cols:
                add_line(board, cell, board.cols + slant)


cdef void index_crossings(Lines* board) noexcept nogil:
    """Sort the lines by cell: count, sum, and fill each cell's range from its end."""
    cdef int line, index, cell
    for line in range(board.count):
        for index in range(board.in_a_row):
            board.crossing_from[line_cell(board, line, index)] += 1
    for cell in range(board.cells):
        board.crossing_from[cell + 1] += board.crossing_from[cell]
    for line in range(board.count):
        for index in range(board.in_a_row):
            cell = line_cell(board, line, index)
            board.crossing_from[cell] -= 1
            board.crossing[board.crossing_from[cell]] = line


cdef void read_stones(Lines* board, Position* position) noexcept nogil:
    """Note who has each cell."""
    cdef int cell, row, col
    for cell in range(board.cells):
        row, col = cell // board.cols, cell % board.cols
        if is_empty(position, row, col):
            board.owner[cell] = VACANT
        else:
            board.owner[cell] = position.words[1][row] >> col & 1
            toggle_key(board, board.owner[cell], cell)


@cython.final
cdef class LineBoard:
    """Owns the memory of one Lines."""

    def __cinit__(self, Control control not None, LinkedBoard source not None):
        cdef Position position
        cdef Lines* board = &self.state
        if not fits_packed(source.ready()):
            raise ValueError("the board is too large to pack")
        if source.grid.winner != EMPTY:
            raise ValueError("the game is over")
        pack(&position, source.ready())
        self.buffers, self.mover = [], position.stones & 1
        board.rows, board.cols = position.rows, position.cols
        board.in_a_row, board.gravity = position.in_a_row, position.gravity
        board.cells = board.rows * board.cols
        board.empties, board.key_words = board.cells - position.stones, (board.cells + 31) // 32
        board.owner = <uint8_t*>self.allocate(control, board.cells)
        board.lines = <Line*>self.allocate(control, 4 * board.cells * sizeof(Line))
        board.stones[0] = <uint8_t*>self.allocate(control, 4 * board.cells)
        board.stones[1] = <uint8_t*>self.allocate(control, 4 * board.cells)
        read_stones(board, &position)
        find_lines(board)
        board.crossing_from = <int*>self.allocate(control, (board.cells + 1) * sizeof(int))
        board.crossing = <int*>self.allocate(control, board.count * board.in_a_row * sizeof(int))
        index_crossings(board)

    cdef void* allocate(self, control, size_t size) except NULL:
        """Zeroed memory that lasts as long as this object."""
        cdef Buffer buffer = Buffer(control, size)
        self.buffers.append(buffer)
        return buffer.data
