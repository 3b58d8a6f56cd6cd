"""The exercise's board (gobord): linked cells, and a stack of the moves that were made on them.

No method runs Python code between checking a move and making it, so threads can share a board.
"""
from libc.stdlib cimport calloc, free

from gomoku_fast._game.cells cimport (
    BLACK, DIRECTIONS, EMPTY, UP, cell_at, game_over, is_open, undo_cell,
)
from gomoku_fast._game.move_stack cimport Pair
from gomoku_fast._game.rules cimport CARO, FREE_CARO, FREESTYLE, RENJU, STANDARD, play_cell

from numbers import Integral

from gomoku_fast._game.faults import explain
from gomoku_fast._game.notation import as_cell
from gomoku_fast._game.rules import Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.checks import whole_number
from gomoku_fast._runtime.errors import IllegalMove
from gomoku_fast._runtime.limits import limit_met

CELL_BYTES = sizeof(Cell) + sizeof(Cell*)  # with its place among the open cells

cdef tuple STONES = (Stone.BLACK, Stone.WHITE, None)  # for BLACK, WHITE and EMPTY
cdef tuple NO_STONES = (frozenset(), frozenset(), Stone.BLACK)
cdef int[8] ROW_STEP = [1, 1, 0, -1, -1, -1, 0, 1]  # to the neighbour in each direction
cdef int[8] COL_STEP = [0, 1, 1, 1, 0, -1, -1, -1]

cdef enum:
    OUTSIDE = -1  # a coordinate that is on no board
    DROP = -2  # in place of a row: wherever the stone lands


cdef int rule_code(str name) except -1:
    """The constant in rules.pxd for a rule's name."""
    return {"freestyle": FREESTYLE, "standard": STANDARD, "caro": CARO, "free-caro": FREE_CARO,
            "renju": RENJU}[name]


cdef int link_cells(Grid* grid) except -1:
    """Allocate the cells of an empty board, and point each at its eight neighbours."""
    cdef int row, col, direction, next_row, next_col, rows = grid.rows, cols = grid.cols
    cdef Cell* cell
    grid.cells = <Cell*>calloc(rows * cols, CELL_BYTES)
    if grid.cells == NULL:
        raise MemoryError(limit_met("system memory", rows * cols * CELL_BYTES))
    grid.open_cells, grid.open_count = <Cell**>(grid.cells + rows * cols), 0
    grid.empty_count, grid.turn, grid.winner = rows * cols, BLACK, EMPTY
    for row in range(rows):
        for col in range(cols):
            cell = cell_at(grid, row, col)
            cell.row, cell.col, cell.stone = row, col, EMPTY
            for direction in range(DIRECTIONS):
                next_row, next_col = row + ROW_STEP[direction], col + COL_STEP[direction]
                if 0 <= next_row < rows and 0 <= next_col < cols:
                    cell.neighbours[direction] = cell_at(grid, next_row, next_col)
            if row == 0 or not grid.gravity:
                cell.slot = grid.open_count
                grid.open_cells[grid.open_count] = cell
                grid.open_count += 1
    return 0


cdef inline int coordinate(str name, value, int limit) except -9:
    """`value` as an index below `limit`, or OUTSIDE."""
    if type(value) is not int:
        value = whole_number(name, value)
    return value if 0 <= value < limit else OUTSIDE


cdef str check_move(Grid* grid, int row, int col, Cell** found):
    """Why the move is illegal. If it is legal: None, and its cell is put in `found`."""
    if game_over(grid):
        return "finished"
    if row == OUTSIDE or col == OUTSIDE:
        return "off board"
    cdef Cell* cell = cell_at(grid, max(row, 0), col)
    while row == DROP and cell.stone != EMPTY:
        cell = cell.neighbours[UP]
        if cell == NULL:
            return "column full"
    if not is_open(grid, cell):
        return "floating" if cell.stone == EMPTY else "occupied"
    found[0] = cell
    return None


