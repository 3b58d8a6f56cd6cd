"""Applies the Maker-Breaker search to a board of any size, without gravity.

The regions and the numbers of their cells are fixed at the start, so that all later positions
share the table. The defender answers each move within its region, and so holds on the board if
they hold in every region.
"""
cimport cython
from libc.stdint cimport INT64_MAX, uint64_t

from gomoku_fast._core.control cimport Control
from gomoku_fast._core.linked_board cimport LinkedBoard
from gomoku_fast._solving.breaker cimport (
    BREAKER_EXTRA_WORDS, BREAKER_KEY_WORDS, SYMMETRIES, attacker_moves, defender_moves,
)
from gomoku_fast._solving.effort cimport ATTACKER_WINS, DEFENDER_HOLDS, NO_CELL, UNKNOWN
from gomoku_fast._solving.hypergraph cimport GRAPH_CELLS, GRAPH_LINES, Edge, Graph, add_edge, bit
from gomoku_fast._solving.lines cimport VACANT, is_live, is_low, line_cell, line_weight


cdef inline bint fits_graph(Region* region) noexcept nogil:
    """Whether the region is small enough to search."""
    return region.size <= GRAPH_CELLS and region.end - region.first <= GRAPH_LINES


cdef int reflected(Lines* board, int cell, int symmetry) noexcept nogil:
    """A cell's image under the flips in the three bits of `symmetry`; NO_CELL if off the board."""
    cdef int row = cell // board.cols, col = cell % board.cols
    if symmetry & 1:
        row = board.rows - 1 - row
    if symmetry & 2:
        col = board.cols - 1 - col
    if symmetry & 4:
        row, col = col, row
    return row * board.cols + col if row < board.rows and col < board.cols else NO_CELL


