"""The linked board. No method runs Python code between checking a move and making it, so the
GIL alone keeps a board whole when threads share it."""
from libc.stdlib cimport calloc, free

from gomoku_fast._game.cells cimport (
    DIRECTIONS, DOWN, EMPTY, UP, cell_at, game_over, play_cell, run_length, stone_to_move,
    undo_cell,
)
from gomoku_fast._runtime.control cimport Control
from gomoku_fast._game.move_stack cimport Pair
from gomoku_fast._game.recursion cimport count_continuations

from gomoku_fast._runtime.checks import flag, whole_number
from gomoku_fast._runtime.errors import IllegalMove
from gomoku_fast._game.notation import cell_name, column_name, off_board_message
from gomoku_fast._game.stone import Stone

MAX_SIDE = 1000

cdef tuple STONES = (None, Stone.BLACK, Stone.WHITE)
cdef int[8] ROW_STEP = [1, 1, 0, -1, -1, -1, 0, 1]
cdef int[8] COL_STEP = [0, 1, 1, 1, 0, -1, -1, -1]

cdef enum Fault:
    LEGAL, FINISHED, OFF_BOARD, OCCUPIED, FLOATING, COLUMN_FULL

cdef enum:
    OUTSIDE = -1  # a coordinate that is on no board
    DROP = -2  # in place of a row: wherever the stone lands


cdef int link_cells(Grid* grid, int rows, int cols) except -1:
    """Allocate the cells and point each at its eight neighbours."""
    cdef Cell* cells = <Cell*>calloc(rows * cols, sizeof(Cell) + sizeof(Cell*))
    cdef Cell* cell
    cdef int row, col, direction, next_row, next_col
    if cells == NULL:
        raise MemoryError(f"no memory for a {rows}x{cols} board")
    grid.cells, grid.rows, grid.cols = cells, rows, cols
    grid.open_cells = <Cell**>(cells + rows * cols)
    for row in range(rows):
        for col in range(cols):
            cell = cell_at(grid, row, col)
            cell.row, cell.col = row, col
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


cdef Fault check_move(Grid* grid, int row, int col, Cell** found) noexcept:
    """Why the move is illegal, or LEGAL with its cell in `found`."""
    if game_over(grid):
        return FINISHED
    if row == OUTSIDE or col == OUTSIDE:
        return OFF_BOARD
    cdef Cell* cell = cell_at(grid, max(row, 0), col)
    while row == DROP and cell.stone != EMPTY:
        cell = cell.neighbours[UP]
        if cell == NULL:
            return COLUMN_FULL
    if cell.stone != EMPTY:
        return OCCUPIED
    if grid.gravity and cell.neighbours[DOWN] != NULL and cell.neighbours[DOWN].stone == EMPTY:
        return FLOATING
    found[0] = cell
    return LEGAL


cdef str explain(Grid* grid, Fault fault, row, col):
    """A fault in the user's words."""
    if fault == FINISHED:
        return "the game is over"
    if fault == OFF_BOARD:
        return off_board_message(row, col, grid.rows, grid.cols)
    if fault == COLUMN_FULL:
        return f"column {column_name(col)} is full"
    if fault == OCCUPIED:
        return f"{cell_name(row, col)} is already occupied"
    return f"a stone on {cell_name(row, col)} would float: the cell below it is empty"


cdef LinkedBoard private_copy(LinkedBoard board):
    """A plain LinkedBoard with the same moves, whatever a subclass overrides."""
    cdef LinkedBoard twin = LinkedBoard.__new__(LinkedBoard)
    LinkedBoard._copy_from(twin, board)
    return twin


