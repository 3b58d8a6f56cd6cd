"""Applies the Maker-Breaker search to a board of any size, without gravity.

The defender answers each move within its region, and so holds on the board if they hold in every
region. If all regions are small at the start they keep the numbers of their cells, so that all
later positions share the table. Otherwise each position is split afresh.
"""
cimport cython
from libc.stdint cimport INT64_MAX, uint64_t
from libc.string cimport memset

from gomoku_fast._engines.packed cimport NO_CELL
from gomoku_fast._game.cells cimport EMPTY
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._runtime.control cimport Control, new_watch
from gomoku_fast._solving.breaker cimport (
    BREAKER_EXTRA_WORDS, BREAKER_KEY_WORDS, SYMMETRIES, attacker_moves, defender_moves,
)
from gomoku_fast._solving.effort cimport ATTACKER_WINS, DEFENDER_HOLDS, POLL_STEPS, UNKNOWN
from gomoku_fast._solving.hypergraph cimport GRAPH_CELLS, GRAPH_LINES, Edge, Graph, add_edge, bit
from gomoku_fast._solving.lines cimport is_live, is_low, line_cell, line_weight
from gomoku_fast._solving.twins cimport close_paired_lines
from gomoku_fast._solving.wide_pairing cimport Claim, Stretch, has_pairing

cdef enum:
    LINES_PER_STEP = 2  # a short turn is not spent on splitting more lines than this


cdef inline bint fits_graph(Region* region) noexcept nogil:
    """Whether the region is small enough to search."""
    return region.size <= GRAPH_CELLS and region.end - region.first <= GRAPH_LINES


cdef int reflected(LineTally* board, int cell, int symmetry) noexcept nogil:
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
        cdef LineTally* board = &owner.state
        cdef int index
        self.owner, self.board, self.attacker = owner, board, attacker
        self.table = ProofTable(control, BREAKER_KEY_WORDS, BREAKER_EXTRA_WORDS)
        self.regions = <Region*>owner.allocate(control, board.empties * sizeof(Region))
        self.order = <int*>owner.allocate(control, board.count * sizeof(int))
        self.cells = <int*>owner.allocate(control, board.cells * sizeof(int))
        self.number = <int*>owner.allocate(control, board.cells * sizeof(int))
        self.search = <Breaker*>owner.allocate(control, sizeof(Breaker))
        self.search.slots, self.search.effort = &self.table.slots, &self.effort
        self.effort.watch = new_watch(control, POLL_STEPS)
        self.listed = <int8_t*>owner.allocate(control, board.count)
        self.pairing.board, self.pairing.effort = board, &self.effort
        self.pairing.shared = <Stretch*>owner.allocate(control, board.count * sizeof(Stretch))
        self.pairing.group_of = <int*>owner.allocate(control, board.count * sizeof(int))
        self.pairing.claims = <Claim*>owner.allocate(control, board.cells * sizeof(Claim))
        self.list_dead_lines()
        self.split()
        for index in range(self.count):
            self.splits_afresh |= not fits_graph(&self.regions[index])

    cdef int list_dead_lines(self) noexcept nogil:
        """Keep the dead lines out of the next split; returns the number of live ones."""
        cdef int line, live = 0
        for line in range(self.board.count):
            self.listed[line] = not is_live(self.board, self.attacker, line)
            live += not self.listed[line]
        return live

    cdef void split(self) noexcept nogil:
        """Sort the lines that are not yet listed into regions, each with a new tag."""
        cdef Region* region
        cdef int line, lines = 0, cells = 0
        memset(self.number, 0, self.board.cells * sizeof(int))
        self.count = 0
        for line in range(self.board.count):
            if not self.listed[line]:
                region = &self.regions[self.count]
                region.first, region.first_cell, region.numbering.tag = lines, cells, self.tags
                self.order[lines], self.listed[line] = line, True
                self.grow_region(region)
                self.find_symmetries(region)
                lines, cells = region.end, cells + region.size
                self.count += 1
                self.tags += 1

    cdef void grow_region(self, Region* region) noexcept nogil:
        """Add all that is connected to the region's first line, and number the cells."""
        cdef LineTally* board = self.board
        cdef int done = region.first, index, cell, crossing, line
        region.end, region.size = region.first + 1, 0
        while done < region.end:
            for index in range(board.in_a_row):
                cell = line_cell(board, self.order[done], index)
                if board.owner[cell] != EMPTY or self.number[cell]:
                    continue
                self.cells[region.first_cell + region.size] = cell
                region.size += 1
                self.number[cell] = region.size
                for crossing in range(board.crossing_from[cell], board.crossing_from[cell + 1]):
                    line = board.crossing[crossing]
                    if not self.listed[line]:
                        self.order[region.end], self.listed[line] = line, True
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
        cdef LineTally* board = self.board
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
                    if board.owner[cell] == EMPTY:
                        edge.missing |= bit(self.number[cell] - 1)
                    elif self.number[cell]:
                        edge.taken |= bit(self.number[cell] - 1)
                add_edge(graph, edge, graph.count)

    cdef bint needs_no_search(self, Region* region) noexcept nogil:
        """Whether a low potential or a pairing holds the region, with the attacker on move."""
        cdef LineTally* board = self.board
        cdef uint64_t potential = 0
        cdef int slot, line
        for slot in range(region.first, region.end):
            line = self.order[slot]
            if is_live(board, self.attacker, line):
                potential += line_weight(board.in_a_row - board.stones[self.attacker][line])
        return is_low(2 * potential) or has_pairing(  # a move at most doubles the potential
            &self.pairing, self.attacker, self.order + region.first, region.end - region.first)

    cdef Outcome decide(self, Region* region, bint defender_first) noexcept nogil:
        """The Maker-Breaker result of one region. A large one is not searched."""
        cdef uint64_t zone
        cdef Outcome outcome
        if not fits_graph(region):
            return DEFENDER_HOLDS if self.needs_no_search(region) else UNKNOWN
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
        if self.splits_afresh:
            if self.list_dead_lines() > LINES_PER_STEP * min(steps, self.board.count):
                return UNKNOWN
            close_paired_lines(self.board, self.listed, &self.effort)
            self.split()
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
