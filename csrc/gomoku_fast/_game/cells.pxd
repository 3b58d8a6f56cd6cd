# The linked cells of a board: the pointer structure, and how a stone goes on and off it.

cdef enum:  # the opponent of a colour is colour ^ 1
    BLACK = 0
    WHITE = 1
    EMPTY = 2

# A cell's neighbours, in the exercise's order. Direction d + 4 is opposite to d.
#     7 0 1
#     6 . 2
#     5 4 3
cdef enum:
    UP = 0
    DOWN = 4
    DIRECTIONS = 8
    AXES = 4  # the directions 0 to 3, each with its opposite


cdef struct Cell:
    Cell* neighbours[DIRECTIONS]  # NULL off the edge
    int stone  # BLACK, WHITE or EMPTY
    int slot  # its place in Grid.open_cells; a played cell remembers where it was
    int row
    int col


cdef struct Grid:
    Cell* cells  # owns all cells; only finding a cell by its coordinates indexes it
    Cell** open_cells  # the cells that can take a stone, in no particular order
    int open_count
    int rows
    int cols
    int in_a_row  # capped at the longer side + 1
    bint gravity
    int rule  # FREESTYLE or another; see rules.pxd
    int empty_count  # cells without a stone
    int turn  # BLACK or WHITE
    int winner  # EMPTY while nobody has a line


cdef inline Cell* cell_at(Grid* grid, int row, int col) noexcept nogil:
    """The cell at coordinates that are on the board."""
    return &grid.cells[row * grid.cols + col]


cdef inline bint game_over(Grid* grid) noexcept nogil:
    """Whether someone has won or the board is full."""
    return grid.winner != EMPTY or grid.open_count == 0


cdef inline bint is_open(Grid* grid, Cell* cell) noexcept nogil:
    """Whether a cell can take a stone: it is empty, and the stone would not float."""
    cdef Cell* below = cell.neighbours[DOWN] if grid.gravity else NULL
    return cell.stone == EMPTY and (below == NULL or below.stone != EMPTY)


cdef inline int run_length(Cell* cell, int direction, int stone) noexcept nogil:
    """How many `stone`s follow `cell` in one direction without a gap."""
    cdef int length = 0
    cell = cell.neighbours[direction]
    while cell != NULL and cell.stone == stone:
        length += 1
        cell = cell.neighbours[direction]
    return length


cdef inline int run_through(Cell* cell, int axis, int stone) noexcept nogil:
    """The length of the run along an axis if `stone` were on `cell`. The cell is not read."""
    return run_length(cell, axis, stone) + 1 + run_length(cell, axis + AXES, stone)


cdef inline bint reaches(int length, Cell* cell, int stone) noexcept nogil:
    """Whether `stone` on `cell` makes a run of that length: up, across or along a diagonal."""
    return (run_through(cell, 0, stone) >= length or run_through(cell, 2, stone) >= length
            or run_through(cell, 1, stone) >= length or run_through(cell, 3, stone) >= length)


cdef inline Cell* beyond_run(Cell* cell, int direction, int stone) noexcept nogil:
    """The first cell after `cell` in one direction that has no `stone`; NULL at the edge."""
    cell = cell.neighbours[direction]
    while cell != NULL and cell.stone == stone:
        cell = cell.neighbours[direction]
    return cell


# A move takes its cell out of open_cells by a swap: the last open cell moves into its slot. The
# played cell remembers that slot, so that undo_cell can swap them back.
#
#     slot          0   1   2   3   4
#     before        a   b   c   d   e      open_count = 5
#     b is played   a   e   c   d          open_count = 4, and b.slot is still 1
#     b is undone   a   b   c   d   e      e returns to the end, and b to slot 1
#
# Under gravity the cell above the new stone opens, and takes the slot instead.
cdef inline void put_stone(Grid* grid, Cell* cell) noexcept nogil:
    """Put the mover's stone on an open cell, without looking for a line."""
    cdef Cell* successor = cell.neighbours[UP] if grid.gravity else NULL
    if successor == NULL:
        grid.open_count -= 1
        successor = grid.open_cells[grid.open_count]
    grid.open_cells[cell.slot] = successor
    successor.slot = cell.slot
    cell.stone = grid.turn
    grid.turn ^= 1
    grid.empty_count -= 1


cdef inline void undo_cell(Grid* grid, Cell* cell) noexcept nogil:
    """Take back the last move. The open cells return to exactly their earlier order."""
    cdef int slot = cell.slot
    cdef Cell* successor = grid.open_cells[slot]
    if not grid.gravity or cell.neighbours[UP] == NULL:
        grid.open_cells[grid.open_count] = successor
        successor.slot = grid.open_count
        grid.open_count += 1
    grid.open_cells[slot] = cell
    cell.stone = EMPTY
    grid.turn ^= 1
    grid.empty_count += 1
    grid.winner = EMPTY
