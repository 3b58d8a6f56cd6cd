"""The exercise's continuation count (vervolg): try every move on the linked cells."""
from gomoku_fast._game.cells cimport EMPTY, Cell, game_over, undo_cell
from gomoku_fast._game.rules cimport play_cell
from gomoku_fast._runtime.control cimport Buffer, interrupted, new_watch

from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.limits import limit_met

cdef enum:
    MAX_DEPTH = 2000  # keeps the C stack under the 512 kB that a thread has on macOS
    POLL_MOVES = 16384  # moves tried between two looks at the stop flag


cdef void count_from(Walk* walk, int depth) noexcept nogil:
    """Tally every game that continues an unfinished position, `depth` moves after the start."""
    cdef Grid* grid = walk.grid
    cdef Cell* cell
    cdef int slot
    if depth == MAX_DEPTH or interrupted(&walk.watch, grid.open_count):
        walk.stopped = True
        return
    for slot in range(grid.open_count):
        cell = grid.open_cells[slot]
        play_cell(grid, cell)
        if grid.winner != EMPTY:
            walk.wins[depth][grid.winner] += 1
        elif game_over(grid):
            walk.draws += 1
        elif not walk.shortcut(walk, depth + 1):
            count_from(walk, depth + 1)
        undo_cell(grid, cell)
        if walk.stopped:
            return


cdef list count_continuations(Grid* grid, Control control,
                              bint (*shortcut)(Walk*, int) noexcept nogil):
    """The draws, and then Black's and White's wins on each further move. The grid is ours alone."""
    cdef int depth, deepest = min(grid.empty_count, 2 * MAX_DEPTH)  # a shortcut goes deeper
    cdef Buffer wins = Buffer(control, 2 * deepest * sizeof(uint64_t))
    cdef Walk walk = Walk(grid, <uint64_t (*)[2]>wins.data, 0, shortcut,
                          new_watch(control, POLL_MOVES), False)
    if game_over(grid):
        raise ValueError("the game is over")
    with nogil:
        count_from(&walk, 0)
    if walk.stopped:
        control.check()
        raise BudgetExceeded(limit_met("recursion", <int>MAX_DEPTH))
    return [walk.draws] + [walk.wins[depth][side] for depth in range(deepest) for side in range(2)]
