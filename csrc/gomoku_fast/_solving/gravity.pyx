"""Alpha-beta for gravity boards that fit one word, such as Connect Four's."""
cimport cython
from libc.stdint cimport int64_t, uint64_t

from gomoku_fast._engines.packed cimport Packed, pack
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._runtime.control cimport Control
from gomoku_fast._runtime.native cimport bit_count, lowest_bit, prefetch
from gomoku_fast._runtime.rng cimport scramble
from gomoku_fast._solving.columns cimport (
    Shape, above, cell_bit, column_bits, fits_word, has_line, measure, playable, threats,
)
from gomoku_fast._solving.effort cimport (
    ATTACKER_WINS, DEFENDER_HOLDS, UNKNOWN, Effort, Outcome, spend,
)
from gomoku_fast._solving.search cimport Prover
from gomoku_fast._solving.table cimport ProofTable, Slots, bucket_of, find, store, value_of

cdef enum:
    MAX_COLS = 32

cdef enum:  # results for the mover. A goal is DRAW or WIN, and the opponent's is then 3 - goal.
    LOSS = 0
    DRAW = 1
    WIN = 2

cdef enum Answer:  # does the mover reach their goal?
    NO
    YES
    UNDECIDED


cdef struct Columns:
    uint64_t own  # the mover's stones
    uint64_t filled
    uint64_t mirrored_own
    uint64_t mirrored_filled
    uint64_t own_threats  # none is playable: see list_children
    uint64_t their_threats
    uint64_t hashed
    int empties
    int promise  # of the move that led here, for ordering


cdef struct Context:
    Shape shape
    Slots* slots
    Effort* effort
    uint64_t best  # the move that decided the node that was left last
    int centre_first[MAX_COLS]
    int lines_through[64]


cdef inline uint64_t hash_of(Columns* node) noexcept nogil:
    """Equal only for equal or mirrored positions, so the table needs no key.

    In a column of height h, own + filled lies in [2**h - 1, 2**(h+1) - 2]. These ranges are
    disjoint and fit under the spare bit, so the sum gives back every height and every stone.
    """
    return scramble(min(node.own + node.filled, node.mirrored_own + node.mirrored_filled))


