"""Depth-first proof-number search of the real game, on any board up to 64 a side.

The numbers only choose where to look next. A result rests on their zeros alone: a side succeeds
if one move makes the opponent fail, and fails if all moves let the opponent succeed. The attacker
succeeds by winning, and the defender by anything else.
"""
cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from gomoku_fast._engines.packed cimport NO_CELL
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._runtime.control cimport Control
from gomoku_fast._solving.effort cimport ATTACKER_WINS, DEFENDER_HOLDS, UNKNOWN, Outcome, spend
from gomoku_fast._solving.expansion cimport CellWeight, Child, has_time_for_a_line, list_moves
from gomoku_fast._solving.fours cimport FOURS_TRIED, Fours, win_by_fours
from gomoku_fast._solving.lines cimport LineBoard, LineTally, lift, put, toggle_key, winning_cells
from gomoku_fast._solving.regions cimport Regions
from gomoku_fast._solving.search cimport Prover
from gomoku_fast._solving.table cimport ProofTable, find, store, value_of

from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from gomoku_fast._runtime.limits import limit_met

cdef enum:
    NUMBER_BITS = 28
    NEVER = (1 << NUMBER_BITS) - 1  # a proof number that stands for "impossible"
    BLOCKING_STEPS = 64  # that the Maker-Breaker search gets on each visit to a position
    BLOCKING_SHARE = 4  # its steps at the root, for each step of this search


cdef struct Frame:  # a position on the current path
    Child* children
    int count
    int current  # the child that is being searched, or was last
    int move  # the cell that decided the position without children, or NO_CELL
    uint32_t to_succeed
    uint32_t to_fail
    uint32_t succeed_limit  # the search goes back up once a number reaches its limit
    uint32_t fail_limit
    int64_t start  # steps spent on arrival


cdef inline void settle(Frame* frame, bint succeeds, int move) noexcept nogil:
    """Give a position without children its result."""
    frame.to_succeed = 0 if succeeds else NEVER
    frame.to_fail = NEVER if succeeds else 0
    frame.move = move


