# The pairing of pairing.pxd for a region too large for one word. A group is a run of overlapping
# lines in one direction, so the cells that they share are a stretch of that direction.
from libc.stdint cimport int64_t

from gomoku_fast._game.cells cimport EMPTY
from gomoku_fast._solving.effort cimport Effort, spend
from gomoku_fast._solving.lines cimport LineTally, is_live, line_cell

cdef enum:
    OUTSIDE = -2  # a line that need not be covered
    NO_GROUP = -1
    MOST_CHOICE = 6  # empty cells that a group may be made to keep


cdef struct Stretch:
    int first
    int last
    int stride


cdef struct Claim:  # on one cell
    int group
    int64_t visit  # the last augmenting path that came here


cdef struct WidePairing:
    LineTally* board
    Effort* effort
    int groups
    int64_t visit
    Stretch* shared  # by group
    int* group_of  # by line
    Claim* claims  # by cell


cdef inline int empty_cells(LineTally* board, Stretch stretch) noexcept nogil:
    """The number of empty cells in a stretch."""
    cdef int cell = stretch.first, count = 0
    while cell <= stretch.last:
        count += board.owner[cell] == EMPTY
        cell += stretch.stride
    return count


cdef inline void join_group(WidePairing* pairing, int line, int choice) noexcept nogil:
    """Add a line to the group of the line before it, if they keep `choice` empty cells."""
    cdef LineTally* board = pairing.board
    cdef int first = board.lines[line].first, stride = max(board.lines[line].stride, 1)
    cdef int crossing, group
    for crossing in range(board.crossing_from[first], board.crossing_from[first + 1]):
        group = pairing.group_of[board.crossing[crossing]]
        if group >= 0 and pairing.shared[group].stride == stride:
            if empty_cells(board, Stretch(first, pairing.shared[group].last, stride)) >= choice:
                pairing.shared[group].first, pairing.group_of[line] = first, group
                return
    pairing.shared[pairing.groups] = Stretch(
        first, line_cell(board, line, board.in_a_row - 1), stride)
    pairing.group_of[line] = pairing.groups
    pairing.groups += 1


cdef inline bint claim_cell(WidePairing* pairing, int group) noexcept nogil:
    """Find the group one more cell: a free one, or else one whose group can find another."""
    cdef Stretch* stretch = &pairing.shared[group]
    cdef Claim* claim
    cdef int cell, displace
    for displace in range(2):
        cell = stretch.first
        while cell <= stretch.last:
            claim = &pairing.claims[cell]
            if pairing.board.owner[cell] == EMPTY and claim.visit != pairing.visit and (
                    claim.group != group if displace else claim.group == NO_GROUP):
                claim.visit = pairing.visit
                if claim.group == NO_GROUP or claim_cell(pairing, claim.group):
                    claim.group = group
                    return True
            cell += stretch.stride
    return False


cdef inline bint pairs_with(WidePairing* pairing, int colour, int* lines, int count,
                            int choice) noexcept nogil:
    """Whether one way of grouping gives a pairing. Lines are grouped by their first cells."""
    cdef LineTally* board = pairing.board
    cdef int index
    for index in range(board.count):
        pairing.group_of[index] = OUTSIDE
    for index in range(count):
        if is_live(board, colour, lines[index]):
            pairing.group_of[lines[index]] = NO_GROUP
    pairing.groups = 0
    for index in range(board.count):
        if pairing.group_of[index] == NO_GROUP:
            join_group(pairing, index, choice)
    if not spend(pairing.effort, 1 + count // 64) or 2 * pairing.groups > board.empties:
        return False
    for index in range(board.cells):
        pairing.claims[index].group = NO_GROUP
    for index in range(2 * pairing.groups):
        pairing.visit += 1
        if not spend(pairing.effort, index % 16 == 0) or not claim_cell(pairing, index // 2):
            return False
    return True


cdef inline bint has_pairing(WidePairing* pairing, int colour, int* lines,
                             int count) noexcept nogil:
    """Whether a pairing was found for those of `lines` that are live for `colour`."""
    cdef int choice
    for choice in range(2, min(pairing.board.in_a_row, MOST_CHOICE) + 1):
        if pairs_with(pairing, colour, lines, count, choice):
            return True
    return False
