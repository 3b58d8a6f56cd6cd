# A position of the Maker-Breaker game on at most 64 cells, each a bit: only the attacker's lines
# count, and the defender only blocks. This file has the rules that simplify such a position.
from libc.stdint cimport uint64_t

from gomoku_fast._runtime.native cimport lowest_bit
from gomoku_fast._solving.lines cimport line_weight

cdef enum:
    GRAPH_CELLS = 64
    GRAPH_LINES = 256


cdef struct Edge:  # a live line
    uint64_t missing  # its empty cells
    uint64_t taken  # the cells that the attacker took since the numbering was made
    int size  # of `missing`


cdef struct Graph:
    int count
    Edge edges[GRAPH_LINES]
    # The rest is set by survey().
    uint64_t cells  # the empty cells on live lines; taking any other cell is a pass
    uint64_t taken
    uint64_t potential
    uint64_t weight[GRAPH_CELLS]  # of the lines through a cell
    uint64_t common[GRAPH_CELLS]  # the cells that are on all lines through a cell


cdef inline uint64_t bit(int cell) noexcept nogil:
    """The set of one cell."""
    return (<uint64_t>1) << cell


cdef inline void keep_lines(Graph* source, Graph* target, uint64_t cells,
                            bint touching) noexcept nogil:
    """Copy the lines that touch `cells`, or those that do not. The graphs may be the same."""
    cdef int index, count = 0
    for index in range(source.count):
        target.edges[count] = source.edges[index]
        count += (source.edges[index].missing & cells != 0) == touching
    target.count = count


cdef inline void add_edge(Graph* graph, Edge edge, int rivals) noexcept nogil:
    """Add a line, unless it contains one of the first `rivals` lines.

    Then it is redundant: the attacker cannot complete it without completing the smaller one.
    """
    cdef int index
    for index in range(rivals):
        if graph.edges[index].missing & ~edge.missing == 0:
            return
    graph.edges[graph.count] = edge
    graph.count += 1


cdef inline void take(Graph* source, Graph* target, int cell) noexcept nogil:
    """The position after the attacker's move, without the lines that it makes redundant."""
    cdef int index, shortened
    keep_lines(source, target, bit(cell), True)
    shortened = target.count
    for index in range(shortened):
        target.edges[index].missing ^= bit(cell)
        target.edges[index].taken |= bit(cell)
        target.edges[index].size -= 1
    for index in range(source.count):
        if not source.edges[index].missing & bit(cell):
            add_edge(target, source.edges[index], shortened)


cdef inline void survey(Graph* graph) noexcept nogil:
    """Work out the fields that follow from the lines."""
    cdef uint64_t cells = 0, taken = 0, potential = 0, missing, rest, weight
    cdef int index, cell
    for cell in range(GRAPH_CELLS):
        graph.weight[cell], graph.common[cell] = 0, ~(<uint64_t>0)
    for index in range(graph.count):
        rest = missing = graph.edges[index].missing
        weight = line_weight(graph.edges[index].size)
        cells |= missing
        taken |= graph.edges[index].taken
        potential += weight
        while rest:
            cell = lowest_bit(rest)
            rest &= rest - 1
            graph.weight[cell] += weight
            graph.common[cell] &= missing
    graph.cells, graph.taken, graph.potential = cells, taken, potential


cdef inline uint64_t dominated(Graph* graph) noexcept nogil:
    """The cells whose lines all pass through one other cell too.

    That other cell is at least as good for either side: take it instead, and play on with the
    two cells swapped. After remove_pairs no two cells dominate each other, so some cell remains.
    """
    cdef uint64_t rest = graph.cells, found = 0
    cdef int cell
    while rest:
        cell = lowest_bit(rest)
        rest &= rest - 1
        found |= <uint64_t>(graph.common[cell] != bit(cell)) << cell
    return found


cdef inline uint64_t twin_cells(Graph* graph) noexcept nogil:
    """Disjoint pairs of cells that lie on exactly the same lines."""
    cdef uint64_t rest = dominated(graph), found = 0, others
    cdef int cell
    while rest:
        cell = lowest_bit(rest)
        rest &= rest - 1
        others = graph.common[cell] & rest
        while others and not graph.common[lowest_bit(others)] & bit(cell):
            others &= others - 1
        if others:
            found |= bit(cell) | bit(lowest_bit(others))
            rest &= ~graph.common[cell]
    return found


cdef inline uint64_t remove_pairs(Graph* graph) noexcept nogil:
    """Survey the graph, less the lines that a pairing covers for free; returns the paired cells.

    The defender answers one twin with the other, which blocks all their lines. No other line
    has these cells, so the rest of the game is as it was, with the same side to move.
    """
    cdef uint64_t paired = 0, twins
    while True:
        survey(graph)
        twins = twin_cells(graph)
        if not twins:
            return paired
        paired |= twins
        keep_lines(graph, graph, twins, False)


cdef inline int heaviest(Graph* graph, uint64_t cells) noexcept nogil:
    """The one of `cells`, which is not empty, whose lines weigh most."""
    cdef int best = lowest_bit(cells), cell
    while cells:
        cell = lowest_bit(cells)
        cells &= cells - 1
        if graph.weight[cell] > graph.weight[best]:
            best = cell
    return best


cdef inline uint64_t first_component(Graph* graph) noexcept nogil:
    """The cells that a chain of lines connects to the first line."""
    cdef uint64_t reached = graph.edges[0].missing, before = 0
    cdef int index
    while reached != before and reached != graph.cells:
        before = reached
        for index in range(graph.count):
            reached |= graph.edges[index].missing if graph.edges[index].missing & reached else 0
    return reached
