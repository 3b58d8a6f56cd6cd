"""Reads off a board which sets of empty cells would give each player a line."""
from gomoku_fast._game.cells cimport (
    BLACK, EMPTY, WHITE, Cell, Grid, run_length, stone_to_move,
)
from gomoku_fast._game.linked_board cimport LinkedBoard


cdef int missing_stones(Grid* grid, Cell* cell, int axis, int stone) noexcept:
    """The empty cells in the best line that has `cell` as its first, or 0 if there is none.

    The best line starts as far back as own stones reach: any other contains its empty cells.
    """
    cdef int missing = 1
    for _ in range(grid.in_a_row - 1 - run_length(cell, axis + 4, stone)):
        cell = cell.neighbours[axis]
        if cell == NULL or cell.stone == BLACK + WHITE - stone:
            return 0
        missing += cell.stone == EMPTY
    cdef int most_moves = (grid.rows * grid.cols - grid.stones + 1) // 2
    return missing if missing <= most_moves else 0


def any_line_possible(LinkedBoard board not None):
    """Whether either player could still make a line."""
    cdef Grid* grid = board.ready()
    cdef int index, axis
    cdef Cell* cell
    if grid.in_a_row > max(grid.rows, grid.cols):
        return False
    for index in range(grid.rows * grid.cols):
        cell = &grid.cells[index]
        for axis in range(4 if cell.stone == EMPTY else 0):
            if missing_stones(grid, cell, axis, BLACK) or missing_stones(grid, cell, axis, WHITE):
                return True
    return False


cdef list lines_of(Grid* grid, int stone, dict numbers):
    """One player's possible lines, each as the sorted numbers of its empty cells."""
    cdef int index, axis, missing
    cdef Cell* cell
    cdef list line
    lines = set()
    for index in numbers:
        for axis in range(4):
            cell = &grid.cells[index]
            missing = missing_stones(grid, cell, axis, stone)
            line = []
            while len(line) < missing:
                if cell.stone == EMPTY:
                    line.append(numbers[cell - grid.cells])
                cell = cell.neighbours[axis]
            if line:
                line.sort()
                lines.add(tuple(line))
    return sorted(lines)


def possible_lines(LinkedBoard board not None):
    """(The empty cells column by column, the mover's lines, the opponent's lines).

    Nobody may change the board meanwhile.
    """
    cdef Grid* grid = board.ready()
    cdef int row, col, mover = stone_to_move(grid)
    cdef dict numbers = {}
    cells = []
    for col in range(grid.cols):
        for row in range(grid.rows):
            if grid.cells[row * grid.cols + col].stone == EMPTY:
                numbers[row * grid.cols + col] = len(cells)
                cells.append((row, col))
    return cells, lines_of(grid, mover, numbers), lines_of(grid, BLACK + WHITE - mover, numbers)
