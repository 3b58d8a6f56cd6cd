"""Reads off a board which sets of empty cells would give each player a line."""
from gomoku_fast._game.cells cimport BLACK, DIRECTIONS, EMPTY, WHITE, cell_at
from gomoku_fast._game.linked_board cimport LinkedBoard

cdef int[4] HEADINGS = [2, 7, 0, 1]  # right, up-left, up and up-right


cdef bint read_line(Grid* grid, int number, Line* line) noexcept nogil:
    """Fill in a numbered line. False if it runs off the board, or holds both colours."""
    cdef Cell* cell = &grid.cells[number // AXES]
    line.first, line.direction = cell, HEADINGS[number % AXES]
    line.stones[BLACK] = line.stones[WHITE] = line.stones[EMPTY] = 0
    for _ in range(grid.in_a_row):
        if cell == NULL:
            return False
        line.stones[cell.stone] += 1
        if line.stones[BLACK] and line.stones[WHITE]:
            return False
        cell = cell.neighbours[line.direction]
    return True


cdef bint matters_to(Grid* grid, Line* line, int stone) noexcept nogil:
    """Whether `stone` can still fill the line, without first filling the one a cell back."""
    cdef Cell* before = line.first.neighbours[(line.direction + AXES) % DIRECTIONS]
    return (line.stones[stone ^ 1] == 0 and 0 < line.stones[EMPTY] <= (grid.empty_count + 1) // 2
            and (before == NULL or before.stone != stone))


def any_line_possible(LinkedBoard board not None):
    """Whether either player could still make a line."""
    cdef Grid* grid = board.ready()
    cdef Line line
    cdef int number
    for number in range(line_numbers(grid) if grid.in_a_row <= max(grid.rows, grid.cols) else 0):
        if read_line(grid, number, &line) and (
                matters_to(grid, &line, BLACK) or matters_to(grid, &line, WHITE)):
            return True
    return False


cdef list lines_for(Grid* grid, int stone, dict numbers):
    """One player's possible lines, each as the sorted numbers of its empty cells."""
    cdef Line line
    cdef Cell* cell
    cdef int number
    lines = set()
    for number in range(line_numbers(grid)):
        if read_line(grid, number, &line) and matters_to(grid, &line, stone):
            cell, missing = line.first, []
            for _ in range(grid.in_a_row):
                if cell.stone == EMPTY:
                    missing.append(numbers[cell.row, cell.col])
                cell = cell.neighbours[line.direction]
            lines.add(tuple(sorted(missing)))
    return sorted(lines)


def possible_lines(LinkedBoard board not None):
    """(The empty cells column by column, the mover's lines, the opponent's lines).

    Nobody may change the board meanwhile.
    """
    cdef Grid* grid = board.ready()
    cdef int row, col
    cells = [(row, col) for col in range(grid.cols) for row in range(grid.rows)
             if cell_at(grid, row, col).stone == EMPTY]
    numbers = {cell: number for number, cell in enumerate(cells)}
    return cells, lines_for(grid, grid.turn, numbers), lines_for(grid, grid.turn ^ 1, numbers)
