"""Turns a board into its lines."""
cimport cython

from gomoku_fast._engines.lines cimport Line, line_numbers, read_line
from gomoku_fast._engines.packed cimport fits_packed
from gomoku_fast._game.cells cimport BLACK, WHITE, Cell, Grid
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._runtime.control cimport Buffer, Control


cdef void read_grid(LineTally* board, Grid* grid) noexcept nogil:
    """Note who has each cell, and list the lines that do not hold both colours."""
    cdef Line line
    cdef Cell* second
    cdef int number, cell
    for cell in range(board.cells):
        board.owner[cell] = grid.cells[cell].stone
        if board.owner[cell] != EMPTY:
            toggle_key(board, board.owner[cell], cell)
    for number in range(line_numbers(grid)):
        if read_line(grid, number, &line):
            second = line.first.neighbours[line.direction] if board.in_a_row > 1 else line.first
            board.lines[board.count] = Stripe(line.first - grid.cells, second - line.first)
            board.stones[BLACK][board.count] = line.stones[BLACK]
            board.stones[WHITE][board.count] = line.stones[WHITE]
            board.count += 1


cdef void index_crossings(LineTally* board) noexcept nogil:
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


@cython.final
cdef class LineBoard:
    """Owns the memory of one LineTally."""

    def __cinit__(self, Control control not None, LinkedBoard source not None):
        cdef Grid* grid = source.ready()
        cdef LineTally* board = &self.state
        if not fits_packed(grid) or grid.winner != EMPTY:
            raise ValueError("the board is too large, or its game is over")
        self.buffers, self.mover = [], grid.turn
        board.rows, board.cols, board.cells = grid.rows, grid.cols, grid.rows * grid.cols
        board.in_a_row, board.gravity = grid.in_a_row, grid.gravity
        board.empties, board.key_words = grid.empty_count, (board.cells + 31) // 32
        board.owner = <uint8_t*>self.allocate(control, board.cells)
        board.lines = <Stripe*>self.allocate(control, 4 * board.cells * sizeof(Stripe))
        board.stones[0] = <uint8_t*>self.allocate(control, 4 * board.cells)
        board.stones[1] = <uint8_t*>self.allocate(control, 4 * board.cells)
        read_grid(board, grid)
        board.crossing_from = <int*>self.allocate(control, (board.cells + 1) * sizeof(int))
        board.crossing = <int*>self.allocate(control, board.count * board.in_a_row * sizeof(int))
        index_crossings(board)

    cdef void* allocate(self, control, size_t size) except NULL:
        """Zeroed memory that lasts as long as this object."""
        cdef Buffer buffer = Buffer(control, size)
        self.buffers.append(buffer)
        return buffer.data


def cells_that_matter(LinkedBoard board not None):
    """How many empty cells lie on a line that somebody can still complete."""
    cdef LineBoard owner = LineBoard(Control(), board)
    cdef LineTally* tally = &owner.state
    cdef int cell, count = 0
    for cell in range(tally.cells):
        if tally.owner[cell] == EMPTY:
            count += tally.crossing_from[cell + 1] > tally.crossing_from[cell]
    return count
