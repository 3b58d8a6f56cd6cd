# Alpha-beta for gravity boards that fit one word, such as Connect Four's.
#
# Each search asks whether the mover's score reaches a goal. The opponent's goal is then 1 - goal.
#
# A gravity board in one word per colour, with a spare bit on top of each column. For 3x4:
#
#     .  .  .  .        The spare bits are never set, so no line runs from one
#     2  6 10 14        column into the next.
#     1  5  9 13
#     0  4  8 12


cdef struct ColumnShape:
    uint64_t cells  # the whole board
    uint64_t bottom  # the lowest row
    uint64_t top_parity  # the top row, and every second row below it
    int rows
    int cols
    int in_a_row
    int directions  # in which a line fits
    int strides[4]  # bits between neighbours, in each of those directions
    uint64_t lines[4]  # the line from bit 0, in each of them


cdef inline bint fits_word(Packed* packed) noexcept nogil:
    """Whether the board and its spare bits fit one word."""
    return (packed.rows + 1) * packed.cols <= 64


cdef inline uint64_t cell_bit(ColumnShape* shape, int row, int col) noexcept nogil:
    """One cell."""
    return (<uint64_t>1) << (col * (shape.rows + 1) + row)


cdef inline uint64_t column_bits(ColumnShape* shape, int col) noexcept nogil:
    """The cells of one column."""
    return cell_bit(shape, shape.rows, col) - cell_bit(shape, 0, col)


cdef inline void measure(ColumnShape* shape, Packed* packed) noexcept nogil:
    """Fill a zeroed `shape` for a board that fits."""
    cdef int rows = packed.rows, cols = packed.cols, length = packed.in_a_row
    cdef int row, col, slope, direction, step
    shape.rows, shape.cols, shape.in_a_row = rows, cols, length
    for col in range(cols):
        shape.cells |= column_bits(shape, col)
        shape.bottom |= cell_bit(shape, 0, col)
    for row in range(rows - 1, -1, -2):
        shape.top_parity |= shape.bottom << row
    if length <= rows:
        shape.strides[0], shape.directions = 1, 1
    for slope in range(-1, 2):
        if length <= cols and (slope == 0 or length <= rows):
            shape.strides[shape.directions] = rows + 1 + slope
            shape.directions += 1
    for direction in range(shape.directions):
        for step in range(length):
            shape.lines[direction] |= (<uint64_t>1) << step * shape.strides[direction]


cdef inline uint64_t playable(ColumnShape* shape, uint64_t filled) noexcept nogil:
    """The lowest empty cell of each column."""
    return (filled + shape.bottom) & shape.cells


cdef inline uint64_t above(ColumnShape* shape, uint64_t marks) noexcept nogil:
    """The cells that are higher than the lowest mark of their column."""
    marks |= shape.bottom << shape.rows  # the spare bit stops the borrow
    return shape.cells & ~(marks ^ (marks - shape.bottom))


cdef inline uint64_t line_starts(ColumnShape* shape, uint64_t cells, int stride) noexcept nogil:
    """The first cells of the lines in one direction that lie within these cells."""
    for _ in range(shape.in_a_row - 1):
        cells &= cells >> stride
    return cells


cdef inline bint has_line(ColumnShape* shape, uint64_t stones) noexcept nogil:
    """Whether these cells contain a whole line."""
    cdef int direction
    for direction in range(shape.directions):
        if line_starts(shape, stones, shape.strides[direction]):
            return True
    return False


cdef inline uint64_t completing_four(uint64_t stones, int stride) noexcept nogil:
    """`completing` for lines of four, unrolled."""
    cdef uint64_t before = stones << stride & stones << 2 * stride
    cdef uint64_t after = stones >> stride & stones >> 2 * stride
    return (before & (stones << 3 * stride | stones >> stride)
            | after & (stones >> 3 * stride | stones << stride))


cdef inline uint64_t completing(uint64_t stones, int stride, int length) noexcept nogil:
    """The bits that would complete a line in one direction."""
    cdef uint64_t whole = ~(<uint64_t>0), one_gap = whole, gaps = 0, shifted
    cdef int step
    for step in range(length):  # both sets hold the first cells of lines
        shifted = stones >> step * stride
        one_gap = one_gap & shifted | whole
        whole &= shifted
    for step in range(length):
        gaps |= one_gap << step * stride
    return gaps & ~stones


cdef inline uint64_t threats(ColumnShape* shape, uint64_t stones, uint64_t filled) noexcept nogil:
    """The empty cells, playable or not, that would give `stones` a line."""
    cdef uint64_t gaps = 0
    cdef int direction
    for direction in range(shape.directions):
        if shape.in_a_row == 4:
            gaps |= completing_four(stones, shape.strides[direction])
        else:
            gaps |= completing(stones, shape.strides[direction], shape.in_a_row)
    return gaps & shape.cells & ~filled


