# What a move does. This is the one statement of the rules: the board and the recursion call it,
# and every faster form in an engine is tested against it.
from gomoku_fast._game.cells cimport (
    AXES, BLACK, EMPTY, WHITE, Cell, Grid, beyond_run, put_stone, reaches, run_through,
)
from gomoku_fast._game.renju cimport NO_FOUL, foul_of

cdef enum:  # with h for in_a_row, a line wins if it has
    FREESTYLE  # h or more stones: the exercise's rule
    STANDARD  # exactly h
    CARO  # exactly h, and no opponent's stone at both ends
    RENJU  # exactly five for Black, and five or more for White
    FREE_CARO  # as under caro, or more than h whatever is at the ends


cdef inline bint must_be_exact(int rule, int stone) noexcept nogil:
    """Whether a line that is too long fails to win."""
    return rule == STANDARD or rule == CARO or (rule == RENJU and stone == BLACK)


cdef inline bint is_closed(Cell* cell, int direction, int stone) noexcept nogil:
    """Whether the run from `cell` ends on a stone of the opponent. The edge closes nothing."""
    cdef Cell* end = beyond_run(cell, direction, stone)
    return end != NULL and end.stone == stone ^ 1


cdef inline bint wins_along(Grid* grid, Cell* cell, int stone, int axis) noexcept nogil:
    """Whether `stone` on `cell` makes a winning line along one axis. The cell is not read."""
    cdef int length = run_through(cell, axis, stone)
    if length != grid.in_a_row:
        return length > grid.in_a_row and not must_be_exact(grid.rule, stone)
    return not (grid.rule in (CARO, FREE_CARO) and is_closed(cell, axis, stone)
                and is_closed(cell, axis + AXES, stone))


cdef inline bint makes_line(Grid* grid, Cell* cell, int stone) noexcept nogil:
    """Whether `stone` on `cell` makes a winning line."""
    if grid.rule == FREESTYLE:
        return reaches(grid.in_a_row, cell, stone)
    return (wins_along(grid, cell, stone, 0) or wins_along(grid, cell, stone, 1)
            or wins_along(grid, cell, stone, 2) or wins_along(grid, cell, stone, 3))


cdef inline bint is_forbidden(Grid* grid, Cell* cell, int stone) noexcept nogil:
    """Whether `stone` on `cell` loses at once. Such a move is legal, as in tournaments."""
    return grid.rule == RENJU and stone == BLACK and foul_of(cell) != NO_FOUL


cdef inline int winner_after(Grid* grid, Cell* cell, int stone) noexcept nogil:
    """Who has won once `stone` is on `cell`; EMPTY if nobody has."""
    if makes_line(grid, cell, stone):
        return stone
    return WHITE if is_forbidden(grid, cell, stone) else EMPTY


cdef inline void play_cell(Grid* grid, Cell* cell) noexcept nogil:
    """Make a legal move, and note who has won by it."""
    grid.winner = winner_after(grid, cell, grid.turn)
    put_stone(grid, cell)
