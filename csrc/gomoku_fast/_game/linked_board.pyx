"""The linked board. No method runs Python code between checking a move and making it, so the
GIL alone keeps a board whole when threads share it."""
from libc.stdlib cimport calloc, free

from gomoku_fast._game.cells cimport (
    AXES, BLACK, DIRECTIONS, EMPTY, UP, WHITE, cell_at, game_over, is_open, put_stone, run_length,
    undo_cell,
)
from gomoku_fast._game.move_stack cimport Pair
from gomoku_fast._game.renju cimport DOUBLE_FOUR, DOUBLE_THREE, OVERLINE, foul_of
from gomoku_fast._game.rules cimport (
    CARO, FREESTYLE, RENJU, STANDARD, makes_line, play_cell, winner_after, wins_along,
)

from numbers import Integral
from operator import attrgetter

from gomoku_fast._game.faults import explain
from gomoku_fast._game.notation import as_cell
from gomoku_fast._game.rules import Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.checks import whole_number
from gomoku_fast._runtime.errors import IllegalMove
from gomoku_fast._runtime.limits import limit_met

CELL_BYTES = sizeof(Cell) + sizeof(Cell*)  # with its place among the open cells

cdef tuple STONES = (Stone.BLACK, Stone.WHITE, None)  # for BLACK, WHITE and EMPTY
cdef dict FOULS = {OVERLINE: "overline", DOUBLE_FOUR: "double four", DOUBLE_THREE: "double three"}
cdef int[8] ROW_STEP = [1, 1, 0, -1, -1, -1, 0, 1]
cdef int[8] COL_STEP = [0, 1, 1, 1, 0, -1, -1, -1]

cdef enum Fault:
    LEGAL, FINISHED, OFF_BOARD, OCCUPIED, FLOATING, COLUMN_FULL

cdef tuple FAULTS = (None, "finished", "off board", "occupied", "floating", "column full")

cdef enum:
    OUTSIDE = -1  # a coordinate that is on no board
    DROP = -2  # in place of a row: wherever the stone lands


cdef int rule_code(str name) except -1:
    """The constant in rules.pxd for a rule's name."""
    return {"freestyle": FREESTYLE, "standard": STANDARD, "caro": CARO, "renju": RENJU}[name]


cdef int link_cells(Grid* grid) except -1:
    """Allocate the cells and point each at its eight neighbours."""
    cdef int rows = grid.rows, cols = grid.cols
    cdef Cell* cells = <Cell*>calloc(rows * cols, CELL_BYTES)
    cdef Cell* cell
    cdef int row, col, direction, next_row, next_col
    if cells == NULL:
        raise MemoryError(limit_met("system memory", rows * cols * CELL_BYTES))
    grid.cells, grid.open_cells = cells, <Cell**>(cells + rows * cols)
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
    if not is_open(grid, cell):
        return FLOATING if cell.stone == EMPTY else OCCUPIED
    found[0] = cell
    return LEGAL


cdef object in_words(Grid* grid, Fault fault, row, col):
    """A fault in the user's words."""
    return explain(FAULTS[fault], grid.rows, grid.cols, row, col)


cdef int set_up_stones(Grid* grid, list stones) except -1:
    """Put each (row, col, colour) on an empty grid, from the bottom up, and see who has a line."""
    cdef Cell* cell = NULL
    cdef Fault fault
    for row, col, colour in sorted(stones):
        fault = check_move(grid, coordinate("row", row, grid.rows),
                           coordinate("col", col, grid.cols), &cell)
        if fault == FINISHED:
            raise ValueError(explain("too many stones"))
        if fault != LEGAL:
            raise ValueError(in_words(grid, fault, row, col))
        grid.turn = colour
        put_stone(grid, cell)
    winners = {colour for row, col, colour in stones
               if makes_line(grid, cell_at(grid, row, col), colour)}
    if len(winners) == 2:
        raise ValueError(explain("two winners"))
    grid.winner = winners.pop() if winners else EMPTY
    return 0


