"""The threat prover: it proves that one colour, the attacker, wins, under any rule.

It is a depth-first proof-number search whose numbers are *costs*: guesses, from the network's value
and policy, at the work that a proof still needs. The attacker tries the move that costs least,
and the defender the one that costs most. A cost steers, and proves nothing. A position is proved
only if one attack is, or if every defence is refuted or lies outside a relevance zone. Failing to
find a proof shows nothing.
"""
cimport cython
from libc.limits cimport INT_MIN
from libc.math cimport expf
from libc.stdint cimport UINT32_MAX, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gomoku_fast._common.packed cimport NO_CELL
from gomoku_fast._game.cells cimport AXES, DIRECTIONS, EMPTY, Cell, Grid, beyond_run
from gomoku_fast._game.rules cimport CARO, FREE_CARO, FREESTYLE, RENJU, wins_along
from gomoku_fast._patterns.board cimport (
    CELL_BITS, CELL_MASK, FORCES, FORKS, FOUR, MAX_PLY, NEARNESS, THREE, WIN, WINS, MoveList,
    PatternBoard, PatternPosition, VcfSearch, builds_on, evaluate, find_threats, find_vcf, has_any,
    is_foul, is_playable, list_moves, list_sensible, may_be_foul, mover, nearness, pass_turn, put,
    rank_by_policy, take_back, winning_cells,
)
from gomoku_fast._runtime.control cimport Arena, Buffer, Control, Watch, interrupted, new_watch
from gomoku_fast._runtime.native cimport (
    atomic_read, atomic_swap, atomic_write, bit_count, highest_bit, lowest_bit, prefetch,
)
from gomoku_fast._runtime.rng cimport scramble

from gomoku_fast._runtime.errors import BudgetExceeded

cdef double NEVER = 1e30, NO_LIMIT = 1e29, UNSEEN = -1  # as costs

cdef enum:
    POLL_STEPS = 512
    NODES_A_STEP = 2  # of the adviser
    LONGEST_VCF = 20  # in fours
    FEWEST_FOR_PASS = 12  # open defences that make it worth proving a pass
    FEWEST_COVERED = 3  # defences that make it worth using a refutation as a cover
    FEWEST_SHARED = 200  # the cost of a position in which threads avoid each other

LONGEST_PROOF = MAX_PLY - 1

include "steering.pxi"


cdef struct Ply:  # a position on the current path, and its proof so far
    uint64_t* zone
    uint64_t* open  # the defences that are neither refuted nor covered
    int move  # the winning attack, or the defence that lasts longest
    int length  # in moves of both sides
    int64_t start  # the step at which its work would have begun, without interruptions
    bint is_new


cdef struct Child:
    float cost
    int cell


cdef struct Choice:  # among the children
    Child* first
    double second  # the cost of the runner-up
    double total


cdef struct Trail:  # the attacks on the current path, but for blocks that were forced
    int last
    int detours  # attacks that did not build on the one before


include "table.pxi"
include "zones.pxi"
include "mirrors.pxi"
include "threat_tables.pxi"