# Gravity boards on which few lines cross, such as wide low ones. Their lines die early, so most
# stones soon stop to matter, and a defender does best by killing lines rather than by threats.


cdef inline bint is_sparse(int rows, int in_a_row) noexcept nogil:
    """Whether the rules below save more time than they take."""
    return rows < in_a_row or in_a_row > 4


cdef inline uint64_t on_lines(ColumnShape* shape, uint64_t cells) noexcept nogil:
    """The cells of all lines that lie within these cells."""
    cdef uint64_t found = 0, starts
    cdef int direction
    for direction in range(shape.directions):
        starts = line_starts(shape, cells, shape.strides[direction])
        for _ in range(shape.in_a_row):
            found |= starts
            starts <<= shape.strides[direction]
    return found


cdef inline uint64_t columns_with(ColumnShape* shape, uint64_t marks) noexcept nogil:
    """The whole columns that hold a mark: adding a full column carries into their spare bits."""
    cdef uint64_t spare = (marks + shape.cells) & ~shape.cells
    return spare - (spare >> shape.rows)


cdef inline int weight_through(ColumnShape* shape, uint64_t cell, uint64_t stones,
                               uint64_t empty) noexcept nogil:
    """How much the live lines of `stones` through one cell weigh; each stone doubles a line."""
    cdef uint64_t starts, through
    cdef int direction, stride, step, weight = 0
    for direction in range(shape.directions):
        stride, through = shape.strides[direction], 0
        for step in range(shape.in_a_row):
            through |= cell >> step * stride
        starts = through & line_starts(shape, stones | empty, stride)
        while starts:
            weight += 1 << min(bit_count(stones & shape.lines[direction] << lowest_bit(starts)), 8)
            starts &= starts - 1
    return weight


cdef inline bint is_paired(ColumnShape* shape, uint64_t stones, uint64_t filled) noexcept nogil:
    """Whether each live line of `stones` can get a pair of playable cells, none in two pairs.

    The opponent then answers one cell of a pair with the other, and no other move can spoil that.
    Each line takes its last two free cells, since those serve most of the lines after it.
    """
    cdef uint64_t free = playable(shape, filled), starts, line, pair, last
    cdef int direction, stride
    for direction in range(shape.directions):
        stride, pair = shape.strides[direction], 0
        starts = line_starts(shape, stones | shape.cells & ~filled, stride)
        while starts:
            line = shape.lines[direction] << lowest_bit(starts)
            starts &= starts - 1
            if pair and not pair & ~line:
                continue
            pair = line & free
            if not pair & (pair - 1):
                return False
            last = (<uint64_t>1) << highest_bit(pair)
            pair = last | (<uint64_t>1) << highest_bit(pair ^ last)
            free ^= pair
    return True


cdef inline bint twins_hold(ColumnShape* shape, uint64_t own, uint64_t filled,
                            uint64_t kept) noexcept nogil:
    """Whether the opponent stops every line of the mover, `own`, by only answering their moves.

    All lines must be level, and the empty cells even in number. Two neighbouring columns of the
    same height are twins, unless one is `kept`: a move in one is answered beside it in the other.
    In all other columns the opponent gets the upper cells, as in `follow_up_bound`.
    """
    cdef int stride = shape.rows + 1
    cdef uint64_t empty = shape.cells & ~filled, left = 0, first
    cdef uint64_t level = playable(shape, filled) & ~kept
    level &= level >> stride
    while level:
        first = level & (0 - level)
        left |= first
        level &= ~(first | first << stride)
    left = columns_with(shape, left) & empty
    cdef uint64_t upper = shape.top_parity & ~playable(shape, filled) & ~(left | left << stride)
    cdef uint64_t starts = line_starts(shape, own | empty & ~upper, stride)
    for _ in range(shape.in_a_row - 1):
        starts &= ~left
        left >>= stride
    return not starts


cdef inline bint twins_win(ColumnShape* shape, uint64_t own, uint64_t filled) noexcept nogil:
    """Whether `twins_hold`, with columns kept whose upper cells give the opponent a line."""
    cdef uint64_t upper = shape.top_parity & ~filled & ~playable(shape, filled), line
    cdef uint64_t starts = line_starts(shape, own ^ filled | upper, shape.rows + 1)
    while starts:
        line = shape.lines[0] << lowest_bit(starts)
        if twins_hold(shape, own, filled, columns_with(shape, line & upper)):
            return True
        starts &= starts - 1
    return False


# A position of the one-word gravity search: what identifies it, and what bounds its score.
#
# A score is for the mover: 0 for a draw, and for a win 1 + half the cells that stay empty, rounded
# down. A loss is minus the opponent's win.