cdef inline int follow_up_bound(Shape* shape, Columns* node) noexcept nogil:
    """The most that the mover can get if the opponent only ever answers their moves.

    Pair the empty cells of each column downwards from its top. If their number is even, an even
    number of playable cells is left over. The opponent answers the lower cell of a pair with the
    upper, and a left-over cell with another, and so gets every upper cell. A column ends early
    at an upper cell that completes the opponent's line. If the number is odd, one column is
    paired downwards from such a threat on the other rows instead, which makes it even again.
    The mover is credited with every other cell; with no line even then, they cannot win, and
    they lose if the upper cells give the opponent one.
    """
    cdef uint64_t empty = shape.cells & ~node.filled
    cdef uint64_t upper = shape.top_parity, odd_threats
    if node.empties & 1:
        odd_threats = node.their_threats & ~upper & ~playable(shape, node.filled)
        if not odd_threats:
            return WIN
        upper ^= column_bits(shape, lowest_bit(odd_threats) // (shape.rows + 1))
    upper &= empty & ~playable(shape, node.filled)
    empty &= ~above(shape, node.their_threats & upper)
    if has_line(shape, node.own | empty & ~upper):
        return WIN
    return LOSS if has_line(shape, node.own ^ node.filled | upper) else DRAW


cdef inline uint64_t safe_moves(Shape* shape, Columns* node) noexcept nogil:
    """The moves after which the opponent cannot win at once; all others lose."""
    cdef uint64_t moves = playable(shape, node.filled)
    cdef uint64_t forced = moves & node.their_threats
    if forced & (forced - 1):
        return 0
    return (forced if forced else moves) & ~(node.their_threats >> 1)


cdef inline int few_bits(uint64_t word) noexcept nogil:
    """The number of set bits, where there are few."""
    cdef int count = 0
    while word:
        word &= word - 1
        count += 1
    return count


cdef inline void make_child(Context* context, Columns* node, uint64_t move, int col,
                            Columns* child) noexcept nogil:
    """The position after a move. Moves that make threats which can come true promise most."""
    cdef Shape* shape = &context.shape
    cdef int height = shape.rows + 1
    cdef uint64_t useful
    child.own, child.filled = node.own ^ node.filled, node.filled | move
    child.mirrored_own = node.mirrored_own ^ node.mirrored_filled
    child.mirrored_filled = node.mirrored_filled | (
        move >> col * height << (shape.cols - 1 - col) * height)
    child.hashed = hash_of(child)
    prefetch(bucket_of(context.slots, child.hashed))
    child.own_threats = node.their_threats & ~move
    child.their_threats = threats(shape, node.own | move, child.filled)
    child.empties = node.empties - 1
    useful = child.their_threats & ~(child.own_threats << 1)
    child.promise = 64 * few_bits(useful) + context.lines_through[lowest_bit(move)]
    if move << 1 & node.own_threats:  # it lets the opponent block a threat that was waiting
        child.promise = -1


cdef inline int list_children(Context* context, Columns* node, Columns* children) noexcept nogil:
    """The positions after each safe move, the most promising first; returns their number."""
    cdef uint64_t moves = safe_moves(&context.shape, node), move
    cdef int count = 0, index, col, slot
    cdef Columns child
    for index in range(context.shape.cols):
        col = context.centre_first[index]
        move = moves & column_bits(&context.shape, col)
        if move:
            make_child(context, node, move, col, &child)
            slot = count
            while slot > 0 and children[slot - 1].promise < child.promise:
                children[slot] = children[slot - 1]
                slot -= 1
            children[slot] = child
            count += 1
    return count


cdef inline Answer evident(Shape* shape, Columns* node, int goal) noexcept nogil:
    """The answer, if it needs neither a search nor the table."""
    if node.empties == 0:
        return YES if goal == DRAW else NO
    if not safe_moves(shape, node) or follow_up_bound(shape, node) < goal:
        return NO
    return UNDECIDED


cdef inline Answer recall(Context* context, Columns* node, int goal) noexcept nogil:
    """The answer, if the table has it. A value has a bit for each pair of goal and answer."""
    cdef uint64_t* entry = find(context.slots, node.hashed, NULL)
    cdef uint64_t known = 0 if entry == NULL else value_of(entry) >> 2 * goal
    return YES if known & 1 << YES else NO if known & 1 << NO else UNDECIDED


cdef inline void remember(Context* context, Columns* node, int goal, Answer answer,
                          int64_t work) noexcept nogil:
    """Add an answer to the table. Who can win can draw; who cannot draw cannot win."""
    cdef uint64_t* entry = find(context.slots, node.hashed, NULL)
    cdef uint64_t known = (0 if entry == NULL else value_of(entry)) | 1 << 2 * goal + answer
    if (goal == WIN) == (answer == YES):
        known |= 1 << 2 * (3 - goal) + answer
    store(context.slots, node.hashed, NULL, known, work)


cdef Answer try_moves(Context* context, Columns* node, int goal) noexcept nogil:
    """Whether some move reaches the goal. Cheap answers for all moves come before any search."""
    cdef Columns children[MAX_COLS]
    cdef Answer replies[MAX_COLS]
    cdef int count = list_children(context, node, children), index, stage
    for stage in range(3):
        for index in range(count):
            if stage == 0:
                replies[index] = evident(&context.shape, &children[index], 3 - goal)
            elif replies[index] == UNDECIDED and stage == 1:
                replies[index] = recall(context, &children[index], 3 - goal)
            elif replies[index] == UNDECIDED:
                replies[index] = reaches(context, &children[index], 3 - goal)
                if replies[index] == UNDECIDED:
                    return UNDECIDED
            if replies[index] == NO:
                context.best = children[index].filled ^ node.filled
                return YES
    context.best = children[0].filled ^ node.filled if count else 0
    return NO


cdef Answer reaches(Context* context, Columns* node, int goal) noexcept nogil:
    """Search a position that is not full, and remember the answer."""
    cdef int64_t start = context.effort.spent
    cdef Answer answer = try_moves(context, node, goal) if spend(context.effort, 1) else UNDECIDED
    if answer != UNDECIDED:
        remember(context, node, goal, answer, context.effort.spent - start)
    return answer


cdef void prepare_ordering(Context* context) noexcept nogil:
    """Central columns and cells on many lines are tried first."""
    cdef Shape* shape = &context.shape
    cdef int index, direction, stride, step, last
    cdef uint64_t line
    for index in range(shape.cols):
        context.centre_first[index] = shape.cols // 2 + (
            -(index + 1) // 2 if index & 1 else index // 2)
    for direction in range(shape.directions):
        stride = shape.strides[direction]
        last = (shape.in_a_row - 1) * stride
        for index in range(64 - last):
            line = 0
            for step in range(shape.in_a_row):
                line |= (<uint64_t>1) << index + step * stride
            for step in range(0 if line & ~shape.cells else shape.in_a_row):
                context.lines_through[index + step * stride] += 1


cdef void read_root(Columns* root, Shape* shape, Packed* packed) noexcept nogil:
    """Fill a zeroed node."""
    cdef int row, col, mover = packed.turn
    for col in range(shape.cols):
        for row in range(packed.heights[col]):
            root.filled |= cell_bit(shape, row, col)
            root.mirrored_filled |= cell_bit(shape, row, shape.cols - 1 - col)
            if packed.words[mover][row] >> col & 1:
                root.own |= cell_bit(shape, row, col)
                root.mirrored_own |= cell_bit(shape, row, shape.cols - 1 - col)
    root.own_threats = threats(shape, root.own, root.filled)
    root.their_threats = threats(shape, root.own ^ root.filled, root.filled)
    root.hashed = hash_of(root)
    root.empties = bit_count(shape.cells & ~root.filled)


@cython.final
cdef class GravityProver(Prover):
    """One attacker's question. Both attackers may share a table, which has no key words."""

    cdef Context context
    cdef Columns root
    cdef ProofTable table
    cdef int goal

    def __cinit__(self, Control control, LinkedBoard board not None, bint mover_attacks,
                  ProofTable table not None):
        cdef Packed packed
        if table.slots.key_words:
            raise ValueError("the table does not suit this search")
        pack(&packed, board.ready())
        if not (packed.gravity and fits_word(&packed)):
            raise ValueError("this search needs a small board with gravity")
        self.table, self.goal = table, WIN if mover_attacks else DRAW
        self.context.slots, self.context.effort = &table.slots, &self.effort
        measure(&self.context.shape, &packed)
        prepare_ordering(&self.context)
        read_root(&self.root, &self.context.shape, &packed)

    cdef Outcome advance(self, int64_t steps) except *:
        """Start again from the root; the table holds what earlier calls have proved."""
        cdef Shape* shape = &self.context.shape
        cdef uint64_t moves = playable(shape, self.root.filled)
        cdef Answer answer = YES
        cdef int bit
        self.table.grow_if_crowded()
        self.effort.limit = self.effort.spent + steps
        self.context.best = moves & self.root.own_threats
        if not self.context.best:
            with nogil:
                answer = reaches(&self.context, &self.root, self.goal)
        if answer == UNDECIDED:
            return UNKNOWN
        if self.context.best or moves & self.root.their_threats:
            bit = lowest_bit(self.context.best or moves & self.root.their_threats)
            self.move = bit % (shape.rows + 1) * shape.cols + bit // (shape.rows + 1)
        return ATTACKER_WINS if (answer == YES) == (self.goal == WIN) else DEFENDER_HOLDS