cdef uint32_t select(Frame* frame) noexcept nogil:
    """Sum up the children and make the easiest current; returns the runner-up's number."""
    cdef uint64_t total = 0
    cdef uint32_t second = NEVER
    cdef Child* best = frame.children
    cdef Child* child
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
cdef class ProofNumberProver(Prover):
    """One attacker's question. The path is kept in `frames`, so the C stack stays flat."""

    cdef LineBoard owner  # of all memory below
    cdef ProofTable table  # keyed by every stone on the board
    cdef Regions regions  # None under gravity
    cdef LineTally* board
    cdef Frame* frames
    cdef Child* children_end  # of the room for the children of all frames
    cdef CellWeight* tallies
    cdef Fours fours
    cdef int attacker
    cdef int spare  # cells that must still be empty after the attacker's win
    cdef int depth  # the last frame; -1 before the first
    cdef bint blocking_failed  # at the root, so it need not be tried there again
    cdef bint out_of_room

    def __cinit__(self, Control control, LinkedBoard source not None, bint mover_attacks,
                  int spare):
        cdef LineBoard owner = LineBoard(control, source)
        cdef LineTally* board = &owner.state
        cdef int64_t width = board.cols if board.gravity else board.empties
        cdef int64_t room = min((board.empties + 1) * width, control.memory_left // 128)
        if spare and not board.gravity:
            raise ValueError("lengths are proved only under gravity")
        self.owner, self.board, self.depth, self.spare = owner, board, -1, spare
        self.attacker = owner.mover if mover_attacks else 1 - owner.mover
        self.table = ProofTable(control, board.key_words, 0)
        self.regions = None if board.gravity else Regions(control, owner, self.attacker)
        self.frames = <Frame*>owner.allocate(control, (board.empties + 1) * sizeof(Frame))
        self.frames.children = <Child*>owner.allocate(control, room * sizeof(Child))
        self.frames.succeed_limit = self.frames.fail_limit = NEVER
        self.children_end = self.frames.children + room
        self.tallies = <CellWeight*>owner.allocate(control, board.cells * sizeof(CellWeight))
        self.fours.board, self.fours.colour = board, self.attacker
        self.fours.zone = <uint8_t*>owner.allocate(control, board.cells)

    cdef inline int mover(self) noexcept nogil:
        """The colour to move in the last frame."""
        return (self.owner.mover + self.depth) & 1

    cdef int find_fours(self) noexcept nogil:
        """The start of a win by fours if the attacker were on move, or NO_CELL."""
        cdef int cell
        if self.board.gravity:
            return NO_CELL
        memset(self.fours.zone, 0, self.board.cells)
        cell = win_by_fours(&self.fours)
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

    cdef void expand(self, Frame* frame) noexcept nogil:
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
            frame.children[0], frame.count = Child(1, 1, blocks[0], 0), 1
        elif attacks:
            self.expand_attack(frame)
        else:
            self.expand_defence(frame)

    cdef void expand_attack(self, Frame* frame) noexcept nogil:
        """Expand a position without fours, with the attacker on move."""
        cdef int four = self.find_fours()
        if four != NO_CELL:
            settle(frame, True, four)
        elif self.is_blocked():
            settle(frame, False, NO_CELL)
        else:
            frame.count = list_moves(
                self.board, self.attacker, True, NULL, self.tallies, frame.children)

    cdef void expand_defence(self, Frame* frame) noexcept nogil:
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

    cdef void recall_children(self, Frame* frame) noexcept nogil:
        """Replace the guessed numbers by those in the table."""
        cdef int index, mover = self.mover()
        cdef Child* child
        cdef uint64_t* entry
        for index in range(frame.count):
            child = &frame.children[index]
            toggle_key(self.board, mover, child.cell)
            entry = find(&self.table.slots, self.board.hashed, self.board.key)
            toggle_key(self.board, mover, child.cell)
            if entry != NULL:
                child.to_succeed = <uint32_t>(value_of(entry) >> NUMBER_BITS)
                child.to_fail = value_of(entry) & NEVER

    cdef void enter(self) noexcept nogil:
        """Start the next frame, whose move has been made and whose limits are set."""
        self.depth += 1
        cdef Frame* frame = &self.frames[self.depth]
        cdef int width = self.board.cols if self.board.gravity else self.board.empties
        frame.count = frame.current = 0
        frame.start = self.effort.spent
        if self.children_end - frame.children < width:
            self.out_of_room = True
            return
        self.expand(frame)
        self.recall_children(frame)
        spend(&self.effort, 1 + (self.board.count * self.board.in_a_row + self.board.cells) // 256)

    cdef void descend(self, Frame* frame, uint32_t second) noexcept nogil:
        """Search the current child until it is clearly harder than the runner-up."""
        cdef Child* child = &frame.children[frame.current]
        cdef Frame* below = frame + 1
        below.children = frame.children + frame.count
        below.fail_limit = min(frame.succeed_limit, second + second // 4 + 1)
        below.succeed_limit = NEVER
        if frame.fail_limit != NEVER:
            below.succeed_limit = frame.fail_limit - frame.to_fail + child.to_succeed
        put(self.board, self.mover(), child.cell)
        self.enter()

    cdef void ascend(self, Frame* frame) noexcept nogil:
        """Hand the numbers to the table, and to the parent in case the table forgets them."""
        cdef Frame* parent = frame - 1
        cdef Child* child = &parent.children[parent.current]
        child.to_succeed, child.to_fail = frame.to_succeed, frame.to_fail
        store(&self.table.slots, self.board.hashed, self.board.key,
              <uint64_t>frame.to_succeed << NUMBER_BITS | frame.to_fail,
              self.effort.spent - frame.start)
        lift(self.board, child.cell)
        self.depth -= 1

    cdef Outcome run(self) noexcept nogil:
        """Go on from the last frame until the root is decided or the allowance is spent."""
        cdef Frame* frame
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
        cdef Frame* frame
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
        self.table.grow_if_crowded()
        if self.regions is not None:
            self.regions.table.grow_if_crowded()
        self.effort.limit = self.effort.spent + steps
        with nogil:
            outcome = self.run()
            if outcome == UNKNOWN and self.regions is not None and not self.blocking_failed:
                outcome = self.block_at_root(BLOCKING_SHARE * steps)
        if self.out_of_room:
            raise MemoryBudgetExceeded(limit_met("proof"))
        return outcome