@cython.final
cdef class ThreatProver:
    """One thread's work on one position. Each turn starts again from there, with the tables.

    `adviser(position, nodes)` gives the best cell that a search of that size finds.
    """

    cdef ThreatTables tables
    cdef ProofSlots proofs, costs  # of the tables, but `used` counts only what this turn adds
    cdef PatternPosition position  # holds the board
    cdef Arena memory  # holds the arrays below
    cdef PatternBoard* board
    cdef Ply plies[MAX_PLY + 1]
    cdef Child* children  # the top of a stack with those of all positions on the path
    cdef Child* children_end
    cdef int* cells  # room for a list of moves
    cdef uint64_t* empty  # the set of the empty cells
    cdef Trail trail
    cdef StoneKey key
    cdef uint64_t attack_hash  # of the attacker's stones alone
    cdef VcfSearch vcf
    cdef bint follows_vcf  # the attacker plays vcf.line, and no table is used
    cdef Transcript transcript
    cdef bint is_writing
    cdef Steering steering
    cdef int attacker, words, attacks, horizon
    cdef uint32_t question  # stands for the style and the horizon
    cdef Watch watch
    cdef int64_t step_limit
    cdef bint is_halted  # the turn has to end at once
    cdef bint stopped  # by that, or by the step limit
    cdef bint has_company
    cdef object adviser
    cdef readonly int64_t steps  # each about as long as making a move
    cdef readonly double progress  # the share of the first defences that is dealt with

    def __cinit__(self, Control control not None, ThreatTables tables not None,
                  PatternPosition position not None, bint mover_attacks, adviser):
        cdef PatternBoard* board = position.board
        cdef int words = (board.cells + 63) // 64, room = min(64 * board.cells, 32768), ply, cell
        if board.cells != tables.cells:
            raise ValueError("the tables are for another board")
        self.tables, self.position, self.board, self.words = tables, position, board, words
        self.attacker, self.memory = mover(board) ^ (not mover_attacks), Arena(control)
        cdef uint64_t* sets = <uint64_t*>self.memory.array((MAX_PLY + 1) * (ORDERS + 1) * words, 8)
        for ply in range(MAX_PLY + 1):
            self.plies[ply].open = sets + ply * (ORDERS + 1) * words
            self.plies[ply].zone = self.plies[ply].open + words
        self.children = <Child*>self.memory.array(room, sizeof(Child))
        self.children_end = self.children + room
        self.cells = <int*>self.memory.array(board.cells + 1, sizeof(int))
        self.empty = <uint64_t*>self.memory.array(words, 8)
        set_key(&self.key, position.linked.ready(), self.attacker)
        for cell in range(board.cells):
            if not stone_at(&self.key, cell):
                toggle_cell(self.empty, cell)
            elif stone_at(&self.key, cell) == 1 + self.attacker:
                self.attack_hash ^= stone_hash(self.attacker, cell)
        self.vcf.is_for_proof, self.trail.last, self.adviser = True, NO_CELL, adviser

    def advance(self, Control control not None, int style, int horizon, int64_t steps,
                bint has_company=False, Transcript transcript=None):
        """Work on a win within `horizon` moves, until the steps or another thread end the turn.

        Gives the cost that is left: 0 for a proof, and None if more work would not help. A
        `transcript` gets the proof.
        """
        cdef double cost
        if not (0 <= style < len(ATTACKS_OF_STYLE) and 0 <= horizon < MAX_PLY):
            raise ValueError("that is no question for the threat prover")
        self.attacks, self.horizon, self.steering = STYLES[style].attacks, horizon, STYLES[style]
        self.question = <uint32_t>scramble(1 + style + 8 * (self.board.empties - horizon)
                                           * (horizon < MAX_PLY - 1)) | 1
        self.watch, self.stopped, self.is_halted = new_watch(control, POLL_STEPS), False, False
        self.step_limit, self.has_company = self.steps + steps, has_company
        self.transcript, self.is_writing = transcript, transcript is not None
        self.proofs, self.costs = self.tables.proofs.slots, self.tables.costs.slots
        self.proofs.used = self.costs.used = 0
        with nogil:
            if mover(self.board) != self.attacker:
                cost = self.defend(0, NO_LIMIT)
                if self.is_writing:
                    self.transcript.add(END)
            else:
                cost = self.write_attack() if self.is_writing else self.attack(0, NO_LIMIT)
            atomic_write(&self.tables.turn_is_over, 1)
        self.tables.proofs.slots.used += self.proofs.used
        self.tables.costs.slots.used += self.costs.used
        return None if cost > NO_LIMIT else cost

    @property
    def proof(self):
        """After a proof: the mover's cell or None if any will do, and the most moves to the end."""
        return None if self.plies[0].move == NO_CELL else self.plies[0].move, self.plies[0].length

    # Moving, and the table of costs

    cdef inline Ply* ply(self) noexcept nogil:
        """The present position's."""
        return &self.plies[self.board.ply]

    cdef inline int moves_left(self) noexcept nogil:
        """The moves that a proof of the present position may take."""
        return self.horizon - self.board.ply

    cdef inline void play(self, int cell) noexcept nogil:
        """Make a move, or pass for NO_CELL."""
        self.steps += 1
        if interrupted(&self.watch, 1) or (
                self.has_company and atomic_read(&self.tables.turn_is_over)):
            self.is_halted = True
        self.limit_steps(self.step_limit)
        if cell == NO_CELL:
            pass_turn(self.board)
            return
        self.toggle(cell)
        put(self.board, cell)

    cdef inline void limit_steps(self, int64_t limit) noexcept nogil:
        """Stop once there have been so many steps, and otherwise go on."""
        self.step_limit, self.stopped = limit, self.is_halted or self.steps > limit

    cdef inline void undo(self, int cell) noexcept nogil:
        """Take back what `play` did."""
        take_back(self.board)
        if cell != NO_CELL:
            self.toggle(cell)

    cdef inline void toggle(self, int cell) noexcept nogil:
        """Add a stone of the mover to the keys, or remove it."""
        toggle_stone(&self.key, mover(self.board), cell)
        toggle_cell(self.empty, cell)
        if mover(self.board) == self.attacker:
            self.attack_hash ^= stone_hash(self.attacker, cell)

    cdef inline uint64_t hashed(self) noexcept nogil:
        """The hash of the stones and the turn."""
        return self.key.hashed if mover(self.board) == self.attacker else ~self.key.hashed

    cdef inline uint64_t hash_after(self, int cell) noexcept nogil:
        """The same after a move or a pass."""
        return ~self.hashed() ^ (0 if cell == NO_CELL else stone_hash(mover(self.board), cell))

    cdef inline uint64_t reply_hash(self) noexcept nogil:
        """The hash of the attacker's stones and the last defence."""
        cdef int last = self.board.steps[self.board.ply - 1].cell if self.board.ply else NO_CELL
        return self.attack_hash ^ scramble(~last)

    cdef inline double cost_after(self, int cell) noexcept nogil:
        """What the table says of the position after a move or a pass."""
        return find_estimate(&self.costs, self.hash_after(cell), self.question,
                             self.moves_left() - 1).cost

    cdef inline double recall(self) noexcept nogil:
        """What the table says of the present position, whose work is counted on from there."""
        cdef Estimate found = find_estimate(&self.costs, self.hashed(), self.question,
                                            self.moves_left())
        self.ply().start, self.ply().is_new = self.steps - <int64_t>found.work, found.cost <= 0
        return found.cost

    cdef inline int64_t work(self) noexcept nogil:
        """The steps that the present position has had, in all visits."""
        return self.steps - self.ply().start

    cdef double note(self, double cost) noexcept nogil:
        """Put the present position's cost in the table, and give it."""
        store_estimate(&self.costs, self.hashed(), self.question,
                       Estimate(min(cost, NEVER), self.work()), self.ply().length)
        return cost

    cdef inline double guess(self, int score) noexcept nogil:
        """The cost of a position with this score for the attacker."""
        cdef Steering* steering = &self.steering
        cdef double lead = score / 200.0, doubt = max(0.0, CONVINCING / 200 - lead)
        return 2 + cost_of(
            steering.even + steering.per_lead * lead + steering.per_doubt * doubt
            + steering.per_move * self.board.ply + steering.per_detour * self.trail.detours
            + COUNTER_FOUR * has_any(self.board, self.attacker ^ 1, FORCES))

    cdef int rank(self, int count) noexcept nogil:
        """Turn the list of moves into children, whose cost is minus the log of their odds against
        the likeliest. Gives their number, or 0 if the stack is full."""
        cdef int number, top = INT_MIN
        if self.children_end - self.children < count:
            return 0
        for number in range(count):
            prefetch(bucket_of(&self.costs, self.hash_after(self.cells[number])))
        if count > 1:
            rank_by_policy(self.board, self.cells, count)
        for number in range(count):
            top = max(top, self.cells[number] >> CELL_BITS)
        for number in range(count):
            self.children[number] = Child((top - (self.cells[number] >> CELL_BITS)) / 8.0,
                                          self.cells[number] & CELL_MASK)
        return count

    # The attacker's turn

    cdef double attack(self, double floor, double limit) noexcept nogil:
        """Work on the position until its cost leaves the range, and give that cost."""
        cdef Ply* ply = self.ply()
        if self.moves_left() >= 1 and winning_cells(self.board, self.attacker, self.cells):
            ply.move, ply.length = self.cells[0], 1
            set_win_zone(ply.zone, self.board, self.attacker, ply.move, self.words)
            return 0
        if self.moves_left() < 3 or self.board.empties < 3:
            return NEVER
        if self.follows_vcf:
            return self.next_four()
        cdef double cost = self.recall()
        if cost > limit:
            return cost
        if cost == 0 and 0 < self.tables.fetch(&self.proofs, &self.key, ply) <= self.moves_left():
            return 0
        cost = 0 if ply.is_new and self.wins_by_fours() else self.choose_attack(cost, floor, limit)
        if cost == 0:
            self.tables.keep(&self.proofs, &self.key, ply, self.work())
            self.tables.keep_killer(self.attack_hash, ply.move)
            self.tables.keep_killer(self.reply_hash(), ply.move)
        return self.note(cost)

    cdef bint wins_by_fours(self) noexcept nogil:
        """Whether the quick search sees a VCF, and that holds. The shortest has the least zone."""
        cdef PatternBoard* board = self.board
        cdef int score, fours = min(<int>LONGEST_VCF, (self.moves_left() - 3) // 2)
        cdef int[MAX_PLY] line
        if board.packed.gravity:
            return False
        self.follows_vcf = has_any(board, self.attacker, FORKS)
        self.vcf.nodes_left = self.steering.vcf_nodes
        if not self.follows_vcf:
            while score := find_vcf(board, &self.vcf, NO_CELL, fours):
                self.follows_vcf, fours = True, min(fours, (WIN - score - board.ply - 3) // 2) - 1
                memcpy(line, self.vcf.line, sizeof(line))
            if self.follows_vcf:
                memcpy(self.vcf.line, line, sizeof(line))
        self.steps += self.steering.vcf_nodes - self.vcf.nodes_left
        cdef bint wins = self.follows_vcf and self.next_four() == 0
        self.follows_vcf = False
        return wins

    cdef double next_four(self) noexcept nogil:
        """Go on with the VCF: block a four, make a fork, or follow the line."""
        cdef int cell = self.vcf.line[self.board.ply]
        if (winning_cells(self.board, self.attacker ^ 1, self.cells)
                or find_threats(self.board, self.attacker, FORKS, self.cells, 1)):
            cell = self.cells[0]
        return self.try_attack(cell, 0, NO_LIMIT)

    cdef inline bint must_block(self) noexcept nogil:
        """Whether the attacker's move is forced."""
        return has_any(self.board, self.attacker ^ 1, WINS) and not self.board.packed.gravity

    cdef inline bint is_detour(self, int cell) noexcept nogil:
        """Whether an attack makes no use of the last."""
        return not builds_on(self.board, cell, self.trail.last,
                             FOUR if self.attacks == FOURS else THREE)

    cdef double try_attack(self, int cell, double floor, double limit) noexcept nogil:
        """The cost after a move. At 0 it is the position's proof."""
        if not has_cell(self.empty, cell) or is_foul(self.board, cell):
            return NEVER
        cdef Ply* ply = self.ply()
        cdef Trail trail = self.trail
        if not self.must_block():
            self.trail = Trail(cell, trail.detours + self.is_detour(cell))
        self.play(cell)
        cdef double cost = self.defend(floor, limit)
        self.undo(cell)
        self.trail = trail
        if cost == 0:
            ply.move, ply.length = cell, ply[1].length + 1
            fill_zone(ply.zone, may_be_foul(self.board, cell), self.words)
            add_zone(ply.zone, ply[1].zone, False, self.words)
            add_cell(ply.zone, cell, self.words)
        return cost

    cdef int find_attacks(self) noexcept nogil:
        """List the moves that are worth trying, and count them. That includes every four."""
        cdef PatternBoard* board = self.board
        cdef MoveList found = MoveList(self.cells, 0)
        cdef int number, cell, count = 0, symmetries = symmetries_of(board, &self.key)
        cdef bint is_free = not (self.must_block() or board.packed.gravity)
        if is_free and self.attacks != FOURS:
            list_moves(board, &found, self.steering.radius)
        if not is_free or board.empties == board.cells:
            list_sensible(board, &found, 0)
            return found.count
        for number in range(found.count):
            cell = self.cells[count] = self.cells[number]
            count += first_image(board, symmetries, cell) == cell and (
                (self.attacks == THREATS) <= nearness(board, self.attacker, cell) < 3)
        for cell in range(board.cells):
            if nearness(board, self.attacker, cell) == 3:
                self.cells[count] = cell
                count += 1
        return count

    cdef int list_attacks(self, double cost, int killer, int advised) noexcept nogil:
        """Put the attacker's moves on the stack. If it is new, the likeliest has this cost."""
        cdef Steering* steering = &self.steering
        cdef int number, near, count = self.rank(self.find_attacks())
        cdef double known
        cdef Child* child
        for number in range(count):
            child = &self.children[number]
            known = self.cost_after(child.cell)
            if known == UNSEEN:
                near = nearness(self.board, self.attacker, child.cell)
                if child.cell == killer:
                    child.cost = KILLER_SPREAD * child.cost - KILLER_MOVE
                if child.cell == advised:
                    child.cost = min(child.cost, 0)
                known = cost * cost_of(steering.attack_spread * child.cost
                                       + steering.per_detour * self.is_detour(child.cell))
                known *= QUIET_ATTACK if near < 2 else steering.four if near == 3 else 1
            child.cost = max(known, 1.0)
        return count

    cdef double choose_attack(self, double cost, double floor, double limit) noexcept nogil:
        """Work on the attacks, and break off for new advice whenever that is due."""
        cdef double guess = 1 if self.must_block() else self.guess(evaluate(self.board))
        cdef int killer = self.tables.killer(self.reply_hash())
        cdef int64_t step_limit = self.step_limit
        if killer == NO_CELL:
            killer = self.tables.killer(self.attack_hash)
        cdef double hope = KILLER_POSITION if killer >= 0 and has_cell(self.empty, killer) else 1
        if self.ply().is_new and guess * hope > limit:
            return guess * hope
        while True:
            cost = self.try_attacks(guess, killer, self.take_advice(cost), floor, limit)
            self.limit_steps(step_limit)
            if self.stopped or not floor < cost <= limit:
                return cost

    cdef int take_advice(self, double cost) noexcept nogil:
        """The move that the adviser prefers, or NO_CELL. Sets the step limit for asking again.

        The table of costs holds the advice, with the cell plus 2 for a cost. Work from an earlier
        job asks for no more nodes than this job has had steps.
        """
        cdef Estimate advice = Estimate(UNSEEN, 0)
        cdef int64_t nodes = <int64_t>(ADVICE_SHARE * self.work())
        cdef bint is_worth_it = nodes <= self.steps and nodes <= ADVICE_WORTH * cost
        if self.attacks != ALL_MOVES or self.must_block() or self.board.empties == self.board.cells:
            return NO_CELL
        if self.work() >= FIRST_ADVICE:
            advice = find_estimate(&self.costs, self.hashed(), ~self.question, 0)
        if self.work() >= next_advice(advice.work) and is_worth_it:
            advice = Estimate(2 + self.ask_adviser(nodes), self.work())
            if not self.is_halted:
                store_estimate(&self.costs, self.hashed(), ~self.question, advice, 0)
        if self.work() < next_advice(advice.work):
            self.limit_steps(min(self.step_limit, self.ply().start + next_advice(advice.work)))
        return <int>advice.cost - 2 if advice.cost > 0 else NO_CELL

    cdef int ask_adviser(self, int64_t nodes) noexcept with gil:
        """Its move, or NO_CELL if it lacks the memory. Its steps are no position's work."""
        cdef int ply
        self.steps += nodes // NODES_A_STEP
        for ply in range(self.board.ply + 1):
            self.plies[ply].start += nodes // NODES_A_STEP
        try:
            return first_image(self.board, symmetries_of(self.board, &self.key),
                               self.adviser(self.position, nodes))
        except (BudgetExceeded, MemoryError):
            return NO_CELL
        finally:
            self.is_halted |= interrupted(&self.watch, nodes)

    cdef double try_attacks(self, double cost, int killer, int advised, double floor,
                            double limit) noexcept nogil:
        """Work on the cheapest move until another is clearly cheaper, and so on."""
        cdef int count = self.list_attacks(cost, killer, advised)
        cdef Choice best
        self.children += count
        while True:
            best = cheapest(self.children - count, count, advised)
            if (cost := best.total) > limit or self.stopped:
                break
            cost = best.first.cost = self.try_attack(
                best.first.cell, floor, min(limit, best.second * self.steering.patience))
            if cost <= floor:
                break
        self.children -= count
        return cost

    # The defender's turn

    cdef double defend(self, double floor, double limit) noexcept nogil:
        """As `attack`."""
        cdef PatternBoard* board = self.board
        cdef double cost = NEVER
        if not self.follows_vcf:
            self.recall()
        if self.moves_left() >= 2 and not winning_cells(board, self.attacker ^ 1, self.cells):
            self.open_defences()
            if self.cover_by_wins():
                cost = self.refute_all(1, floor, limit, False)
            elif not self.follows_vcf and (self.attacks != FOURS or board.ply == 0):
                cost = self.defend_freely(floor, limit)
        if cost == 0:
            add_counter_lines(self.ply().zone, board, self.words)
        return cost if self.follows_vcf else self.note(cost)

    cdef void open_defences(self) noexcept nogil:
        """Begin a proof. Of the defences that a symmetry makes equal, only the first is open."""
        cdef PatternBoard* board = self.board
        cdef Ply* ply = self.ply()
        cdef int cell, symmetries
        ply.length, ply.move = 2, NO_CELL
        fill_zone(ply.zone, board.packed.gravity, self.words)
        memcpy(ply.open, self.empty, 8 * self.words)
        if board.packed.gravity:
            for cell in range(board.cells):
                if has_cell(ply.open, cell) and not is_playable(board, cell):
                    toggle_cell(ply.open, cell)
        elif symmetries := symmetries_of(board, &self.key):
            fill_zone(ply.zone, True, self.words)
            for cell in range(board.cells):
                if has_cell(ply.open, cell) and first_image(board, symmetries, cell) != cell:
                    toggle_cell(ply.open, cell)

    cdef bint cover_by_wins(self) noexcept nogil:
        """Leave open only what stops each line that lacks one stone; says whether there is one."""
        cdef Ply* ply = self.ply()
        cdef int number, count = 0
        if not self.board.packed.gravity:
            count = find_threats(self.board, self.attacker, WINS, self.cells, self.board.cells)
        for number in range(count):
            set_win_zone(ply[1].zone, self.board, self.attacker, self.cells[number], self.words)
            add_zone(ply.zone, ply[1].zone, False, self.words)
            keep_only(ply.open, ply[1].zone, self.words)
        return count > 0

    cdef inline bint needs_threat(self) noexcept nogil:
        """Whether this style gives up an attack that threatens nothing."""
        cdef int quiet_plies = self.steering.quiet_plies if self.board.tables.rule == RENJU else 0
        return self.attacks != ALL_MOVES and self.board.ply > quiet_plies

    cdef double defend_freely(self, double floor, double limit) noexcept nogil:
        """Work on a position without fours. A pass shows whether the attacker threatens to win."""
        cdef bint may_pass = not self.board.packed.gravity
        cdef bint is_threat = may_pass and self.try_defence(NO_CELL, 0, 0) == 0
        if may_pass and not is_threat and self.needs_threat():
            return NEVER
        cdef int count = count_cells(self.ply().open, self.words)
        cdef double cost = self.guess(-evaluate(self.board)) * (
            PER_BLOCK * min(count, MOST_BLOCKS) if is_threat else UNFORCED)
        if self.tables.killer(self.attack_hash) != NO_CELL:
            cost *= KILLER_DEFENCES
        if self.ply().is_new and count and cost > limit:
            return cost
        return self.refute_all(cost, floor, limit, may_pass and not is_threat)

    cdef double try_defence(self, int cell, double floor, double limit) noexcept nogil:
        """The cost after a move or a pass. At 0 its proof becomes part of the position's."""
        cdef Ply* ply = self.ply()
        if cell != NO_CELL and is_foul(self.board, cell):
            fill_zone(ply.zone, True, self.words)
            toggle_cell(ply.open, cell)
            return 0
        cdef bint is_writing = self.is_writing
        self.is_writing = False
        self.play(cell)
        cdef double cost = self.attack(floor, limit)
        cdef int covered = 0 if cost else count_outside(ply.open, ply[1].zone, self.words)
        cdef bint covers = covered > 0 if cell == NO_CELL else (
            self.board.tables.rule == FREESTYLE and not self.board.packed.gravity
            and covered >= FEWEST_COVERED)
        cdef bint is_used = cost == 0 and (covers or cell != NO_CELL)
        self.is_writing = is_writing
        if is_used and is_writing:
            self.transcript.add(PASS if cell == NO_CELL else (COVERING if covers else 0) + cell)
            cost = self.write_attack()
        self.undo(cell)
        if is_used and cost == 0:
            self.take_refutation(cell, covers)
        return cost

    cdef void take_refutation(self, int cell, bint covers) noexcept nogil:
        """Add the next ply's proof to this one's.

        Under freestyle a stone never harms its owner, so what refutes a move also refutes a pass.
        """
        cdef Ply* ply = self.ply()
        if cell != NO_CELL:
            toggle_cell(ply.open, cell)
        if covers:
            keep_only(ply.open, ply[1].zone, self.words)
        add_zone(ply.zone, ply[1].zone, covers, self.words)
        if cell != NO_CELL and (ply.move == NO_CELL or ply[1].length >= ply.length):
            ply.move = cell
        ply.length = max(ply.length, ply[1].length + 1)

    cdef int list_defences(self, double cost) noexcept nogil:
        """Put the open defences on the stack. Those that are new share a cost by their policy."""
        cdef int number, count = self.rank(list_cells(self.ply().open, self.cells, self.words))
        cdef double known, total = 0
        cdef Child* child
        for number in range(count):
            child = &self.children[number]
            child.cost = 1 / cost_of(DEFENCE_SPREAD * child.cost)
            total += child.cost
        for number in range(count):
            child = &self.children[number]
            known = UNSEEN  # a forbidden move may give stones that another order could reach
            if not (self.follows_vcf or is_foul(self.board, child.cell)):
                known = self.cost_after(child.cell)
            child.cost = max(1.0, cost * child.cost / total) if known == UNSEEN else known
        return count

    cdef Choice next_defence(self, Child* children, int count, bint in_order) noexcept nogil:
        """The dearest or the first open one. A proved one comes first, and a busy one last."""
        cdef Choice found = Choice(NULL, 0, 0)
        cdef double urge, most = 0
        cdef int number
        for number in range(count):
            if has_cell(self.ply().open, children[number].cell):
                urge = children[number].cost or 2 * NEVER
                if in_order and urge <= NO_LIMIT:
                    urge = 1 + (count - number) / <double>count
                found.total += children[number].cost or 1
                if self.has_company and self.tables.is_busy(self.hash_after(children[number].cell)):
                    urge /= 1e6
                found.second = max(found.second, min(most, urge))
                if urge > most:
                    found.first, most = &children[number], urge
        return found

    cdef double refute_all(self, double cost, double floor, double limit,
                           bint may_pass) noexcept nogil:
        """Work on the dearest defence, and so on, until none is open or the cost leaves the range.

        Once one is refuted the position is likely to be won, and a pass may then cover many. The
        first defences are taken in order if the attacker has no other choice, which shows progress.
        """
        cdef int count = self.list_defences(cost), still_open
        cdef double pass_cost = self.cost_after(NO_CELL) if may_pass else 0
        cdef Choice worst
        cdef bint has_worked = False
        cdef bint in_order = self.attacks == ALL_MOVES and limit == NO_LIMIT and self.board.ply <= 1
        self.children += count
        while still_open := count_cells(self.ply().open, self.words):
            if self.board.ply <= 1 and count:
                self.progress = 1 - <double>still_open / count
            worst = self.next_defence(self.children - count, count, in_order)
            cost = worst.total if count else NEVER
            if not self.follows_vcf:
                cost = max(cost, self.steering.per_step * self.work())
            if count and worst.first.cost == 0:
                worst.first.cost = self.try_defence(worst.first.cell, 0, 1)
            elif cost > limit or self.stopped or (has_worked and cost < floor):
                break
            elif (may_pass and FEWEST_FOR_PASS < still_open < count
                  and pass_cost < PASS_SHARE * cost):
                may_pass = (pass_cost := self.try_defence(NO_CELL, 0, PASS_SHARE * cost)) > 0
            else:
                has_worked = True
                self.work_on(worst, floor, limit)
        self.children -= count
        return cost if still_open else 0 if self.board.empties else NEVER

    cdef void work_on(self, Choice worst, double floor, double limit) noexcept nogil:
        """Try a defence, within what the others leave of the range."""
        cdef double others = worst.total - worst.first.cost
        cdef uint64_t hashed = self.hash_after(worst.first.cell)
        cdef bint is_shared = self.has_company and limit > FEWEST_SHARED
        if is_shared:
            self.tables.mark_busy(hashed, True)
        worst.first.cost = self.try_defence(
            worst.first.cell, max(floor - others, worst.second * HASTE),
            min(NO_LIMIT, 1.001 * (limit - others)))
        if is_shared:
            self.tables.mark_busy(hashed, False)

    # Writing a proof. The tables may have lost parts of it, so it is put together anew.

    cdef double write_attack(self) noexcept nogil:
        """Prove the position, and add its proof to the transcript."""
        cdef Ply* ply = self.ply()
        cdef int64_t start = self.transcript.size
        if self.tables.fetch(&self.transcript.written.slots, &self.key, ply):
            self.transcript.add(SAME)
            return 0
        self.is_writing = False
        cdef double cost = self.attack(0, NO_LIMIT)
        self.is_writing = True
        if cost == 0:
            self.transcript.add((COMPLETING if ply.length == 1 else 0) + ply.move)
        if cost == 0 and ply.length > 1:
            cost = self.try_attack(ply.move, 0, NO_LIMIT)
            self.transcript.add(REMEMBER if self.transcript.size - start > LONG_PROOF else END)
            if cost == 0 and self.transcript.size - start > LONG_PROOF + 1:
                self.tables.keep(&self.transcript.written.slots, &self.key, ply,
                                 self.transcript.size - start)
        if cost != 0 or self.transcript.error is not None:
            self.stopped = self.is_halted = True
        return cost


cdef Choice cheapest(Child* children, int count, int advised) noexcept nogil:
    """The child with the least cost, which is then the total. The advised one seems cheaper."""
    cdef Choice found = Choice(children, NEVER, NEVER)
    cdef double cost, least = NEVER
    cdef int number
    for number in range(count):
        cost = children[number].cost
        if children[number].cell == advised and cost <= NO_LIMIT:
            cost /= ADVISED
        found.second = min(found.second, max(least, cost))
        if cost < least:
            found.first, found.total, least = &children[number], children[number].cost, cost
    if count and found.first.cell == advised:
        found.second *= ADVISED
    return found