@cython.final
cdef class Regions:
    """Tries to show that one attacker cannot win, in whatever position the board then has."""

    def __cinit__(self, Control control not None, LineBoard owner not None, bint attacker):
        cdef Lines* board = &owner.state
        cdef int8_t* listed = <int8_t*>owner.allocate(control, board.count)
        cdef Region region
        cdef int line
        self.owner, self.board, self.attacker = owner, board, attacker
        self.table = Table(control, BREAKER_KEY_WORDS, BREAKER_EXTRA_WORDS)
        self.regions = <Region*>owner.allocate(control, board.empties * sizeof(Region))
        self.order = <int*>owner.allocate(control, board.count * sizeof(int))
        self.cells = <int*>owner.allocate(control, board.cells * sizeof(int))
        self.number = <int*>owner.allocate(control, board.cells * sizeof(int))
        self.search = <Breaker*>owner.allocate(control, sizeof(Breaker))
        self.search.slots, self.search.effort = &self.table.slots, &self.effort
        self.effort.signals = &control.signals
        region.end = region.size = region.first_cell = 0
        for line in range(board.count):
            if is_live(board, attacker, line) and not listed[line]:
                if board.stones[attacker][line] == board.in_a_row:
                    raise ValueError("the game is over")
                region.first, region.first_cell = region.end, region.first_cell + region.size
                region.numbering.tag = self.count
                self.order[region.first], listed[line] = line, True
                self.grow_region(&region, listed)
                self.find_symmetries(&region)
                self.regions[self.count] = region
                self.count += 1

    cdef void grow_region(self, Region* region, int8_t* listed) noexcept nogil:
        """Add all that is connected to the region's first line, and number the cells."""
        cdef Lines* board = self.board
        cdef int done = region.first, index, cell, crossing, line
        region.end, region.size = region.first + 1, 0
        while done < region.end:
            for index in range(board.in_a_row):
                cell = line_cell(board, self.order[done], index)
                if board.owner[cell] != VACANT or self.number[cell]:
                    continue
                self.cells[region.first_cell + region.size] = cell
                region.size += 1
                self.number[cell] = region.size
                for crossing in range(board.crossing_from[cell], board.crossing_from[cell + 1]):
                    line = board.crossing[crossing]
                    if is_live(board, self.attacker, line) and not listed[line]:
                        self.order[region.end], listed[line] = line, True
                        region.end += 1
            done += 1

    cdef void find_symmetries(self, Region* region) noexcept nogil:
        """List the board's reflections and turns that take the region's cells to each other."""
        cdef Numbering* numbering = &region.numbering
        cdef int* cells = self.cells + region.first_cell
        cdef int symmetry, index, image, number
        numbering.symmetries = 0
        for symmetry in range(1, SYMMETRIES + 1 if fits_graph(region) else 0):
            for index in range(region.size):
                image = reflected(self.board, cells[index], symmetry)
                number = -1 if image == NO_CELL else self.number[image] - 1
                if not 0 <= number < region.size or cells[number] != image:
                    break
                numbering.images[numbering.symmetries][index] = number
            else:
                numbering.symmetries += 1

    cdef void load(self, Region* region) noexcept nogil:
        """Make the region, as it is now, the first level of the search."""
        cdef Lines* board = self.board
        cdef Graph* graph = self.search.levels
        cdef int size, slot, line, index, cell
        cdef Edge edge
        self.search.numbering, graph.count = &region.numbering, 0
        for size in range(1, board.in_a_row + 1):  # short lines first: they make others redundant
            for slot in range(region.first, region.end):
                line = self.order[slot]
                if (board.stones[self.attacker][line] != board.in_a_row - size
                        or not is_live(board, self.attacker, line)):
                    continue
                edge = Edge(0, 0, size)
                for index in range(board.in_a_row):
                    cell = line_cell(board, line, index)
                    if board.owner[cell] == VACANT:
                        edge.missing |= bit(self.number[cell] - 1)
                    elif self.number[cell]:
                        edge.taken |= bit(self.number[cell] - 1)
                add_edge(graph, edge, graph.count)

    cdef Outcome decide(self, Region* region, bint defender_first) noexcept nogil:
        """The Maker-Breaker result of one region. A large one is judged by its potential."""
        cdef uint64_t zone, potential = 0
        cdef int slot, line
        cdef Outcome outcome
        if not fits_graph(region):
            for slot in range(region.first, region.end):
                line = self.order[slot]
                if is_live(self.board, self.attacker, line):
                    potential += line_weight(
                        self.board.in_a_row - self.board.stones[self.attacker][line])
            return DEFENDER_HOLDS if is_low(2 * potential) else UNKNOWN  # a move at most doubles it
        self.load(region)
        if not defender_first:
            return attacker_moves(self.search, self.search.levels, &zone)
        outcome = defender_moves(self.search, self.search.levels, &zone)
        if outcome == DEFENDER_HOLDS and self.search.reply != NO_CELL:
            self.reply = self.cells[region.first_cell + self.search.reply]
        return outcome

    cdef Outcome holds(self, bint defender_first, int64_t steps) noexcept nogil:
        """DEFENDER_HOLDS if that is proved within `steps`. A move in hand can save one region."""
        cdef int index
        cdef Outcome outcome
        self.effort.limit, self.reply = self.effort.spent + steps, NO_CELL
        for index in range(self.count):
            outcome = self.decide(&self.regions[index], defender_first and self.count == 1)
            if outcome == ATTACKER_WINS and defender_first and self.count > 1:
                outcome, defender_first = self.decide(&self.regions[index], True), False
            if outcome != DEFENDER_HOLDS:
                return outcome
        return DEFENDER_HOLDS


def can_block(LinkedBoard board not None, Control control not None, bint on_move):
    """The Maker-Breaker search alone, so that it can be checked against minimax of that game.

    Whether the side `on_move`, or else the other, was shown to block every line.
    """
    cdef LineBoard owner = LineBoard(control, board)
    cdef Regions regions = Regions(control, owner, owner.mover != on_move)
    cdef Outcome outcome
    with nogil:
        outcome = regions.holds(on_move, INT64_MAX)
    control.check()
    return outcome == DEFENDER_HOLDS
