# The recursion for long counts. It tallies the games by their length and their winner, it can be
# stopped, and it lets a shortcut count a late position in one go.
from gomoku_fast._game.cells cimport EMPTY, reaches
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._game.rules cimport FREESTYLE
from gomoku_fast._runtime.control cimport Buffer, Control, Watch, interrupted, new_watch

from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.limits import limit_met

cdef enum:
    MAX_DEPTH = 2000  # keeps the C stack under the 512 kB that a thread has on macOS
    POLL_MOVES = 16384  # moves tried between two looks at the stop flag
    UNSTOPPED = 9  # empty cells, whose games count_games counts in a few milliseconds

cdef enum Shortcut:
    NO_SHORTCUT, LAST_FIVE, PLAIN_RECURSION

# The ways to give three of five cells to the mover, and the other two to the opponent.
cdef int[10][5] SPLITS = [
    [0, 1, 2, 3, 4], [0, 1, 3, 2, 4], [0, 1, 4, 2, 3], [0, 2, 3, 1, 4], [0, 2, 4, 1, 3],
    [0, 3, 4, 1, 2], [1, 2, 3, 0, 4], [1, 2, 4, 0, 3], [1, 3, 4, 0, 2], [2, 3, 4, 0, 1],
]


cdef struct Tallying:
    Grid* grid
    uint64_t (*wins)[2]  # by further move, from 0, and by winner
    uint64_t others  # the draws, and all that count_games counts; 64 bits last for centuries
    Shortcut shortcut
    Watch watch  # for Ctrl-C and the time limit
    bint stopped


cdef struct Prospects:  # of one player, on the last five cells, by their slots
    bint alone[5]  # a stone on this cell wins
    bint together[5][5]  # stones on these two cells win


cdef void tally_from(Tallying* tally, int depth) noexcept nogil:
    """Tally every game that continues an unfinished position, `depth` moves after the start."""
    cdef Grid* grid = tally.grid
    cdef Cell* cell
    cdef int slot
    if take_shortcut(tally, depth):
        return
    tally.stopped = depth == MAX_DEPTH or interrupted(&tally.watch, grid.open_count)
    for slot in range(grid.open_count):
        if tally.stopped:
            return
        cell = grid.open_cells[slot]
        play_cell(grid, cell)
        if grid.winner != EMPTY:
            tally.wins[depth][grid.winner] += 1
        elif game_over(grid):
            tally.others += 1
        else:
            tally_from(tally, depth + 1)
        undo_cell(grid, cell)


cdef inline bint take_shortcut(Tallying* tally, int depth) noexcept nogil:
    """Count the position in one go, if the shortcut suits it."""
    cdef Grid* grid = tally.grid
    cdef uint64_t games
    if tally.shortcut == PLAIN_RECURSION and grid.empty_count <= UNSTOPPED:
        games = count_games(grid)
        tally.others, tally.watch.until_look = tally.others + games, tally.watch.until_look - games
    elif tally.shortcut == LAST_FIVE and grid.empty_count == grid.open_count == 5:
        count_last_five(tally, grid.turn, depth)
    else:
        return False
    return True


cdef list tally_all(Grid* grid, Control control, Shortcut shortcut):
    """The other games, and then Black's and White's wins on each further move."""
    cdef int depth, deepest = min(grid.empty_count, 2 * MAX_DEPTH)  # a shortcut goes deeper
    cdef Buffer wins = Buffer(control, 2 * deepest * sizeof(uint64_t))
    cdef Tallying tally = Tallying(grid, <uint64_t (*)[2]>wins.data, 0, shortcut,
                                   new_watch(control, POLL_MOVES), False)
    if game_over(grid):
        return [1]
    with nogil:
        tally_from(&tally, 0)
    if tally.stopped:
        control.check()
        raise BudgetExceeded(limit_met("recursion", <int>MAX_DEPTH))
    return [tally.others] + [tally.wins[depth][side] for depth in range(deepest) for side in (0, 1)]


def tally_games(LinkedBoard board not None, Control control not None, bint last_five):
    """The draws, and then each side's wins on each further move, on a board that nobody has won
    and nobody else uses. With `last_five`, it does not play the last five moves under freestyle."""
    last_five &= board.ready().rule == FREESTYLE
    return tally_all(&board.grid, control, LAST_FIVE if last_five else NO_SHORTCUT)


def count_plainly(LinkedBoard board not None, Control control not None):
    """What count_games returns. It is handed the positions one by one, to let Ctrl-C through."""
    return sum(tally_all(board.ready(), control, PLAIN_RECURSION))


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


cdef inline void count_split(Tallying* tally, int stone, const int* slots, Prospects* mine,
                             Prospects* theirs, uint64_t* wins) noexcept nogil:
    """Tally the 12 orders that give three cells to the mover, and the other two away."""
    cdef int a = slots[0], b = slots[1], c = slots[2], d = slots[3], e = slots[4]
    cdef int their_starts = 2 - theirs.alone[d] - theirs.alone[e]
    cdef int safe_pairs = 3 - mine.together[a][b] - mine.together[a][c] - mine.together[b][c]
    cdef int reaching_four = 2 * safe_pairs * their_starts
    if theirs.together[d][e]:
        wins[3] += reaching_four
    elif safe_pairs < 3 or wins_with_three(tally.grid, stone, slots):
        wins[4] += reaching_four
    else:
        tally.others += reaching_four


cdef void count_last_five(Tallying* tally, int stone, int depth) noexcept nogil:
    """Tally the 120 orders of the last five moves, without playing them."""
    cdef uint64_t[5] wins = [0, 0, 0, 0, 0]  # on each of those moves
    cdef Prospects mine, theirs
    cdef int first, third, split, their_wins = 0, replies
    find_prospects(tally.grid, stone, &mine)
    find_prospects(tally.grid, stone ^ 1, &theirs)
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
        count_split(tally, stone, SPLITS[split], &mine, &theirs, wins)
    for first in range(5):
        tally.wins[depth + first][(stone + first) & 1] += wins[first]
