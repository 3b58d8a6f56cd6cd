"""Alpha-beta for gravity boards that fit one word, such as Connect Four's.

Each search asks whether the mover's score reaches a goal. The opponent's goal is then 1 - goal.
"""
cimport cython
from libc.stdint cimport int64_t, uint64_t

from gomoku_fast._engines.packed cimport Packed, pack
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._runtime.control cimport Control
from gomoku_fast._runtime.native cimport bit_count, lowest_bit, prefetch
from gomoku_fast._solving.column_nodes cimport (
    DRAW, SPARSE_KEY_WORDS, UNBOUNDED, WIN, Columns, few_bits, follow_up_bound, hash_of,
    identify_sparse, live_columns, safe_moves,
)
from gomoku_fast._solving.columns cimport (
    Shape, cell_bit, column_bits, fits_word, measure, playable, threats,
)
from gomoku_fast._solving.effort cimport (
    ATTACKER_WINS, DEFENDER_HOLDS, UNKNOWN, Effort, Outcome, spend,
)
from gomoku_fast._solving.search cimport Prover
from gomoku_fast._solving.sparse cimport is_paired, is_sparse, twins_hold, twins_win, weight_through
from gomoku_fast._solving.table cimport ProofTable, Slots, bucket_of, find, store, value_of

cdef enum:
    MAX_COLS = 32

cdef enum Answer:  # does the mover reach their goal?
    NO
    YES
    UNDECIDED


cdef struct Context:
    Shape shape
    bint sparse
    bint timed  # the question is how soon the attacker wins, and not just whether
    Slots* slots
    Effort* effort
    uint64_t best  # the move that decided the node that was left last
    int centre_first[MAX_COLS]
    int lines_through[64]


cdef inline void identify(Context* context, Columns* node) noexcept nogil:
    """Give a node what the table finds it by."""
    if context.sparse:
        identify_sparse(&context.shape, node, context.timed)
    else:
        node.hashed = hash_of(node)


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
    child.empties = node.empties - 1
    identify(context, child)
    prefetch(bucket_of(context.slots, child.hashed))
    child.own_threats = node.their_threats & ~move
    child.their_threats = threats(shape, node.own | move, child.filled)
    useful = child.their_threats & ~(child.own_threats << 1)
    child.promise = 64 * few_bits(useful) + context.lines_through[lowest_bit(move)]
    if context.sparse:
        child.promise = weight_through(shape, move, child.own, shape.cells & ~node.filled)
    if move << 1 & node.own_threats:  # it lets the opponent block a threat that was waiting
        child.promise = -1


cdef inline int list_children(Context* context, Columns* node, Columns* children) noexcept nogil:
    """The positions after each safe move, the most promising first; returns their number."""
    cdef uint64_t moves = safe_moves(&context.shape, node), move
    cdef int count = 0, index, col, slot
    cdef Columns child
    cdef uint64_t passes = moves & ~live_columns(&context.shape, node) if context.sparse else 0
    moves ^= passes & (passes - 1)  # one pass is as good as another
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


cdef Answer evident_if_sparse(Shape* shape, Columns* node, int goal) noexcept nogil:
    """The answer, if one of the pairings of a sparse board gives it."""
    cdef bint has_twins = shape.rows < shape.in_a_row <= shape.cols and not node.empties & 1
    if goal >= WIN:
        if is_paired(shape, node.own, node.filled):
            return NO
        return NO if has_twins and twins_hold(shape, node.own, node.filled, 0) else UNDECIDED
    if is_paired(shape, node.own ^ node.filled, node.filled):
        return YES
    if has_twins and goal == DRAW and twins_win(shape, node.own, node.filled):
        return NO
    return UNDECIDED