cdef class LinkedBoard:
    """Cells with eight neighbour pointers each, and the stack of moves made on them."""

    def __cinit__(self):
        self.history = PairStack()

    def __init__(self, rows=15, cols=15, in_a_row=5, gravity=False):
        cdef int row_count = whole_number("rows", rows, 1, MAX_SIDE)
        cdef int col_count = whole_number("cols", cols, 1, MAX_SIDE)
        line_length = whole_number("in_a_row", in_a_row, 1)
        cdef bint falls = flag("gravity", gravity)
        if self.grid.cells != NULL:
            raise TypeError("this board is already set up; make a new one")
        self.line_length = line_length
        self.grid.in_a_row = min(line_length, max(row_count, col_count) + 1)
        self.grid.gravity = falls
        link_cells(&self.grid, row_count, col_count)

    def __dealloc__(self):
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
            raise IndexError(off_board_message(row, col, grid.rows, grid.cols))
        return cell_at(grid, row_index, col_index)

    cdef int make_move(self, Cell* cell) except -1:
        """Record and play a move that is known to be legal."""
        self.history.push_pair(cell.row, cell.col)
        play_cell(&self.grid, cell)
        return 0

    cdef Cell* take_back(self) noexcept:
        """Undo the last move, which must exist."""
        cdef Pair move = self.history.pop_pair()
        cdef Cell* cell = cell_at(&self.grid, move.first, move.second)
        undo_cell(&self.grid, cell)
        return cell

    def play(self, row, col):
        """Put the mover's stone on a cell. A bad move raises MoveError and changes nothing."""
        cdef Grid* grid = self.ready()
        cdef Cell* cell = NULL
        cdef int row_index = coordinate("row", row, grid.rows)
        cdef int col_index = coordinate("col", col, grid.cols)
        cdef Fault fault = check_move(grid, row_index, col_index, &cell)
        if fault != LEGAL:
            raise IllegalMove(explain(grid, fault, row, col))
        self.make_move(cell)

    def undo(self):
        """Take back the last move and return its (row, col); IndexError if there is none."""
        if self.ready().stones == 0:
            raise IndexError("there is no move to undo")
        cdef Cell* cell = self.take_back()
        return cell.row, cell.col

    def _play_all(self, moves):
        """Play every (row, col) or none. Under gravity a row of None means where it lands."""
        cdef Grid* grid = self.ready()
        cdef PairStack wanted = PairStack()
        cdef Cell* cell = NULL
        cdef Py_ssize_t number
        cdef Fault fault
        moves = [(row, col) for row, col in moves]
        for row, col in moves:
            wanted.push_pair(DROP if row is None and grid.gravity
                             else coordinate("row", row, grid.rows),
                             coordinate("col", col, grid.cols))
        self.history.reserve(wanted.size)
        for number in range(wanted.size):
            fault = check_move(grid, wanted.pairs[number].first, wanted.pairs[number].second, &cell)
            if fault != LEGAL:
                for _ in range(number):
                    self.take_back()
                raise IllegalMove(explain(grid, fault, moves[number][0], moves[number][1]),
                                  number + 1 if wanted.size > 1 else None)
            self.make_move(cell)

    def _play_drawn(self, draw_below):
        """Play the open cell numbered `draw_below(how many there are)`, and return it."""
        cdef Grid* grid = self.ready()
        cdef int choices, choice
        cdef Cell* cell
        while not game_over(grid):
            choices = grid.open_count
            choice = whole_number("a random draw", draw_below(choices), 0, choices - 1)
            if choices == grid.open_count and not game_over(grid):  # no other thread moved
                cell = grid.open_cells[choice]
                self.make_move(cell)
                return cell.row, cell.col
        raise IllegalMove(explain(grid, FINISHED, None, None))

    def _copy_from(self, LinkedBoard source not None):
        """Set up a new board as a copy of `source`."""
        cdef Grid* grid = source.ready()
        cdef Pair move
        cdef Py_ssize_t number
        LinkedBoard.__init__(self, grid.rows, grid.cols, source.line_length, grid.gravity)
        for number in range(source.history.size):
            move = source.history.pairs[number]
            self.make_move(cell_at(&self.grid, move.first, move.second))

    def _count_recursively(self, Control control not None):
        """The exercise's `vervolg`: (the wins on each further move, the draws)."""
        cdef LinkedBoard twin = private_copy(self)
        return count_continuations(&twin.grid, control)

    def legal_moves(self):
        """The sorted (row, col) of every legal move; empty once the game is over."""
        cdef Grid* grid = self.ready()
        cdef PairStack found = PairStack()
        cdef int slot
        for slot in range(0 if game_over(grid) else grid.open_count):
            found.push_pair(grid.open_cells[slot].row, grid.open_cells[slot].col)
        return sorted(found.as_tuple())

    def neighbours(self, row, col):
        """A cell's 8 neighbours as (row, col), clockwise from up; None off the edge."""
        cdef Cell* cell = self.find(row, col)
        cdef Cell* other
        cdef int direction
        found = []
        for direction in range(DIRECTIONS):
            other = cell.neighbours[direction]
            found.append(None if other == NULL else (other.row, other.col))
        return tuple(found)

    def __getitem__(self, cell):
        if not isinstance(cell, tuple) or len(cell) != 2:
            raise TypeError("a cell is read as board[row, col]")
        return STONES[self.find(cell[0], cell[1]).stone]

    @property
    def winning_cells(self):
        """The sorted cells of the line or lines that won; empty if nobody has won."""
        cdef Grid* grid = self.ready()
        if grid.winner == EMPTY:
            return ()
        cdef Pair move = self.history.pairs[self.history.size - 1]
        cdef Cell* last = cell_at(grid, move.first, move.second)
        cdef int axis, ahead, behind, step
        cells = set()
        for axis in range(4):
            ahead = run_length(last, axis, grid.winner)
            behind = run_length(last, axis + 4, grid.winner)
            if behind + 1 + ahead >= grid.in_a_row:
                for step in range(-behind, ahead + 1):
                    cells.add((last.row + step * ROW_STEP[axis], last.col + step * COL_STEP[axis]))
        return tuple(sorted(cells))

    @property
    def rows(self):
        """The number of rows."""
        return self.ready().rows

    @property
    def cols(self):
        """The number of columns."""
        return self.ready().cols

    @property
    def in_a_row(self):
        """The length of a winning line."""
        self.ready()
        return self.line_length

    @property
    def gravity(self):
        """Whether stones fall towards row 0."""
        return self.ready().gravity

    @property
    def moves(self):
        """The (row, col) of every move so far."""
        self.ready()
        return self.history.as_tuple()

    @property
    def last_move(self):
        """The (row, col) of the latest move, or None before the first."""
        if not self.ready().stones:
            return None
        cdef Pair move = self.history.pairs[self.history.size - 1]
        return move.first, move.second

    @property
    def move_count(self):
        """The number of moves so far."""
        return self.ready().stones

    @property
    def turn(self):
        """The Stone to move. It alternates after the last move too."""
        return STONES[stone_to_move(self.ready())]

    @property
    def winner(self):
        """The Stone that made a line, or None."""
        return STONES[self.ready().winner]

    @property
    def is_over(self):
        """Whether someone has won or the board is full."""
        return game_over(self.ready())
