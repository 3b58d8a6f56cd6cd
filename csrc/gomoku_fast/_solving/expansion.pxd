# The moves that the proof-number search has to consider in a position, and how hard each looks.
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from gomoku_fast._game.cells cimport EMPTY
from gomoku_fast._solving.lines cimport LineTally, is_live, is_playable, line_cell


cdef struct Child:
    uint32_t to_succeed  # the proof number of the side that moves in the child: 0 if they do
    uint32_t to_fail
    int cell
    int promise  # of the move, to break ties


cdef struct CellWeight:  # of the lines through one cell
    int promise
    int live_lines  # for either colour
    int last_line  # one of those
    int fours  # that a move here would make
    int threes


cdef inline int line_promise(int missing) noexcept nogil:
    """What a live line adds to the promise of its cells."""
    return 1 << 2 * max(6 - missing, 0)


cdef inline void tally_lines(LineTally* board, int mover, CellWeight* tallies) noexcept nogil:
    """Sum up the live lines through every cell."""
    cdef int line, index, own, other, promise
    cdef CellWeight* tally
    memset(tallies, 0, board.cells * sizeof(CellWeight))
    for line in range(board.count):
        own = board.in_a_row - board.stones[mover][line] if is_live(board, mover, line) else 0
        other = board.in_a_row - board.stones[1 - mover][line]
        promise = 2 * line_promise(own) if own else 0
        promise += line_promise(other) if is_live(board, 1 - mover, line) else 0
        for index in range(board.in_a_row if promise else 0):
            tally = &tallies[line_cell(board, line, index)]
            tally.promise += promise
            tally.live_lines += 1
            tally.last_line = line
            tally.fours += own == 2
            tally.threes += own == 3


cdef inline bint is_needless(LineTally* board, CellWeight* tallies, int cell) noexcept nogil:
    """Whether another move is at least as good. Under gravity none is: a move opens a cell.

    A cell on no live line is a pass, and an extra stone never hurts. A cell on one live line is
    dominated by any other on that line: take that, and play on with the two cells swapped. Of
    the cells that have only this line, the first stays.
    """
    cdef int index, other
    if board.gravity or tallies[cell].live_lines > 1:
        return False
    for index in range(board.in_a_row if tallies[cell].live_lines else 0):
        other = line_cell(board, tallies[cell].last_line, index)
        if board.owner[other] == EMPTY and (other < cell or tallies[other].live_lines > 1):
            return True
    return tallies[cell].live_lines == 0


cdef inline uint32_t attack_cost(LineTally* board, CellWeight* tally) noexcept nogil:
    """A guess at the number of answers to the attacker's move. It steers, and proves nothing."""
    if board.gravity:
        return 1
    if tally.threes >= 2:
        return 2 if tally.fours or tally.threes >= 4 else 4
    if tally.fours:
        return 4
    return 4 + board.empties * 256 // (256 + 2 * tally.promise)


cdef inline int list_moves(LineTally* board, int mover, bint attacks, uint8_t* zone,
                           CellWeight* tallies,
                           Child* children) noexcept nogil:
    """List the moves worth trying, within `zone` unless it is NULL; returns their number."""
    cdef int cell, count = 0
    tally_lines(board, mover, tallies)
    for cell in range(board.cells):
        if (zone == NULL or zone[cell]) and is_playable(board, cell):
            if not is_needless(board, tallies, cell):
                children[count] = Child(1, 1, cell, tallies[cell].promise)
                if attacks:
                    children[count].to_fail = attack_cost(board, &tallies[cell])
                count += 1
    return count


cdef inline bint has_time_for_a_line(LineTally* board, int colour, int moves) noexcept nogil:
    """Whether `colour` has a live line that `moves` more stones would complete."""
    cdef int line
    for line in range(board.count):
        if is_live(board, colour, line) and board.stones[colour][line] + moves >= board.in_a_row:
            return True
    return False
