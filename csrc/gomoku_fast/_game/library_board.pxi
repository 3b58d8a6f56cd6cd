# What the library needs of a board, beyond the exercise. Some of it is functions and not methods,
# so that a subclass can neither override them nor take their names.
from gomoku_fast._game.cells cimport AXES, WHITE, put_stone, run_length
from gomoku_fast._game.renju cimport DOUBLE_FOUR, DOUBLE_THREE, OVERLINE, foul_of
from gomoku_fast._game.rules cimport makes_line, winner_after, wins_along

cdef dict FOULS = {OVERLINE: "overline", DOUBLE_FOUR: "double four", DOUBLE_THREE: "double three"}


cdef class LinkedBoard(BasicBoard):
    """The board of the whole library. Board adds what is written in Python."""

    def _play_all(self, moves):
        """Play every (row, col) or none. Under gravity a row of None means where it lands."""
        cdef Grid* grid = self.ready()
        cdef PairStack wanted = PairStack()
        cdef Cell* cell = NULL
        cdef Py_ssize_t number
        moves = [(row, col) for row, col in moves]
        for row, col in moves:
            row = DROP if row is None and grid.gravity else coordinate("row", row, grid.rows)
            wanted.push_pair(row, coordinate("col", col, grid.cols))
        self.history.reserve(wanted.size)
        for number in range(wanted.size):
            fault = check_move(grid, wanted.pairs[number].first, wanted.pairs[number].second, &cell)
            if fault is not None:
                for _ in range(number):
                    self.take_back()
                raise IllegalMove(explain(fault, grid.rows, grid.cols, *moves[number]),
                                  number + 1 if wanted.size > 1 else None)
            self.make_move(cell)

    def _random_move(self, draw_below, bint play):
        """The legal move numbered `draw_below(how many there are)`, played if `play` is set."""
        cdef Grid* grid = self.ready()
        cdef Cell* cell
        cdef int choices, choice
        while not game_over(grid):
            choices = grid.open_count
            choice = whole_number("a random draw", draw_below(choices), 0, choices - 1)
            if choices == grid.open_count and not game_over(grid):  # no other thread moved
                cell = grid.open_cells[choice]
                if play:
                    self.make_move(cell)
                return cell.row, cell.col
        raise IllegalMove(explain("finished"))

    def _winner_after(self, row, col, stone):
        """The Stone that would have won if `stone` went on this cell, or None."""
        return STONES[winner_after(self.ready(), self.find(row, col), stone is Stone.WHITE)]

    def _foul_at(self, row, col):
        """Why a black stone is forbidden on a cell, such as "double three"; None if it is not."""
        cdef Cell* cell = self.find(row, col)
        return FOULS.get(foul_of(cell)) if self.grid.rule == RENJU else None

    def legal_moves(self):
        """The sorted (row, col) of every legal move; empty once the game is over."""
        cdef Grid* grid = self.ready()
        cdef PairStack found = PairStack()
        cdef int slot
        for slot in range(0 if game_over(grid) else grid.open_count):
            found.push_pair(grid.open_cells[slot].row, grid.open_cells[slot].col)
        return sorted(found.as_tuple())

    @property
    def winning_cells(self):
        """The sorted cells of the line or lines that won; empty if no line has won."""
        cdef Grid* grid = self.ready()
        cdef int axis, step, stone = grid.winner
        cdef Cell* cell
        if stone == EMPTY:
            return ()
        cells = set()
        for row, col in [self.last_move] if self.history.size else self.start[stone]:
            cell = cell_at(grid, row, col)
            for axis in range(AXES):
                if cell.stone == stone and wins_along(grid, cell, stone, axis):
                    for step in range(-run_length(cell, axis + AXES, stone),
                                      run_length(cell, axis, stone) + 1):
                        cells.add((row + step * ROW_STEP[axis], col + step * COL_STEP[axis]))
        return tuple(sorted(cells))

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
        return self.ready().rows * self.grid.cols - self.grid.empty_count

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

    rules = property(lambda self: rules_of(self), doc="The Rules, as one frozen value.")
    rows = property(lambda self: rules_of(self).rows, doc="The number of rows.")
    cols = property(lambda self: rules_of(self).cols, doc="The number of columns.")
    in_a_row = property(lambda self: rules_of(self).in_a_row, doc="The length of a line.")
    gravity = property(lambda self: rules_of(self).gravity, doc="Whether stones fall to row 0.")
    rule = property(lambda self: rules_of(self).rule, doc="The name of the rule of winning.")


cpdef rules_of(source):
    """The Rules of a board or of a Position."""
    if not isinstance(source, LinkedBoard):
        return source.rules
    (<LinkedBoard>source).ready()
    return (<LinkedBoard>source).given_rules


def start_of(LinkedBoard board not None):
    """Before the first move: Black's cells, White's cells and the turn."""
    board.ready()
    return board.start


def set_up(LinkedBoard board not None, source):
    """Construct a new board, at a Position or as a copy of another board, and return it."""
    cdef LinkedBoard original
    cdef Pair move
    if isinstance(source, LinkedBoard) and board.grid.cells == NULL:
        original = source
        board.grid, board.given_rules = original.ready()[0], original.given_rules
        link_cells(&board.grid)
        place_start(board, original.start)
        for move in original.history.pairs[:original.history.size]:
            board.make_move(cell_at(&board.grid, move.first, move.second))
    else:
        rules = source.rules  # checked again, because a subclass of Rules may have skipped that
        LinkedBoard.__init__(board, rules.rows, rules.cols, rules.in_a_row, rules.gravity,
                             rule=rules.rule)
        board.given_rules = rules
        place_start(board, (frozenset(source.black), frozenset(source.white), source.turn))
    return board


cdef void place_start(LinkedBoard board, tuple start):
    """Put the stones of a start on an empty board, from the bottom up, and see who has a line."""
    cdef Grid* grid = &board.grid
    cdef Cell* cell = NULL
    stones = sorted([(*place, colour) for colour in (BLACK, WHITE) for place in start[colour]])
    for row, col, colour in stones:
        fault = check_move(grid, coordinate("row", row, grid.rows),
                           coordinate("col", col, grid.cols), &cell)
        if fault is not None:
            fault = "too many stones" if fault == "finished" else fault
            raise ValueError(explain(fault, grid.rows, grid.cols, row, col))
        grid.turn = colour
        put_stone(grid, cell)
    winners = {colour for row, col, colour in stones
               if makes_line(grid, cell_at(grid, row, col), colour)}
    if len(winners) == 2:
        raise ValueError(explain("two winners"))
    grid.winner = winners.pop() if winners else EMPTY
    grid.turn, board.start = BLACK if start[2] is Stone.BLACK else WHITE, start


def cell_array(LinkedBoard board not None, bint legal, dtype=None, copy=None):
    """For NumPy: [row, col] says if that move is `legal`, or else is 1 for Black, -1 for White."""
    import numpy  # only who asks for an array needs it

    if copy is False:
        raise ValueError("the array of a board is always a copy, because its cells are linked")
    cdef Grid* grid = board.ready()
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
    cells = numpy.frombuffer(found, "?" if legal else "b").reshape(grid.rows, grid.cols)
    return numpy.asarray(cells, dtype)
