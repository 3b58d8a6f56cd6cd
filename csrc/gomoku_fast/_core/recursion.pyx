"""The exercise's continuation count (vervolg): try every move on the linked cells."""
from libc.stdint cimport uint64_t

from gomoku_fast._core.cells cimport (
    BLACK, EMPTY, WHITE, Cell, completes_line, put_stone, stone_to_move, undo_cell,
)
from gomoku_fast._core.control cimport Buffer, Signals, must_stop

from gomoku_fast._core.errors import BudgetExceeded

cdef enum:
    MAX_DEPTH = 2000  # keeps the C stack under the 512 kB that a thread has on macOS
    POLL_STEPS = 16384  # moves tried between two looks at the stop flag


cdef struct Walk:
    Grid* grid
    Signals* signals
    uint64_t* wins  # by the number of stones on the board after the winning move
    uint64_t draws  # each game adds 1, so 64 bits last for centuries
    int last_stone  # the number of stones on a full board
    int deepest  # the number of stones beyond which the recursion may not go
    int until_poll
    bint stopped
    bint too_deep


cdef struct Chances:  # of one player, on the last four cells
    bint alone[4]  # a stone on this cell wins
    bint together[4][4]  # stones on these two cells win


cdef inline void find_chances(Grid* grid, int stone, Chances* chances) noexcept nogil:
    """Try one and two more stones of one colour. The opponent's do not matter to a line."""
    cdef Cell** cells = grid.open_cells
    cdef int first, second
    for first in range(4):
        chances.alone[first] = completes_line(cells[first], stone, grid.in_a_row)
        cells[first].stone = stone
        for second in range(first):
            chances.together[first][second] = chances.together[second][first] = (
                chances.alone[first] or chances.alone[second]
                or completes_line(cells[second], stone, grid.in_a_row))
        cells[first].stone = EMPTY


cdef void count_last_four(Walk* walk, int stone) noexcept nogil:
    """With four empty cells left, all open: tally their 24 orders without playing them."""
    cdef Chances mine, theirs
    cdef uint64_t* wins = walk.wins + walk.last_stone - 3
    cdef int first, second, third, on_third = 0, on_fourth = 0, draws = 0
    cdef bint won, lost
    find_chances(walk.grid, stone, &mine)
    find_chances(walk.grid, BLACK + WHITE - stone, &theirs)
    for first in range(4):
        wins[0] += mine.alone[first]
        for second in range(0 if mine.alone[first] else 4):
            if second == first:
                continue
            wins[1] += theirs.alone[second]
            for third in range(0 if theirs.alone[second] else 4):
                if third != first and third != second:
                    won = mine.together[first][third]
                    lost = theirs.together[second][6 - first - second - third]
                    on_third += won
                    on_fourth += lost & (1 - won)
                    draws += 1 - (won | lost)
    wins[2] += on_third
    wins[3] += on_fourth
    walk.draws += draws


cdef inline bint should_end(Walk* walk) noexcept nogil:
    """Whether the walk is too deep, stopped or out of time."""
    walk.until_poll -= walk.grid.open_count
    if walk.until_poll < 0:
        walk.until_poll = POLL_STEPS
        walk.stopped = walk.stopped or must_stop(walk.signals)
    if walk.grid.stones >= walk.deepest:
        walk.stopped = walk.too_deep = True
    return walk.stopped


cdef void count_from(Walk* walk) noexcept nogil:
    """Tally every game that continues an unfinished position."""
    cdef Grid* grid = walk.grid
    cdef int stone = stone_to_move(grid)
    cdef int left = walk.last_stone - grid.stones - 1
    cdef int slot
    cdef Cell* cell
    if should_end(walk):
        return
    for slot in range(grid.open_count):
        cell = grid.open_cells[slot]
        if completes_line(cell, stone, grid.in_a_row):
            walk.wins[grid.stones + 1] += 1
        elif left == 0:
            walk.draws += 1
        else:
            put_stone(grid, cell)
            if left == 4 and grid.open_count == 4:
                count_last_four(walk, BLACK + WHITE - stone)
            else:
                count_from(walk)
            undo_cell(grid, cell)
            if walk.stopped:
                return


cdef tuple count_continuations(Grid* grid, Control control):
    """(The wins on each further move, the draws) of an unfinished grid that is ours alone."""
    cdef int cells = grid.rows * grid.cols
    cdef int depth = min(cells - grid.stones, MAX_DEPTH)
    cdef Buffer tally = Buffer(control, (depth + 2) * sizeof(uint64_t))
    cdef Walk walk = Walk(grid, &control.signals, <uint64_t*>tally.data, 0, cells,
                          grid.stones + MAX_DEPTH, POLL_STEPS, False, False)
    if grid.winner != EMPTY or depth == 0:
        raise ValueError("the game is over")
    walk.wins -= grid.stones
    with nogil:
        count_from(&walk)
    if walk.too_deep:
        raise BudgetExceeded(f"the recursion follows games for at most {<int>MAX_DEPTH} moves")
    if walk.stopped:
        control.check()
    return [walk.wins[grid.stones + move] for move in range(1, depth + 1)], walk.draws
