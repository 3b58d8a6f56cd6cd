# The linked cells of a board, and the rules on them. Every function here follows the pointers.

cdef enum:
    EMPTY = 0
    BLACK = 1
    WHITE = 2

# A cell's neighbours, in the exercise's order. Direction d + 4 is opposite to d.
#     7 0 1
#     6 . 2
#     5 4 3
cdef enum:
    UP = 0
    DOWN = 4
    DIRECTIONS = 8


cdef struct Cell:
    Cell* neighbours[DIRECTIONS]  # NULL off the edge
    int stone  # EMPTY, BLACK or WHITE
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
    int stones  # on the board
    int winner  # EMPTY while nobody has a line


cdef inline Cell* cell_at(Grid* grid, int row, int col) noexcept nogil:
    """The cell at coordinates that are on the board."""
    return &grid.cells[row * grid.cols + col]


cdef inline int stone_to_move(Grid* grid) noexcept nogil:
    """BLACK or WHITE."""
    return BLACK + (grid.stones & 1)


cdef inline bint game_over(Grid* grid) noexcept nogil:
    """Whether someone has won or the board is full."""
    return grid.winner != EMPTY or grid.open_count == 0


cdef inline int run_length(Cell* cell, int direction, int stone) noexcept nogil:
    """How many `stone`s follow `cell` in one direction without a gap."""
    cdef int length = 0
    cell = cell.neighbours[direction]
    while cell != NULL and cell.stone == stone:
        length += 1
        cell = cell.neighbours[direction]
    return length


cdef inline bint completes_line(Cell* cell, int stone, int in_a_row) noexcept nogil:
    """Whether `stone` on `cell` makes a line. The cell itself is not read."""
    return (run_length(cell, 0, stone) + run_length(cell, 4, stone) + 1 >= in_a_row
            or run_length(cell, 2, stone) + run_length(cell, 6, stone) + 1 >= in_a_row
            or run_length(cell, 1, stone) + run_length(cell, 5, stone) + 1 >= in_a_row
            or run_length(cell, 3, stone) + run_length(cell, 7, stone) + 1 >= in_a_row)


cdef inline void put_stone(Grid* grid, Cell* cell) noexcept nogil:
    """Put the mover's stone on an open cell, without looking for a line."""
    cdef Cell* successor = cell.neighbours[UP] if grid.gravity else NULL
    if successor == NULL:
        grid.open_count -= 1
        successor = grid.open_cells[grid.open_count]
    grid.open_cells[cell.slot] = successor
    successor.slot = cell.slot
    cell.stone = stone_to_move(grid)
    grid.stones += 1


cdef inline void play_cell(Grid* grid, Cell* cell) noexcept nogil:
    """Make a legal move, and note whether it wins."""
    put_stone(grid, cell)
    if completes_line(cell, cell.stone, grid.in_a_row):
        grid.winner = cell.stone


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
    grid.stones -= 1
    grid.winner = EMPTY
