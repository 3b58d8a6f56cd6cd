# Wins by continuous fours, without gravity. A four is a line that lacks one stone, whatever the
# line length, so the opponent's answer is forced. Finding no such win proves nothing.
from libc.stdint cimport uint8_t

from gomoku_fast._engines.packed cimport NO_CELL
from gomoku_fast._game.cells cimport EMPTY
from gomoku_fast._solving.lines cimport LineTally, lift, line_cell, next_line, put, winning_cells

cdef enum:
    MAX_FOURS = 24  # in one sequence
    FOURS_TRIED = 60  # in one search; the proof-number search finds what this one misses


cdef struct Fours:
    LineTally* board
    int colour  # makes the fours
    int tries_left
    bint cut_short  # by the depth
    # Marks the relevance zone of a win, by cell: an extra stone of the opponent's elsewhere would
    # not stop it. The zone has the cells of the sequence, and each cell that would give the
    # opponent a four at some point in it. Any other stone leaves all moves legal and all
    # answers forced.
    uint8_t* zone


cdef inline void mark_counter_fours(Fours* search) noexcept nogil:
    """Add the cells on which the opponent would make a four."""
    cdef LineTally* board = search.board
    cdef int line = next_line(board, 1 - search.colour, 2, 0), index
    while line >= 0:
        for index in range(board.in_a_row):
            search.zone[line_cell(board, line, index)] = True
        line = next_line(board, 1 - search.colour, 2, line + 1)


cdef inline bint four_wins(Fours* search, int cell, int depth) noexcept nogil:
    """Whether the four on `cell` wins. The opponent has no four that it leaves open."""
    cdef int[2] gaps
    cdef bint wins = True
    search.tries_left -= 1
    put(search.board, search.colour, cell)
    if winning_cells(search.board, search.colour, gaps) == 2:
        search.zone[gaps[1]] = True
    elif depth == 1:
        wins, search.cut_short = False, True
    else:
        put(search.board, 1 - search.colour, gaps[0])
        wins = first_four(search, depth - 1) != NO_CELL
        lift(search.board, gaps[0])
    lift(search.board, cell)
    if wins:
        search.zone[cell] = search.zone[gaps[0]] = True
        mark_counter_fours(search)
    return wins


cdef inline int first_four(Fours* search, int depth) noexcept nogil:
    """The start of a win by at most `depth` fours, or NO_CELL. The mover has no four yet."""
    cdef LineTally* board = search.board
    cdef int[2] blocks
    cdef int line = next_line(board, search.colour, 2, 0), index, cell
    cdef int against = winning_cells(board, 1 - search.colour, blocks) if line >= 0 else 0
    while line >= 0 and against < 2 and search.tries_left > 0:
        for index in range(board.in_a_row):
            cell = line_cell(board, line, index)
            if board.owner[cell] == EMPTY and (against == 0 or cell == blocks[0]):
                if four_wins(search, cell, depth):
                    return cell
        line = next_line(board, search.colour, 2, line + 1)
    return NO_CELL


cdef inline int win_by_fours(Fours* search) noexcept nogil:
    """As first_four, for any depth. Short wins come first, as their zones are small."""
    cdef int[3] depths = [1, 2, MAX_FOURS]
    cdef int attempt, cell = NO_CELL
    search.tries_left = FOURS_TRIED
    for attempt in range(3):
        search.cut_short = False
        cell = first_four(search, depths[attempt])
        if cell != NO_CELL or not search.cut_short:
            break
    return cell
