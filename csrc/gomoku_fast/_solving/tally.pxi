# A position of any size as its lines, with the stones of each colour on every line.
# A cell is row * cols + col. A line is live for a colour while the other has no stone on it.


cdef struct Stripe:  # a line, by the numbers of its cells
    short first  # its cells are first + i * stride
    short stride


cdef struct LineTally:
    int rows
    int cols
    int cells
    int in_a_row
    bint gravity
    int count  # of lines; those that were dead for both colours at the start are left out
    int empties
    StoneKey key
    Stripe* lines
    uint8_t* stones[2]  # by colour and line
    uint8_t* owner  # by cell
    int* crossing_from  # a cell's lines are crossing[crossing_from[cell]:crossing_from[cell + 1]]
    int* crossing


cdef inline int line_cell(LineTally* board, int line, int index) noexcept nogil:
    """One of a line's cells."""
    return board.lines[line].first + index * board.lines[line].stride


cdef inline bint is_live(LineTally* board, int colour, int line) noexcept nogil:
    """Whether `colour` can still complete the line."""
    return board.stones[1 - colour][line] == 0


cdef inline bint is_playable(LineTally* board, int cell) noexcept nogil:
    """Whether a move on this cell is legal."""
    return board.owner[cell] == EMPTY and (
        not board.gravity or cell < board.cols or board.owner[cell - board.cols] != EMPTY)


cdef inline void put(LineTally* board, int colour, int cell) noexcept nogil:
    """Add a stone."""
    cdef int index
    cdef uint8_t* stones = board.stones[colour]
    for index in range(board.crossing_from[cell], board.crossing_from[cell + 1]):
        stones[board.crossing[index]] += 1
    board.owner[cell] = colour
    board.empties -= 1
    toggle_stone(&board.key, colour, cell)


cdef inline void lift(LineTally* board, int cell) noexcept nogil:
    """Remove a stone."""
    cdef int index, colour = board.owner[cell]
    cdef uint8_t* stones = board.stones[colour]
    for index in range(board.crossing_from[cell], board.crossing_from[cell + 1]):
        stones[board.crossing[index]] -= 1
    board.owner[cell] = EMPTY
    board.empties += 1
    toggle_stone(&board.key, colour, cell)


cdef inline int next_line(LineTally* board, int colour, int missing, int start) noexcept nogil:
    """The first live line from `start` on that lacks exactly `missing` stones, or -1."""
    cdef uint8_t* stones = board.stones[colour]
    cdef uint8_t* found
    while start < board.count and missing <= board.in_a_row:
        found = <uint8_t*>memchr(stones + start, board.in_a_row - missing, board.count - start)
        if found == NULL:
            break
        start = <int>(found - stones) + 1
        if is_live(board, colour, start - 1):
            return start - 1
    return -1


cdef inline int winning_cells(LineTally* board, int colour, int* found) noexcept nogil:
    """Put up to two cells on which `colour` would win now in `found`; returns how many."""
    cdef int line = next_line(board, colour, 1, 0), index, cell
    found[0] = NO_CELL
    while line >= 0:
        for index in range(board.in_a_row):
            cell = line_cell(board, line, index)
            if cell != found[0] and is_playable(board, cell):
                if found[0] != NO_CELL:
                    found[1] = cell
                    return 2
                found[0] = cell
        line = next_line(board, colour, 1, line + 1)
    return found[0] != NO_CELL


cdef inline uint64_t line_weight(int missing) noexcept nogil:
    """2**-missing in units of 2**-32, rounded up. See `is_low` for its use."""
    return (<uint64_t>1) << (32 - min(missing, 32))


cdef inline bint is_low(uint64_t potential) noexcept nogil:
    """Whether the defender, on move, holds against live lines of this total weight.

    Erdos and Selfridge: the defender takes the cell whose lines weigh most, which removes that
    weight. The attacker's answer doubles the lines of one cell, which adds no more. So the total
    stays under 1, the weight of a completed line. This needs a free choice: no gravity.
    """
    return potential < line_weight(0)


cdef void read_grid(LineTally* board, Grid* grid) noexcept nogil:
    """Note who has each cell, and list the lines that do not hold both colours."""
    cdef Line line
    cdef Cell* second
    cdef int number, cell
    for cell in range(board.cells):
        board.owner[cell] = grid.cells[cell].stone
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
@cython.internal
cdef class LineBoard:
    """Owns the memory of one LineTally."""

    cdef LineTally state
    cdef int mover  # the colour to move at the start
    cdef Arena memory  # all that `state` points to

    def __cinit__(self, Control control not None, LinkedBoard source not None):
        cdef Grid* grid = source.ready()
        cdef LineTally* board = &self.state
        if not fits_packed(grid) or grid.winner != EMPTY:
            raise ValueError("the board is too large, or its game is over")
        self.memory, self.mover = Arena(control), grid.turn
        board.rows, board.cols, board.cells = grid.rows, grid.cols, grid.rows * grid.cols
        board.in_a_row, board.gravity, board.empties = grid.in_a_row, grid.gravity, grid.empty_count
        board.owner = <uint8_t*>self.memory.array(board.cells, 1)
        board.lines = <Stripe*>self.memory.array(4 * board.cells, sizeof(Stripe))
        board.stones[0] = <uint8_t*>self.memory.array(4 * board.cells, 1)
        board.stones[1] = <uint8_t*>self.memory.array(4 * board.cells, 1)
        read_grid(board, grid)
        board.crossing_from = <int*>self.memory.array(board.cells + 1, sizeof(int))
        board.crossing = <int*>self.memory.array(board.count * board.in_a_row, sizeof(int))
        index_crossings(board)


def cells_that_matter(LinkedBoard board not None):
    """How many empty cells lie on a line that somebody can still complete."""
    cdef LineBoard owner = LineBoard(Control(), board)
    cdef LineTally* tally = &owner.state
    cdef int cell, count = 0
    for cell in range(tally.cells):
        if tally.owner[cell] == EMPTY:
            count += tally.crossing_from[cell + 1] > tally.crossing_from[cell]
    return count
