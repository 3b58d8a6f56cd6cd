# Depth-first proof-number search (df-pn) of the real game, on any board up to 64 a side.
#
# The numbers only choose where to look next. A result rests on their zeros alone: a side succeeds
# if one move makes the opponent fail, and fails if all moves let the opponent succeed. The attacker
# succeeds by winning, and the defender by anything else.


# A VCF is a victory by continuous fours, without gravity. A four is a line that lacks one stone,
# whatever the line length, so the opponent's answer is forced. Finding no VCF proves nothing.


cdef enum:
    MAX_FOURS = 24  # in one sequence
    FOURS_TRIED = 60  # in one search; the proof-number search finds what this one misses


cdef struct VcfSearch:
    LineTally* board
    int colour  # makes the fours
    int tries_left
    bint cut_short  # by the depth
    # Marks the relevance zone of a win, by cell: an extra stone of the opponent's elsewhere would
    # not stop it. The zone has the cells of the sequence, and each cell that would give the
    # opponent a four at some point in it. Any other stone leaves all moves legal and all
    # answers forced.
    uint8_t* zone


cdef inline void mark_counter_fours(VcfSearch* search) noexcept nogil:
    """Add the cells on which the opponent would make a four."""
    cdef LineTally* board = search.board
    cdef int line = next_line(board, 1 - search.colour, 2, 0), index
    while line >= 0:
        for index in range(board.in_a_row):
            search.zone[line_cell(board, line, index)] = True
        line = next_line(board, 1 - search.colour, 2, line + 1)


cdef inline bint four_wins(VcfSearch* search, int cell, int depth) noexcept nogil:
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


cdef inline int first_four(VcfSearch* search, int depth) noexcept nogil:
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


cdef inline int find_vcf(VcfSearch* search) noexcept nogil:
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


# The moves that the proof-number search has to consider in a position, and how hard each looks.


cdef struct ChildNode:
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
                           ChildNode* children) noexcept nogil:
    """List the moves worth trying, within `zone` unless it is NULL; returns their number."""
    cdef int cell, count = 0
    tally_lines(board, mover, tallies)
    for cell in range(board.cells):
        if (zone == NULL or zone[cell]) and is_playable(board, cell):
            if not is_needless(board, tallies, cell):
                children[count] = ChildNode(1, 1, cell, tallies[cell].promise)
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


cdef enum:
    NUMBER_BITS = 28
    NEVER = (1 << NUMBER_BITS) - 1  # a proof number that stands for "impossible"
    BLOCKING_STEPS = 64  # that the Maker-Breaker search gets on each visit to a position
    BLOCKING_SHARE = 4  # its steps at the root, for each step of this search


cdef struct PathNode:  # a position on the current path
    ChildNode* children
    int count
    int current  # the child that is being searched, or was last
    int move  # the cell that decided the position without children, or NO_CELL
    uint32_t to_succeed
    uint32_t to_fail
    uint32_t succeed_limit  # the search goes back up once a number reaches its limit
    uint32_t fail_limit
    int64_t start  # steps spent on arrival


cdef inline void settle(PathNode* frame, bint succeeds, int move) noexcept nogil:
    """Give a position without children its result."""
    frame.to_succeed = 0 if succeeds else NEVER
    frame.to_fail = NEVER if succeeds else 0
    frame.move = move


cdef uint32_t select(PathNode* frame) noexcept nogil:
    """Sum up the children and make the easiest current; returns the runner-up's number."""
    cdef uint64_t total = 0
    cdef uint32_t second = NEVER
    cdef ChildNode* best = frame.children
    cdef ChildNode* child
    cdef int index
    for index in range(frame.count):
        child = &frame.children[index]
        total += child.to_succeed
        if child.to_fail < best.to_fail or (
                child.to_fail == best.to_fail and child.promise > best.promise):
            second, best = best.to_fail, child
        elif child != best:
            second = min(second, child.to_fail)
    frame.to_succeed = best.to_fail
    frame.to_fail = NEVER if best.to_fail == 0 else <uint32_t>min(total, <uint64_t>(NEVER - 1))
    if total:
        frame.current = <int>(best - frame.children)
    return second


