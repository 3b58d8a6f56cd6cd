# Applies the Maker-Breaker search to a board of any size, without gravity.
#
# The defender answers each move within its region, and so holds on the board if they hold in every
# region. If all regions are small at the start they keep the numbers of their cells, so that all
# later positions share the table. Otherwise each position is split afresh.


# The rule of remove_pairs() on a whole board, where it cuts large regions apart.


cdef inline int next_open(LineTally* board, int8_t* closed, int cell, int* crossing) noexcept nogil:
    """The cell's next line that is not closed, or -1; moves `crossing` past it."""
    while crossing[0] < board.crossing_from[cell + 1]:
        crossing[0] += 1
        if not closed[board.crossing[crossing[0] - 1]]:
            return board.crossing[crossing[0] - 1]
    return -1


cdef inline bint are_twins(LineTally* board, int8_t* closed, int cell, int other) noexcept nogil:
    """Whether two cells have the same open lines. All cells list their lines in one order."""
    cdef int here = board.crossing_from[cell], there = board.crossing_from[other], line = 0
    while line >= 0:
        line = next_open(board, closed, cell, &here)
        if line != next_open(board, closed, other, &there):
            return False
    return True


cdef inline bint close_if_twinned(LineTally* board, int8_t* closed, int cell) noexcept nogil:
    """Close the open lines of an empty cell, if it has some and an empty twin."""
    cdef int crossing = board.crossing_from[cell], index, other
    cdef int line = next_open(board, closed, cell, &crossing)
    for index in range(board.in_a_row if line >= 0 else 0):
        other = line_cell(board, line, index)
        if other > cell and board.owner[other] == EMPTY and are_twins(board, closed, cell, other):
            for crossing in range(board.crossing_from[cell], board.crossing_from[cell + 1]):
                closed[board.crossing[crossing]] = True
            return True
    return False


cdef inline void close_paired_lines(LineTally* board, int8_t* closed,
                                    Effort* effort) noexcept nogil:
    """Close the lines that twins cover, until none is left or the allowance is spent."""
    cdef bint changed = True
    cdef int cell
    while changed and spend(effort, 1 + board.count * board.in_a_row // 256):
        changed = False
        for cell in range(board.cells):
            if board.owner[cell] == EMPTY and close_if_twinned(board, closed, cell):
                changed = True


# A pairing for a region that is too large for paired_cells(). A group is a run of overlapping
# lines in one direction, so the cells that they share are a stretch of that direction.


cdef enum:
    OUTSIDE = -2  # a line that need not be covered
    NO_GROUP = -1
    MOST_CHOICE = 6  # empty cells that a group may be made to keep


cdef struct SharedCells:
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
    SharedCells* shared  # by group
    int* group_of  # by line
    Claim* claims  # by cell


cdef inline int empty_cells(LineTally* board, SharedCells stretch) noexcept nogil:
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
            if empty_cells(board, SharedCells(first, pairing.shared[group].last, stride)) >= choice:
                pairing.shared[group].first, pairing.group_of[line] = first, group
                return
    pairing.shared[pairing.groups] = SharedCells(
        first, line_cell(board, line, board.in_a_row - 1), stride)
    pairing.group_of[line] = pairing.groups
    pairing.groups += 1


cdef inline bint claim_cell(WidePairing* pairing, int group) noexcept nogil:
    """Find the group one more cell: a free one, or else one whose group can find another."""
    cdef SharedCells* stretch = &pairing.shared[group]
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


cdef struct Region:
    int first  # its lines are order[first:end]
    int end
    int size  # its empty cells, which are cells[first_cell:first_cell + size]
    int first_cell
    CellNumbering numbering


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
@cython.internal
cdef class Regions:
    """Tries to show that one attacker cannot win, in whatever position the board then has."""

    cdef LineBoard owner  # of all memory below
    cdef ProofTable table
    cdef LineTally* board
    cdef int attacker
    cdef int count
    cdef Region* regions
    cdef bint splits_afresh
    cdef int64_t tags  # given out so far
    cdef int8_t* listed  # by line: in a region, or in need of none
    cdef int* order  # lines, by region
    cdef int* cells  # by region
    cdef int* number  # of each cell within its region, from 1; 0 for the others
    cdef WidePairing pairing
    cdef Breaker search
    cdef Effort effort  # of `search`
    cdef int reply  # after a successful holds() with the defender on move: a cell, or NO_CELL

    def __cinit__(self, Control control not None, LineBoard owner not None, bint attacker):
        cdef LineTally* board = &owner.state
        cdef int index
        self.owner, self.board, self.attacker = owner, board, attacker
        self.table = ProofTable(control, BREAKER_KEY_WORDS, BREAKER_EXTRA_WORDS)
        self.regions = <Region*>owner.memory.array(board.empties, sizeof(Region))
        self.order = <int*>owner.memory.array(board.count, sizeof(int))
        self.cells = <int*>owner.memory.array(board.cells, sizeof(int))
        self.number = <int*>owner.memory.array(board.cells, sizeof(int))
        self.search.levels = <Hypergraph*>owner.memory.array(  # each has fewer cells than the last
            min(board.empties, GRAPH_CELLS) + 2, sizeof(Hypergraph))
        self.search.slots, self.search.effort = &self.table.slots, &self.effort
        self.effort.watch = new_watch(control, POLL_STEPS)
        self.listed = <int8_t*>owner.memory.array(board.count, 1)
        self.pairing.board, self.pairing.effort = board, &self.effort
        self.pairing.shared = <SharedCells*>owner.memory.array(board.count, sizeof(SharedCells))
        self.pairing.group_of = <int*>owner.memory.array(board.count, sizeof(int))
        self.pairing.claims = <Claim*>owner.memory.array(board.cells, sizeof(Claim))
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
        cdef CellNumbering* numbering = &region.numbering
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
        cdef Hypergraph* graph = self.search.levels
        cdef int size, slot, line, index, cell
        cdef Hyperedge edge
        self.search.numbering, graph.count = &region.numbering, 0
        for size in range(1, board.in_a_row + 1):  # short lines first: they make others redundant
            for slot in range(region.first, region.end):
                line = self.order[slot]
                if (board.stones[self.attacker][line] != board.in_a_row - size
                        or not is_live(board, self.attacker, line)):
                    continue
                edge = Hyperedge(0, 0, size)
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
            return attacker_moves(&self.search, self.search.levels, &zone)
        outcome = defender_moves(&self.search, self.search.levels, &zone)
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
