"""The exercise's continuation count (vervolg): try every move on the linked cells."""
from libc.stdint cimport uint64_t

from gomoku_fast._game.cells cimport (
    BLACK, EMPTY, WHITE, Cell, completes_line, put_stone, stone_to_move, undo_cell,
)
from gomoku_fast._runtime.control cimport Buffer, Signals, must_stop

from gomoku_fast._runtime.errors import BudgetExceeded

cdef enum:
    MAX_DEPTH = 2000  # keeps the C stack under the 512 kB that a thread has on macOS
    POLL_STEPS = 16384  # moves tried between two looks at the stop flag

# The ways to give three of five cells to the mover, and the other two to the opponent.
cdef int[10][5] SPLITS = [
    [0, 1, 2, 3, 4], [0, 1, 3, 2, 4], [0, 1, 4, 2, 3], [0, 2, 3, 1, 4], [0, 2, 4, 1, 3],
    [0, 3, 4, 1, 2], [1, 2, 3, 0, 4], [1, 2, 4, 0, 3], [1, 3, 4, 0, 2], [2, 3, 4, 0, 1],
]


cdef struct Walk:
    Grid* grid
    Signals* signals
    uint64_t* wins  # on the first, second, ... further move
    uint64_t draws  # each game adds 1, so 64 bits last for centuries
    int last_stone  # the number of stones on a full board
    int first_stone  # the number of stones at the start
    int until_poll
    bint stopped
    bint too_deep


cdef struct Chances:  # of one player, on the last five cells, by their slots
    bint alone[5]  # a stone on this cell wins
    bint together[5][5]  # stones on these two cells win


cdef inline void find_chances(Grid* grid, int stone, Chances* chances) noexcept nogil:
    """Try one and two more stones of one colour. The other's stones never matter to a line."""
    cdef Cell** cells = grid.open_cells
    cdef int first, second
    for first in range(5):
        chances.alone[first] = completes_line(cells[first], stone, grid.in_a_row)
        cells[first].stone = stone
        for second in range(first):
            chances.together[first][second] = chances.together[second][first] = (
                chances.alone[first] or chances.alone[second]
                or completes_line(cells[second], stone, grid.in_a_row))
        cells[first].stone = EMPTY


cdef inline bint wins_with_three(Grid* grid, int stone, const int* slots) noexcept nogil:
    """Whether the third of three more stones makes a line."""
    cdef Cell** cells = grid.open_cells
    cells[slots[0]].stone = cells[slots[1]].stone = stone
    cdef bint wins = completes_line(cells[slots[2]], stone, grid.in_a_row)
    cells[slots[0]].stone = cells[slots[1]].stone = EMPTY
    return wins


cdef inline void count_split(Walk* walk, int stone, const int* slots, Chances* mine,
                             Chances* theirs, uint64_t* wins) noexcept nogil:
    """Tally the 12 orders that give three cells to the mover, and the other two away."""
    cdef int a = slots[0], b = slots[1], c = slots[2], d = slots[3], e = slots[4]
    cdef int their_starts = 2 - theirs.alone[d] - theirs.alone[e]
    cdef int safe_pairs = 3 - mine.together[a][b] - mine.together[a][c] - mine.together[b][c]
    cdef int reaching_four = 2 * safe_pairs * their_starts
    if theirs.together[d][e]:
        wins[3] += reaching_four
    elif safe_pairs < 3 or wins_with_three(walk.grid, stone, slots):
        wins[4] += reaching_four
    else:
        walk.draws += reaching_four


cdef void count_last_five(Walk* walk, int stone) noexcept nogil:
    """With five empty cells left, all open: tally their orders without playing each of them."""
    cdef Chances mine, theirs
    cdef uint64_t* wins = walk.wins + (walk.grid.stones - walk.first_stone)
    cdef int first, third, split, their_wins = 0, replies
    find_chances(walk.grid, stone, &mine)
    find_chances(walk.grid, BLACK + WHITE - stone, &theirs)
    for first in range(5):
        their_wins += theirs.alone[first]
    for first in range(5):
        if mine.alone[first]:
            wins[0] += 1
            continue
        wins[1] += their_wins - theirs.alone[first]
        mine.together[first][first] = False
        for third in range(5):
            replies = 3 - (their_wins - theirs.alone[first] - theirs.alone[third])
            wins[2] += replies * mine.together[first][third]
    for split in range(10):
        count_split(walk, stone, SPLITS[split], &mine, &theirs, wins)


cdef inline bint should_end(Walk* walk) noexcept nogil:
    """Whether the walk is too deep, stopped or out of time."""
    walk.until_poll -= walk.grid.open_count
    if walk.until_poll < 0:
        walk.until_poll = POLL_STEPS
        walk.stopped = walk.stopped or must_stop(walk.signals)
    if walk.grid.stones - walk.first_stone >= MAX_DEPTH:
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
            walk.wins[grid.stones - walk.first_stone] += 1
        elif left == 0:
            walk.draws += 1
        else:
            put_stone(grid, cell)
            if left == 5 and grid.open_count == 5:
                count_last_five(walk, BLACK + WHITE - stone)
            else:
                count_from(walk)
            undo_cell(grid, cell)
            if walk.stopped:
                return


cdef tuple count_continuations(Grid* grid, Control control):
    """(The wins on each further move, the draws) of an unfinished grid that is ours alone."""
    cdef int cells = grid.rows * grid.cols
    cdef int depth = min(cells - grid.stones, MAX_DEPTH + 5)
    cdef Buffer tally = Buffer(control, depth * sizeof(uint64_t))
    cdef Walk walk = Walk(grid, &control.signals, <uint64_t*>tally.data, 0, cells,
                          grid.stones, POLL_STEPS, False, False)
    if grid.winner != EMPTY or depth == 0:
        raise ValueError("the game is over")
    with nogil:
        count_from(&walk)
    if walk.too_deep:
        raise BudgetExceeded(f"the recursion follows games for at most {<int>MAX_DEPTH} moves")
    if walk.stopped:
        control.check()
    return [walk.wins[move] for move in range(depth)], walk.draws