cdef enum:
    SPARSE_KEY_WORDS = 2

cdef enum:  # scores
    DRAW = 0
    WIN = 1  # the slowest
    UNBOUNDED = 64  # beyond every score


cdef struct ColumnNode:
    uint64_t own  # the mover's stones
    uint64_t filled
    uint64_t mirrored_own
    uint64_t mirrored_filled
    uint64_t own_threats  # none is playable: see list_children
    uint64_t their_threats
    uint64_t hashed
    uint64_t key[SPARSE_KEY_WORDS]
    int empties
    int promise  # of the move that led here, for ordering


cdef inline int few_bits(uint64_t word) noexcept nogil:
    """The number of set bits, where there are few."""
    cdef int count = 0
    while word:
        word &= word - 1
        count += 1
    return count


cdef inline uint64_t hash_of(ColumnNode* node) noexcept nogil:
    """Equal only for equal or mirrored positions, so the table needs no key.

    In a column of height h, own + filled lies in [2**h - 1, 2**(h+1) - 2]. These ranges are
    disjoint and fit under the spare bit, so the sum gives back every height and every stone.
    """
    return scramble(min(node.own + node.filled, node.mirrored_own + node.mirrored_filled))


cdef inline void identify_sparse(ColumnShape* shape, ColumnNode* node, bint timed) noexcept nogil:
    """Give a node a hash and a key that leave out all that no longer matters.

    They hold the stones on live lines of their own colour, the heights of the live columns and
    the number of empty cells. Unless the length is asked for, only that number's parity counts,
    since a pass can be answered by another. As in `hash_of`, no two such states get the same.
    """
    cdef bint mirrors = node.mirrored_filled < node.filled
    cdef uint64_t own = node.mirrored_own if mirrors else node.own
    cdef uint64_t filled = node.mirrored_filled if mirrors else node.filled
    cdef uint64_t ours = on_lines(shape, shape.cells & ~filled | own)
    cdef uint64_t theirs = on_lines(shape, shape.cells & ~own)
    node.key[0] = theirs & filled
    node.key[1] = node.empties if timed else 64 + (node.empties & 1)
    filled |= shape.cells & ~columns_with(shape, (ours | theirs) & ~filled)
    node.hashed = scramble(((ours & own) + filled) ^ (scramble(node.key[0]) + node.key[1]))


cdef inline uint64_t live_columns(ColumnShape* shape, ColumnNode* node) noexcept nogil:
    """The columns with an empty cell on somebody's live line. A move in any other is a pass."""
    cdef uint64_t live = on_lines(shape, shape.cells & ~node.own) | on_lines(
        shape, shape.cells & ~node.filled | node.own)
    return columns_with(shape, live & ~node.filled)