@cython.final
@cython.internal
cdef class DfpnProver(Prover):
    """One attacker's question. The path is kept in `frames`, so the C stack stays flat."""

    cdef LineBoard owner  # of all memory below
    cdef Regions regions  # None under gravity
    cdef LineTally* board
    cdef PathNode* frames
    cdef ChildNode* children_end  # of the room for the children of all frames
    cdef CellWeight* tallies
    cdef VcfSearch fours
    cdef int attacker
    cdef int spare  # cells that must still be empty after the attacker's win
    cdef int depth  # the last frame; -1 before the first
    cdef bint blocking_failed  # at the root, so it need not be tried there again
    cdef bint out_of_room

    def __cinit__(self, table, LinkedBoard source not None, bint mover_attacks, int spare):
        cdef Control control = self.control
        cdef LineBoard owner = LineBoard(control, source)
        cdef LineTally* board = &owner.state
        cdef int64_t width = board.cols if board.gravity else board.empties
        cdef int64_t room = min((board.empties + 1) * width, control.memory_left // 128)
        self.owner, self.board, self.depth, self.spare = owner, board, -1, spare
        self.attacker = owner.mover if mover_attacks else 1 - owner.mover
        cdef int last_mover = (owner.mover + board.empties) & 1  # which tells the turn
        set_key(&board.key, &source.grid, spare << 2 | last_mover << 1 | self.attacker)
        self.regions = None if board.gravity else Regions(control, owner, self.attacker)
        self.frames = <PathNode*>owner.memory.array(board.empties + 1, sizeof(PathNode))
        self.frames.children = <ChildNode*>owner.memory.array(room, sizeof(ChildNode))
        self.frames.succeed_limit = self.frames.fail_limit = NEVER
        self.children_end = self.frames.children + room
        self.tallies = <CellWeight*>owner.memory.array(board.cells, sizeof(CellWeight))
        self.fours.board, self.fours.colour = board, self.attacker
        self.fours.zone = <uint8_t*>owner.memory.array(board.cells, 1)

    cdef inline int mover(self) noexcept nogil:
        """The colour to move in the last frame."""
        return (self.owner.mover + self.depth) & 1

    cdef int find_fours(self) noexcept nogil:
        """The start of a win by fours if the attacker were on move, or NO_CELL."""
        cdef int cell
        if self.board.gravity:
            return NO_CELL
        memset(self.fours.zone, 0, self.board.cells)
        cell = find_vcf(&self.fours)
        spend(&self.effort, (FOURS_TRIED - self.fours.tries_left) * (1 + self.board.count // 2048))
        return cell

    cdef bint is_blocked(self) noexcept nogil:
        """Whether a short Maker-Breaker search shows that the attacker, on move, cannot win."""
        if self.regions is None:
            return False
        cdef int64_t start = self.regions.effort.spent
        cdef Outcome outcome = self.regions.holds(False, BLOCKING_STEPS)
        spend(&self.effort, self.regions.effort.spent - start)
        return outcome == DEFENDER_HOLDS

    cdef void expand(self, PathNode* frame) noexcept nogil:
        """Settle the position if its result is evident, and otherwise list its children."""
        cdef LineTally* board = self.board
        cdef int mover = self.mover()
        cdef bint attacks = mover == self.attacker
        cdef int[2] wins, blocks
        cdef int against = winning_cells(board, 1 - mover, blocks)
        cdef int moves = (board.empties - self.spare + attacks) // 2  # that the attacker has left
        if (moves or not attacks) and winning_cells(board, mover, wins):
            settle(frame, True, wins[0])
        elif not has_time_for_a_line(board, self.attacker, moves):
            settle(frame, not attacks, NO_CELL)
        elif against == 2:  # one stone blocks only one of them
            settle(frame, False, blocks[0])
        elif against == 1:  # any other move loses at once
            frame.children[0], frame.count = ChildNode(1, 1, blocks[0], 0), 1
        elif attacks:
            self.expand_attack(frame)
        else:
            self.expand_defence(frame)

    cdef void expand_attack(self, PathNode* frame) noexcept nogil:
        """Expand a position without fours, with the attacker on move."""
        cdef int four = self.find_fours()
        if four != NO_CELL:
            settle(frame, True, four)
        elif self.is_blocked():
            settle(frame, False, NO_CELL)
        else:
            frame.count = list_moves(
                self.board, self.attacker, True, NULL, self.tallies, frame.children)

    cdef void expand_defence(self, PathNode* frame) noexcept nogil:
        """Expand a position without fours, with the defender on move.

        If a pass would lose to fours, so does any move outside their zone, and any move that is
        no better than one of those.
        """
        cdef int four = self.find_fours()
        cdef uint8_t* zone = NULL if four == NO_CELL else self.fours.zone
        frame.count = list_moves(
            self.board, 1 - self.attacker, False, zone, self.tallies, frame.children)
        if frame.count == 0:
            settle(frame, False, four)

    cdef void recall_children(self, PathNode* frame) noexcept nogil:
        """Replace the guessed numbers by those in the table."""
        cdef int index, mover = self.mover()
        cdef ChildNode* child
        cdef uint64_t* entry
        for index in range(frame.count):
            child = &frame.children[index]
            toggle_stone(&self.board.key, mover, child.cell)
            entry = find(&self.table.slots, self.board.key.hashed, self.board.key.words)
            toggle_stone(&self.board.key, mover, child.cell)
            if entry != NULL:
                child.to_succeed = <uint32_t>(value_of(entry) >> NUMBER_BITS)
                child.to_fail = value_of(entry) & NEVER

    cdef void enter(self) noexcept nogil:
        """Start the next frame, whose move has been made and whose limits are set."""
        self.depth += 1
        cdef PathNode* frame = &self.frames[self.depth]
        cdef int width = self.board.cols if self.board.gravity else self.board.empties
        frame.count = frame.current = 0
        frame.start = self.effort.spent
        if self.children_end - frame.children < width:
            self.out_of_room = True
            return
        self.expand(frame)
        self.recall_children(frame)
        spend(&self.effort, 1 + (self.board.count * self.board.in_a_row + self.board.cells) // 256)

    cdef void descend(self, PathNode* frame, uint32_t second) noexcept nogil:
        """Search the current child until it is clearly harder than the runner-up."""
        cdef ChildNode* child = &frame.children[frame.current]
        cdef PathNode* below = frame + 1
        below.children = frame.children + frame.count
        below.fail_limit = min(frame.succeed_limit, second + second // 4 + 1)
        below.succeed_limit = NEVER
        if frame.fail_limit != NEVER:
            below.succeed_limit = frame.fail_limit - frame.to_fail + child.to_succeed
        put(self.board, self.mover(), child.cell)
        self.enter()

    cdef void ascend(self, PathNode* frame) noexcept nogil:
        """Hand the numbers to the table, and to the parent in case the table forgets them."""
        cdef PathNode* parent = frame - 1
        cdef ChildNode* child = &parent.children[parent.current]
        child.to_succeed, child.to_fail = frame.to_succeed, frame.to_fail
        store(&self.table.slots, self.board.key.hashed, self.board.key.words,
              <uint64_t>frame.to_succeed << NUMBER_BITS | frame.to_fail,
              self.effort.spent - frame.start)
        lift(self.board, child.cell)
        self.depth -= 1

    cdef Outcome run(self) noexcept nogil:
        """Go on from the last frame until the root is decided or the allowance is spent."""
        cdef PathNode* frame
        cdef uint32_t second = NEVER
        if self.depth < 0:
            self.enter()
        while not self.out_of_room and spend(&self.effort, 1):
            frame = &self.frames[self.depth]
            if frame.count:
                second = select(frame)
            if frame.to_succeed < frame.succeed_limit and frame.to_fail < frame.fail_limit:
                self.descend(frame, second)
            elif self.depth:
                self.ascend(frame)
            else:
                self.move = frame.children[frame.current].cell if frame.count else frame.move
                if (frame.to_succeed == 0) == (self.mover() == self.attacker):
                    return ATTACKER_WINS
                return DEFENDER_HOLDS
        return UNKNOWN

    cdef Outcome block_at_root(self, int64_t steps) noexcept nogil:
        """Give the Maker-Breaker search a long turn on the first position."""
        cdef int depth
        cdef PathNode* frame
        cdef Outcome outcome
        for depth in range(self.depth):
            frame = &self.frames[depth]
            lift(self.board, frame.children[frame.current].cell)
        outcome = self.regions.holds(self.owner.mover != self.attacker, steps)
        for depth in range(self.depth):
            frame = &self.frames[depth]
            put(self.board, (self.owner.mover + depth) & 1, frame.children[frame.current].cell)
        self.blocking_failed = outcome == ATTACKER_WINS
        self.move = self.regions.reply
        return outcome if outcome == DEFENDER_HOLDS else UNKNOWN

    cdef Outcome advance(self, int64_t steps) except *:
        """Search on, and then try the Maker-Breaker search."""
        cdef Outcome outcome
        if self.regions is not None:
            self.regions.table.grow_if_crowded()
        with nogil:
            outcome = self.run()
            if outcome == UNKNOWN and self.regions is not None and not self.blocking_failed:
                outcome = self.block_at_root(BLOCKING_SHARE * steps)
        if self.out_of_room:
            raise MemoryBudgetExceeded(limit_met("proof"))
        return outcome