cdef inline Answer evident(Context* context, Columns* node, int goal) noexcept nogil:
    """The answer, if it needs neither a search nor the table."""
    cdef Shape* shape = &context.shape
    if node.empties == 0:
        return YES if goal <= DRAW else NO
    if not safe_moves(shape, node):
        return YES if goal <= -(node.empties >> 1) else NO
    if goal <= min(DRAW, 1 - (node.empties >> 1)):  # the opponent's next move does not win
        return YES
    if goal > (node.empties - 1) >> 1 or follow_up_bound(shape, node) < goal:
        return NO
    return evident_if_sparse(shape, node, goal) if context.sparse else UNDECIDED


cdef inline Answer recall(Context* context, Columns* node, int goal) noexcept nogil:
    """The answer, if the table has it. A value has a byte for each bound on the score."""
    cdef uint64_t* entry = find(context.slots, node.hashed, node.key)
    if entry == NULL:
        return UNDECIDED
    if goal <= <int>(value_of(entry) & 255) - UNBOUNDED:
        return YES
    return NO if goal > UNBOUNDED - <int>(value_of(entry) >> 8) else UNDECIDED


cdef inline void remember(Context* context, Columns* node, int goal, Answer answer,
                          int64_t work) noexcept nogil:
    """Tighten a bound in the table. Each is kept as its distance from no bound at all."""
    cdef uint64_t* entry = find(context.slots, node.hashed, node.key)
    cdef uint64_t known = 0 if entry == NULL else value_of(entry)
    cdef int lower = known & 255, upper = known >> 8
    if answer == YES:
        lower = max(lower, UNBOUNDED + goal)
    else:
        upper = max(upper, UNBOUNDED + 1 - goal)
    store(context.slots, node.hashed, node.key, upper << 8 | lower, work)


cdef Answer try_moves(Context* context, Columns* node, int goal) noexcept nogil:
    """Whether some move reaches the goal. Cheap answers for all moves come before any search."""
    cdef Columns children[MAX_COLS]
    cdef Answer replies[MAX_COLS]
    cdef int count = list_children(context, node, children), index, stage
    for stage in range(3):
        for index in range(count):
            if stage == 0:
                replies[index] = evident(context, &children[index], 1 - goal)
            elif replies[index] == UNDECIDED and stage == 1:
                replies[index] = recall(context, &children[index], 1 - goal)
            elif replies[index] == UNDECIDED:
                replies[index] = reaches(context, &children[index], 1 - goal)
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
            line = shape.lines[direction] << index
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
    root.empties = bit_count(shape.cells & ~root.filled)


def gravity_table(Control control not None, LinkedBoard board not None):
    """A table for all positions of this board, or None if this search cannot take them."""
    cdef Packed packed
    pack(&packed, board.ready())
    if not (packed.gravity and fits_word(&packed)):
        return None
    return ProofTable(control, SPARSE_KEY_WORDS * is_sparse(packed.rows, packed.in_a_row), 0)


@cython.final
cdef class GravityProver(Prover):
    """One attacker's question. All questions under the same rules may share a `gravity_table`."""

    cdef Context context
    cdef Columns root
    cdef ProofTable table
    cdef int goal

    def __cinit__(self, Control control, LinkedBoard board not None, bint mover_attacks, int spare,
                  ProofTable table not None):
        cdef Packed packed
        pack(&packed, board.ready())
        if not (packed.gravity and fits_word(&packed)):
            raise ValueError("this search needs a small board with gravity")
        self.context.sparse = is_sparse(packed.rows, packed.in_a_row)
        if table.slots.key_words != SPARSE_KEY_WORDS * self.context.sparse:
            raise ValueError("the table does not suit this search")
        self.context.timed = spare >= 2
        self.table, self.goal = table, WIN + spare // 2 if mover_attacks else -(spare // 2)
        self.context.slots, self.context.effort = &table.slots, &self.effort
        measure(&self.context.shape, &packed)
        prepare_ordering(&self.context)
        read_root(&self.root, &self.context.shape, &packed)
        identify(&self.context, &self.root)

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
        return ATTACKER_WINS if (answer == YES) == (self.goal >= WIN) else DEFENDER_HOLDS
