# A pairing: disjoint pairs of cells, such that every line has a whole pair. The defender answers
# one cell of a pair with the other, and so blocks every line, whoever moves first.
#
# Lines with two or more cells in common form a group, which needs one pair of those cells. That
# leaves a bipartite matching. Other groupings are not tried, so a failure proves nothing.
from libc.stdint cimport uint8_t, uint64_t

from gomoku_fast._runtime.native cimport lowest_bit
from gomoku_fast._solving.hypergraph cimport GRAPH_CELLS, Graph, bit
from gomoku_fast._solving.lines cimport line_weight

cdef enum:
    MAX_PAIRS = 32


cdef struct Pairing:
    int groups
    uint64_t shared[MAX_PAIRS]  # the cells that all lines of a group have
    uint64_t matched  # the cells that are in a pair
    uint64_t visited  # by the current augmenting path
    uint8_t group_of[GRAPH_CELLS]  # for the matched cells


cdef inline bint form_groups(Pairing* pairing, Graph* graph) noexcept nogil:
    """Put each line in the first group that it fits; false if there are too many groups."""
    cdef int index, group
    cdef uint64_t common
    pairing.groups = 0
    for index in range(graph.count):
        for group in range(pairing.groups):
            common = pairing.shared[group] & graph.edges[index].missing
            if common & (common - 1):
                pairing.shared[group] = common
                break
        else:
            if pairing.groups == MAX_PAIRS:
                return False
            pairing.shared[pairing.groups] = graph.edges[index].missing
            pairing.groups += 1
    return True


cdef inline bint augment(Pairing* pairing, int group) noexcept nogil:
    """Find the group one more cell: a free one, or one whose group can find another."""
    cdef uint64_t free = pairing.shared[group] & ~pairing.matched
    cdef uint64_t options = pairing.shared[group] & ~pairing.visited
    cdef int cell
    if free:
        cell = lowest_bit(free)
        pairing.matched |= bit(cell)
        pairing.group_of[cell] = group
        return True
    pairing.visited |= options
    while options:
        cell = lowest_bit(options)
        options &= options - 1
        if pairing.group_of[cell] != group and augment(pairing, pairing.group_of[cell]):
            pairing.group_of[cell] = group
            return True
    return False


cdef inline uint64_t paired_cells(Graph* graph) noexcept nogil:
    """The cells of a pairing for a graph that has lines, or 0 if none was found."""
    cdef Pairing pairing
    cdef int slot
    if not form_groups(&pairing, graph):
        return 0
    pairing.matched = 0
    for slot in range(2 * pairing.groups):
        pairing.visited = 0
        if not augment(&pairing, slot // 2):
            return 0
    return pairing.matched


cdef inline void favour_groups(Graph* graph) noexcept nogil:
    """Add weight to the cells that block a whole group, and so bring a pairing nearer.

    The weights then serve only to order moves.
    """
    cdef Pairing pairing
    cdef int group
    cdef uint64_t rest
    if form_groups(&pairing, graph):
        for group in range(pairing.groups):
            rest = pairing.shared[group]
            while rest:
                graph.weight[lowest_bit(rest)] += line_weight(3)
                rest &= rest - 1