cdef inline int follow_up_bound(ColumnShape* shape, ColumnNode* node) noexcept nogil:
    """The most that the mover can get if the opponent only ever answers their moves.

    Pair the empty cells of each column downwards from its top. If their number is even, an even
    number of playable cells is left over. The opponent answers the lower cell of a pair with the
    upper, and a left-over cell with another, and so gets every upper cell. A column ends early
    at an upper cell that completes the opponent's line. If the number is odd, one column is
    paired downwards from such a threat on the other rows instead, which makes it even again.
    The mover is credited with every other cell; with no line even then, they cannot win, and
    they lose if the upper cells give the opponent one. The cells that were cut off stay empty.
    """
    cdef uint64_t empty = shape.cells & ~node.filled
    cdef uint64_t upper = shape.top_parity, odd_threats
    if node.empties & 1:
        odd_threats = node.their_threats & ~upper & ~playable(shape, node.filled)
        if not odd_threats:
            return UNBOUNDED
        upper ^= column_bits(shape, lowest_bit(odd_threats) // (shape.rows + 1))
    upper &= empty & ~playable(shape, node.filled)
    cdef uint64_t cut_off = above(shape, node.their_threats & upper)
    if has_line(shape, node.own | empty & ~cut_off & ~upper):
        return UNBOUNDED
    if not has_line(shape, node.own ^ node.filled | upper):
        return DRAW
    return -WIN - few_bits(cut_off) // 2


cdef inline uint64_t safe_moves(ColumnShape* shape, ColumnNode* node) noexcept nogil:
    """The moves after which the opponent cannot win at once; all others lose."""
    cdef uint64_t moves = playable(shape, node.filled)
    cdef uint64_t forced = moves & node.their_threats
    if forced & (forced - 1):
        return 0
    return (forced if forced else moves) & ~(node.their_threats >> 1)


cdef enum:
    MAX_COLS = 32

cdef enum Answer:  # does the mover reach their goal?
    NO
    YES
    UNDECIDED


cdef struct GravitySearch:
    ColumnShape shape
    bint sparse
    bint timed  # the question is how soon the attacker wins, and not just whether
    ProofSlots* slots
    Effort* effort
    uint64_t best  # the move that decided the node that was left last
    int centre_first[MAX_COLS]
    int lines_through[64]


cdef inline void identify(GravitySearch* context, ColumnNode* node) noexcept nogil:
    """Give a node what the table finds it by."""
    if context.sparse:
        identify_sparse(&context.shape, node, context.timed)
    else:
        node.hashed = hash_of(node)


cdef inline void make_child(GravitySearch* context, ColumnNode* node, uint64_t move, int col,
                            ColumnNode* child) noexcept nogil:
    """The position after a move. Moves that make threats which can come true promise most."""
    cdef ColumnShape* shape = &context.shape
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


cdef inline int list_children(GravitySearch* context, ColumnNode* node,
                              ColumnNode* children) noexcept nogil:
    """The positions after each safe move, the most promising first; returns their number."""
    cdef uint64_t moves = safe_moves(&context.shape, node), move
    cdef int count = 0, index, col, slot
    cdef ColumnNode child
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


cdef Answer evident_if_sparse(ColumnShape* shape, ColumnNode* node, int goal) noexcept nogil:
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


cdef inline Answer evident(GravitySearch* context, ColumnNode* node, int goal) noexcept nogil:
    """The answer, if it needs neither a search nor the table."""
    cdef ColumnShape* shape = &context.shape
    if node.empties == 0:
        return YES if goal <= DRAW else NO
    if not safe_moves(shape, node):
        return YES if goal <= -(node.empties >> 1) else NO
    if goal <= min(DRAW, 1 - (node.empties >> 1)):  # the opponent's next move does not win
        return YES
    if goal > (node.empties - 1) >> 1 or follow_up_bound(shape, node) < goal:
        return NO
    return evident_if_sparse(shape, node, goal) if context.sparse else UNDECIDED


cdef inline Answer recall(GravitySearch* context, ColumnNode* node, int goal) noexcept nogil:
    """The answer, if the table has it. A value has a byte for each bound on the score."""
    cdef uint64_t* entry = find(context.slots, node.hashed, node.key)
    if entry == NULL:
        return UNDECIDED
    if goal <= <int>(value_of(entry) & 255) - UNBOUNDED:
        return YES
    return NO if goal > UNBOUNDED - <int>(value_of(entry) >> 8) else UNDECIDED


cdef inline void remember(GravitySearch* context, ColumnNode* node, int goal, Answer answer,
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


cdef Answer try_moves(GravitySearch* context, ColumnNode* node, int goal) noexcept nogil:
    """Whether some move reaches the goal. Cheap answers for all moves come before any search."""
    cdef ColumnNode children[MAX_COLS]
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


cdef Answer reaches(GravitySearch* context, ColumnNode* node, int goal) noexcept nogil:
    """Search a position that is not full, and remember the answer."""
    cdef int64_t start = context.effort.spent
    cdef Answer answer = try_moves(context, node, goal) if spend(context.effort, 1) else UNDECIDED
    if answer != UNDECIDED:
        remember(context, node, goal, answer, context.effort.spent - start)
    return answer


cdef void prepare_ordering(GravitySearch* context) noexcept nogil:
    """Central columns and cells on many lines are tried first."""
    cdef ColumnShape* shape = &context.shape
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


cdef void read_root(ColumnNode* root, ColumnShape* shape, Packed* packed) noexcept nogil:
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


@cython.final
@cython.internal
cdef class GravityProver(Prover):
    """One attacker's question."""

    cdef GravitySearch context
    cdef ColumnNode root
    cdef int goal

    def __cinit__(self, ProofTable table, LinkedBoard board not None, bint mover_attacks,
                  int spare):
        cdef Packed packed
        pack(&packed, board.ready())
        if not (packed.gravity and fits_word(&packed)):
            raise ValueError("this search needs a small board with gravity")
        self.context.sparse = table.slots.key_words != 0
        self.context.timed = spare >= 2
        self.goal = WIN + spare // 2 if mover_attacks else -(spare // 2)
        self.context.slots, self.context.effort = &table.slots, &self.effort
        measure(&self.context.shape, &packed)
        prepare_ordering(&self.context)
        read_root(&self.root, &self.context.shape, &packed)
        identify(&self.context, &self.root)

    cdef Outcome advance(self, int64_t steps) except *:
        """Start again from the root; the table holds what earlier calls have proved."""
        cdef ColumnShape* shape = &self.context.shape
        cdef uint64_t moves = playable(shape, self.root.filled)
        cdef Answer answer = YES
        cdef int bit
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