cdef class BasicBoard:
    """Cells with eight neighbour pointers each, and the stack of moves made on them."""

    def __cinit__(self):
        self.history, self.start = PairStack(), NO_STONES

    def __init__(self, rows=15, cols=15, in_a_row=5, gravity=False, *, rule="freestyle"):
        """The constructor."""
        rules = Rules(rows, cols, in_a_row, gravity, rule)  # refuses what cannot be played
        if self.grid.cells != NULL:
            raise TypeError("this board is already set up; make a new one")
        self.grid.rows, self.grid.cols, self.grid.gravity = rules.rows, rules.cols, rules.gravity
        self.grid.in_a_row = min(rules.in_a_row, max(rules.rows, rules.cols) + 1)
        self.grid.rule, self.given_rules = rule_code(rules.rule), rules
        link_cells(&self.grid)

    def __dealloc__(self):
        """The destructor."""
        free(self.grid.cells)

    cdef Grid* ready(self) except NULL:
        """The grid, unless a subclass skipped __init__."""
        if self.grid.cells == NULL:
            raise TypeError("this board was never set up: Board.__init__ was not called")
        return &self.grid

    cdef Cell* find(self, row, col) except NULL:
        """The cell at the user's coordinates; IndexError off the board."""
        cdef Grid* grid = self.ready()
        cdef int row_index = coordinate("row", row, grid.rows)
        cdef int col_index = coordinate("col", col, grid.cols)
        if row_index == OUTSIDE or col_index == OUTSIDE:
            raise IndexError(explain("off board", grid.rows, grid.cols, row, col))
        return cell_at(grid, row_index, col_index)

    cdef int make_move(self, Cell* cell) except -1:
        """Push a move that is known to be legal on the stack, and play it."""
        self.history.push_pair(cell.row, cell.col)
        play_cell(&self.grid, cell)
        return 0

    cdef Cell* take_back(self) noexcept:
        """Pop the last move, which must exist, and take its stone off."""
        cdef Pair move = self.history.pop_pair()
        cdef Cell* cell = cell_at(&self.grid, move.first, move.second)
        undo_cell(&self.grid, cell)
        return cell

    def play(self, row=..., col=...):
        """Put the mover's stone on a cell. A bad move raises MoveError and changes nothing.

        A single argument is a (row, col), or under gravity the number of a column.
        """
        cdef Grid* grid = self.ready()
        cdef Cell* cell = NULL
        if row is ... or col is ...:
            if row is ... and (col is ... or not grid.gravity):
                raise TypeError("play() needs a row and a col, or under gravity a col")
            move = col if row is ... else row
            row, col = (..., move) if grid.gravity and isinstance(move, Integral) else as_cell(move)
        fault = check_move(grid, DROP if row is ... else coordinate("row", row, grid.rows),
                           coordinate("col", col, grid.cols), &cell)
        if fault is not None:
            raise IllegalMove(explain(fault, grid.rows, grid.cols, row, col))
        self.make_move(cell)

    def undo(self):
        """Take back the last move and return its (row, col); IndexError if there is none."""
        self.ready()
        if self.history.size == 0:
            raise IndexError(explain("no move"))
        cdef Cell* cell = self.take_back()
        return cell.row, cell.col

    def neighbours(self, row, col):
        """A cell's 8 neighbours as (row, col), clockwise from up; None off the edge."""
        cdef Cell* cell = self.find(row, col)
        cdef Cell* other
        return tuple([None if other == NULL else (other.row, other.col)
                      for other in cell.neighbours[:DIRECTIONS]])

    def __getitem__(self, cell):
        if not isinstance(cell, tuple) or len(cell) != 2:
            raise TypeError("a cell is read as board[row, col]")
        return STONES[self.find(cell[0], cell[1]).stone]


include "library_board.pxi"  # LinkedBoard, with all that the exercise does not ask for
