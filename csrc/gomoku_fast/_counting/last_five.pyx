"""The recursion's shortcut: the 120 orders of the last five moves, tallied without playing them."""
from libc.stdint cimport uint64_t

from gomoku_fast._game.cells cimport EMPTY, Cell, Grid, run_through
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._game.recursion cimport Walk, count_continuations
from gomoku_fast._game.rules cimport FREESTYLE
from gomoku_fast._runtime.control cimport Control

# The ways to give three of five cells to the mover, and the other two to the opponent.
cdef int[10][5] SPLITS = [
    [0, 1, 2, 3, 4], [0, 1, 3, 2, 4], [0, 1, 4, 2, 3], [0, 2, 3, 1, 4], [0, 2, 4, 1, 3],
    [0, 3, 4, 1, 2], [1, 2, 3, 0, 4], [1, 2, 4, 0, 3], [1, 3, 4, 0, 2], [2, 3, 4, 0, 1],
]


cdef struct Prospects:  # of one player, on the last five cells, by their slots
    bint alone[5]  # a stone on this cell wins
    bint together[5][5]  # stones on these two cells win


cdef inline bint reaches(int length, Cell* cell, int stone) noexcept nogil:
    """Freestyle's `makes_line`, without the tests for the other rules."""
    return (run_through(cell, 0, stone) >= length or run_through(cell, 2, stone) >= length
            or run_through(cell, 1, stone) >= length or run_through(cell, 3, stone) >= length)


cdef inline void find_prospects(Grid* grid, int stone, Prospects* prospects) noexcept nogil:
    """Try one and two more stones of one colour. The other's stones never matter to a line."""
    cdef Cell** cells = grid.open_cells
    cdef int first, second
    for first in range(5):
        prospects.alone[first] = reaches(grid.in_a_row, cells[first], stone)
        cells[first].stone = stone
        for second in range(first):
            prospects.together[first][second] = prospects.together[second][first] = (
                prospects.alone[first] or prospects.alone[second]
                or reaches(grid.in_a_row, cells[second], stone))
        cells[first].stone = EMPTY


cdef inline bint wins_with_three(Grid* grid, int stone, const int* slots) noexcept nogil:
    """Whether the third of three more stones makes a line."""
    cdef Cell** cells = grid.open_cells
    cells[slots[0]].stone = cells[slots[1]].stone = stone
    cdef bint wins = reaches(grid.in_a_row, cells[slots[2]], stone)
    cells[slots[0]].stone = cells[slots[1]].stone = EMPTY
    return wins


cdef inline void count_split(Walk* walk, int stone, const int* slots, Prospects* mine,
                             Prospects* theirs, uint64_t* wins) noexcept nogil:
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


cdef void count_last_five(Walk* walk, int stone, uint64_t* wins) noexcept nogil:
    """Add the wins on each of the five moves to `wins`, and the draws to the walk."""
    cdef Prospects mine, theirs
    cdef int first, third, split, their_wins = 0, replies
    find_prospects(walk.grid, stone, &mine)
    find_prospects(walk.grid, stone ^ 1, &theirs)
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


cdef bint shortcut(Walk* walk, int depth) noexcept nogil:
    """Tally a freestyle position with five empty cells, all open; False for any other."""
    cdef uint64_t[5] wins
    cdef int move
    if walk.grid.empty_count != 5 or walk.grid.open_count != 5 or walk.grid.rule != FREESTYLE:
        return False
    wins[:] = [0, 0, 0, 0, 0]
    count_last_five(walk, walk.grid.turn, wins)
    for move in range(5):
        walk.wins[depth + move][(walk.grid.turn + move) & 1] += wins[move]
    return True


def count_recursively(LinkedBoard board not None, Control control not None):
    """The exercise's recursion with this shortcut, on an unfinished board that nobody else uses."""
    return count_continuations(board.ready(), control, shortcut)
