# What a position is worth to the side to move, without searching.
from gomoku_fast._engines.packed cimport NO_CELL
from gomoku_fast._game.cells cimport EMPTY, Grid
from gomoku_fast._game.rules cimport CARO, makes_line
from gomoku_fast.players._field cimport Field, find_threats, has_any, is_foul, mover
from gomoku_fast.players._patterns cimport FORCES, FORKS, THREATS, TWO_THREES, WINS

# Scores, from the top down; a loss is the negative of a win. 200 is a factor e in the odds.
#     WIN - ply                 proved: a line is complete by that ply, whatever the defence
#     WIN - ply - DOUBT         the same, but quiet defences far from all stones were not tried
#     below DECIDED             an opinion; 0 is also the score of a draw
# The arguments for a proof need freestyle. Under another rule every score is an opinion.
cdef enum:
    WIN = 30000
    PROVED = 29500
    DOUBT = 1000
    DECIDED = 28000
    STRONGEST_OPINION = 5000
    OPEN = 32000  # in place of a score: the position has to be searched
    WELL_TIMED = 90  # under gravity, a winning cell on a row that the filling board will give us
    MOST_FLOATING = 64  # winning cells that are looked at for that


cdef inline int winning_cells(Field* field, int colour, int* found) noexcept nogil:
    """List up to two cells on which `colour` could complete a line now, and count them."""
    cdef int col, cell, count = 0
    if not has_any(field, colour, WINS):
        return 0
    if not field.packed.gravity:
        return find_threats(field, colour, WINS, found, 2)
    for col in range(field.packed.cols):
        if field.packed.heights[col] < field.packed.rows and count < 2:
            cell = field.packed.heights[col] * field.packed.cols + col
            found[count] = cell
            count += field.threats[colour][cell] & 1 << WINS
    return count


cdef inline bint closes_both(Field* field, int* cells) noexcept nogil:
    """Under caro: whether a block on one winning cell spoils the other. It is then put first."""
    cdef Grid* grid = field.linked
    cdef bint spoils = False
    for _ in range(2):
        if not spoils:
            cells[0], cells[1] = cells[1], cells[0]
            grid.cells[cells[0]].stone = mover(field)
            spoils = not makes_line(grid, &grid.cells[cells[1]], mover(field) ^ 1)
            grid.cells[cells[0]].stone = EMPTY
    return spoils


cdef inline int settle(Field* field, int* block) noexcept nogil:
    """The proved score if the shapes alone decide, else OPEN with any forced move in `block`."""
    cdef int own = mover(field), other = own ^ 1
    cdef int[2] cells
    block[0] = NO_CELL
    if winning_cells(field, own, cells):
        return WIN - field.ply - 1
    cdef int dangers = winning_cells(field, other, cells)
    if dangers > 1 and field.tables.rule == CARO:
        dangers -= closes_both(field, cells)
    if dangers > 1 or dangers == 1 and is_foul(field, cells[0]):
        return -(WIN - field.ply - 2)
    if dangers == 1:
        block[0] = cells[0]
    elif not field.packed.gravity:
        if has_any(field, own, FORKS):
            return WIN - field.ply - 3
        # One stone stops only one of two crossing threes, and there is no four to gain time.
        if has_any(field, own, TWO_THREES) and not has_any(field, other, FORCES):
            return WIN - field.ply - 5
    return OPEN if field.empties else 0


cdef inline int timing(Field* field, int colour) noexcept nogil:
    """Under gravity, the bonus for a winning cell that `colour` gets if all else is filled."""
    cdef int[MOST_FLOATING] cells
    cdef int number, rows = field.packed.rows, elsewhere = field.cells - rows
    for number in range(find_threats(field, colour, WINS, cells, MOST_FLOATING)):
        if (elsewhere + field.row_of[cells[number]]) & 1 == colour:
            return WELL_TIMED * (2 - colour)
    return 0


cdef inline int shape_score(Field* field) noexcept nogil:
    """What the weights of the shapes say."""
    cdef int own = mover(field), other = own ^ 1, threat
    cdef int worth = field.totals.lead[own]
    for threat in range(THREATS):
        worth += field.tables.bonus[0][threat] * has_any(field, own, threat)
        worth -= field.tables.bonus[1][threat] * has_any(field, other, threat)
    return worth // 8 + (timing(field, own) - timing(field, other) if field.packed.gravity else 0)


cdef inline int as_opinion(Field* field, int score) noexcept nogil:
    """A score within the range of opinions, blurred a little so that seeds play differently."""
    score += <int>(field.totals.key >> 61) - 4
    return max(-STRONGEST_OPINION, min(STRONGEST_OPINION, score))