cdef class LinkedBoard:
    """Cells with eight neighbour pointers each, and the stack of moves made on them."""

    def __cinit__(self):
        self.history = PairStack()

    def __init__(self, rows=15, cols=15, in_a_row=5, gravity=False, *, rule="freestyle"):
        LinkedBoard._set_up(self, Rules(rows, cols, in_a_row, gravity, rule), (), (), Stone.BLACK)

    def _set_up(self, rules, black, white, turn):
        """The constructor: link the cells, and put the stones of the start position on them."""
        cdef Grid grid = Grid(
            cells=NULL, open_cells=NULL, open_count=0, rows=rules.rows, cols=rules.cols,
            in_a_row=min(rules.in_a_row, max(rules.rows, rules.cols) + 1), gravity=rules.gravity,
            rule=rule_code(rules.rule), empty_count=rules.rows * rules.cols,
            turn=BLACK, winner=EMPTY)
        start = frozenset(black), frozenset(white), turn
        link_cells(&grid)
        try:
            set_up_stones(&grid, [(*cell, colour) for colour in (BLACK, WHITE)
                                  for cell in start[colour]])
            grid.turn = BLACK if turn is Stone.BLACK else WHITE
            if self.grid.cells != NULL:
                raise TypeError("this board is already set up; make a new one")
        except BaseException:
            free(grid.cells)
            raise
        self.grid, self.given_rules, self._start = grid, rules, start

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
            raise IndexError(in_words(grid, OFF_BOARD, row, col))
        return cell_at(grid, row_index, col_index)

    cdef Cell* draw_cell(self, draw_below) except NULL:
        """The open cell numbered `draw_below(how many there are)`."""
        cdef Grid* grid = self.ready()
        cdef int choices, choice
        while not game_over(grid):
            choices = grid.open_count
            choice = whole_number("a random draw", draw_below(choices), 0, choices - 1)
            if choices == grid.open_count and not game_over(grid):  # no other thread moved
                return grid.open_cells[choice]
        raise IllegalMove(in_words(grid, FINISHED, 0, 0))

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

    def play(self, row, col=...):
        """Put the mover's stone on a cell. A bad move raises MoveError and changes nothing.

        A single argument is a (row, col), or under gravity the number of a column.
        """
        cdef Grid* grid = self.ready()
        if col is ...:
            if grid.gravity and isinstance(row, Integral):
                return self._play_all([(None, row)])
            row, col = as_cell(row)
        cdef Cell* cell = NULL
        cdef int row_index = coordinate("row", row, grid.rows)
        cdef int col_index = coordinate("col", col, grid.cols)
        cdef Fault fault = check_move(grid, row_index, col_index, &cell)
        if fault != LEGAL:
            raise IllegalMove(in_words(grid, fault, row, col))
        self.make_move(cell)

    def undo(self):
        """Take back the last move and return its (row, col); IndexError if there is none."""
        self.ready()
        if self.history.size == 0:
            raise IndexError(explain("no move"))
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
                raise IllegalMove(in_words(grid, fault, moves[number][0], moves[number][1]),
                                  number + 1 if wanted.size > 1 else None)
            self.make_move(cell)

    def _random_move(self, draw_below, bint play):
        """A random legal (row, col), which is played if `play` is set."""
        cdef Cell* cell = self.draw_cell(draw_below)
        if play:
            self.make_move(cell)
        return cell.row, cell.col

    def _cell_bytes(self, bint legal):
        """A signed byte a cell, row by row: if it is `legal`, or else 1 for Black, -1 for White."""
        cdef Grid* grid = self.ready()
        cdef bytearray found = bytearray(grid.rows * grid.cols)
        cdef char* values = found
        cdef Cell* cell
        cdef int place
        for place in range(grid.rows * grid.cols):
            cell = grid.cells + place
            if legal:
                values[place] = is_open(grid, cell) and not game_over(grid)
            else:
                values[place] = (cell.stone == BLACK) - (cell.stone == WHITE)
        return found

    def _copy_from(self, LinkedBoard source not None):
        """Set up a new board as a copy of `source`."""
        source.ready()
        cdef Pair move
        cdef Py_ssize_t number
        LinkedBoard._set_up(self, source.given_rules, *source._start)
        for number in range(source.history.size):
            move = source.history.pairs[number]
            self.make_move(cell_at(&self.grid, move.first, move.second))

    def _winner_after(self, row, col, stone):
        """The Stone that would have won if `stone` went on this cell, or None."""
        return STONES[winner_after(self.ready(), self.find(row, col), stone is Stone.WHITE)]

    def legal_moves(self):
        """The sorted (row, col) of every legal move; empty once the game is over."""
        cdef Grid* grid = self.ready()
        cdef PairStack found = PairStack()
        cdef int slot
        for slot in range(0 if game_over(grid) else grid.open_count):
            found.push_pair(grid.open_cells[slot].row, grid.open_cells[slot].col)
        return sorted(found.as_tuple())

    def _foul_at(self, row, col):
        """Why a black stone is forbidden on a cell, such as "double three"; None if it is not."""
        cdef Cell* cell = self.find(row, col)
        return FOULS.get(foul_of(cell)) if self.grid.rule == RENJU else None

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
        """The sorted cells of the line or lines that won; empty if no line has won."""
        cdef Grid* grid = self.ready()
        cdef int axis, step, stone = grid.winner
        cdef Cell* cell
        if stone == EMPTY:
            return ()
        cells = set()
        for row, col in [self.last_move] if self.history.size else self._start[stone]:
            cell = cell_at(grid, row, col)
            for axis in range(AXES):
                if cell.stone == stone and wins_along(grid, cell, stone, axis):
                    for step in range(-run_length(cell, axis + 4, stone),
                                      run_length(cell, axis, stone) + 1):
                        cells.add((row + step * ROW_STEP[axis], col + step * COL_STEP[axis]))
        return tuple(sorted(cells))

    @property
    def rules(self):
        """The Rules, as one frozen value."""
        self.ready()
        return self.given_rules

    rows = property(attrgetter("rules.rows"), doc="The number of rows.")
    cols = property(attrgetter("rules.cols"), doc="The number of columns.")
    in_a_row = property(attrgetter("rules.in_a_row"), doc="The length of a winning line.")
    gravity = property(attrgetter("rules.gravity"), doc="Whether stones fall towards row 0.")
    rule = property(attrgetter("rules.rule"), doc="The name of the rule that says what wins.")

    @property
    def moves(self):
        """The (row, col) of every move so far."""
        self.ready()
        return self.history.as_tuple()

    @property
    def last_move(self):
        """The (row, col) of the latest move, or None before the first."""
        self.ready()
        if self.history.size == 0:
            return None
        cdef Pair move = self.history.pairs[self.history.size - 1]
        return move.first, move.second

    @property
    def move_count(self):
        """The number of moves so far."""
        self.ready()
        return self.history.size

    @property
    def empty_count(self):
        """The number of cells without a stone."""
        return self.ready().empty_count

    @property
    def stone_count(self):
        """The number of stones: the moves so far, and those of the start position."""
        return self.rows * self.cols - self.empty_count

    @property
    def turn(self):
        """The Stone to move. It alternates after the last move too."""
        return STONES[self.ready().turn]

    @property
    def winner(self):
        """The Stone that has won, or None."""
        return STONES[self.ready().winner]

    @property
    def is_over(self):
        """Whether someone has won or the board is full."""
        return game_over(self.ready())
