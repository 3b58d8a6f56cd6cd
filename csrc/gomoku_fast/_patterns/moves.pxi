# What the shapes alone decide, which moves are worth trying, and in what order.
cdef enum:
    MOST_FOURS = 24  # tried in one position
    MOST_FORKS = 8  # looking at fewer than all can only leave more defences to try


cdef int winning_cells(PatternBoard* board, int colour, int* found) noexcept nogil:
    """List up to two cells on which `colour` could complete a line now, and count them."""
    cdef int col, cell, count = 0
    if not has_any(board, colour, WINS):
        return 0
    if not board.packed.gravity:
        return find_threats(board, colour, WINS, found, 2)
    for col in range(board.packed.cols):
        if board.packed.heights[col] < board.packed.rows and count < 2:
            cell = board.packed.heights[col] * board.packed.cols + col
            found[count] = cell
            count += board.threats[colour][cell] & 1 << WINS
    return count


cdef inline bint closes_both(PatternBoard* board, int* cells) noexcept nogil:
    """Under caro: whether a block on one winning cell spoils the other. It is then put first."""
    cdef Grid* grid = board.linked
    cdef bint spoils = False
    for _ in range(2):
        if not spoils:
            cells[0], cells[1] = cells[1], cells[0]
            grid.cells[cells[0]].stone = mover(board)
            spoils = not makes_line(grid, &grid.cells[cells[1]], mover(board) ^ 1)
            grid.cells[cells[0]].stone = EMPTY
    return spoils


cdef int settle(PatternBoard* board, int* block) noexcept nogil:
    """The score if the shapes alone decide, else OPEN with any forced move in `block`."""
    cdef int own = mover(board), other = own ^ 1
    cdef int[2] cells
    block[0] = NO_CELL
    if winning_cells(board, own, cells):
        return WIN - board.ply - 1
    cdef int dangers = winning_cells(board, other, cells)
    if dangers > 1 and can_be_closed(board.tables.rule):
        dangers -= closes_both(board, cells)
    if dangers > 1 or dangers == 1 and is_foul(board, cells[0]):
        return -(WIN - board.ply - 2)
    if dangers == 1:
        block[0] = cells[0]
    elif not board.packed.gravity:
        if has_any(board, own, FORKS):
            return WIN - board.ply - 3
        # One stone stops only one of two crossing threes, and there is no four to gain time.
        if has_any(board, own, TWO_THREES) and not has_any(board, other, FORCES):
            return WIN - board.ply - 5
    return OPEN if board.empties else 0


cdef int try_four(PatternBoard* board, VcfSearch* vcf, int cell, int fours_left) noexcept nogil:
    """The score if this four and the block that it forces lead to a win, else 0."""
    cdef int own = mover(board), block, score
    if fours_left <= 0 or board.ply + 2 >= MAX_PLY or vcf.nodes_left <= 0:
        return 0
    vcf.nodes_left -= 1
    vcf.line[board.ply] = cell
    put(board, cell)
    score = -settle(board, &block)
    if block != NO_CELL:
        put(board, block)
        score = settle(board, &block)
        if vcf.is_for_proof and score == WIN - board.ply - 5:
            score = OPEN
        if score == OPEN and block == NO_CELL:
            score = find_vcf(board, vcf, cell, fours_left - 1)
        elif score == OPEN and has_threat(board, own, block, FORCES):
            score = try_four(board, vcf, block, fours_left - 1)
        take_back(board)
    take_back(board)
    return score if DECIDED <= score < OPEN else 0


cdef int find_vcf(PatternBoard* board, VcfSearch* vcf, int last, int fours_left) noexcept nogil:
    """The score of a VCF that follows on from the stone on `last`, or of any; 0 if it sees none.

    It is a quick look, which misses some. Only the threat prover makes a proof of what it finds.
    """
    cdef int[MOST_FOURS] cells
    cdef bint may_trap = vcf.is_for_proof and board.tables.rule == RENJU and mover(board) == WHITE
    cdef int number, score, threat = FORCES if may_trap else PRESSES  # any block may be forbidden
    for number in range(find_threats(board, mover(board), threat, cells, MOST_FOURS)):
        if builds_on(board, cells[number], last, FOUR):
            score = try_four(board, vcf, cells[number], fours_left)
            if score:
                return score
    return 0


cdef inline int fork_cells(PatternBoard* board, int colour, int fork, int* found) noexcept nogil:
    """List the cells on which one stone spoils a fork, and count them.

    Those are the fork's own cell and, if it would leave just two winning cells, either of them.
    """
    cdef int axis, place, count = 1, length = board.packed.in_a_row
    cdef uint64_t stones, pending
    cdef Ray line
    found[0] = fork
    for axis in range(4):
        if shape_of(board, colour, fork, axis) < FOUR:
            continue
        line = line_through(board, fork, axis)
        stones = (line.usable[colour] & ~line.usable[colour ^ 1]) | (<uint64_t>1) << line.place
        pending = empty_nearby(&line, length - 1) & ~stones
        while pending:
            place = lowest_bit(pending)
            pending &= pending - 1
            if run_starts(stones | (<uint64_t>1) << place, length):
                if count == 3:
                    return 1
                found[count] = fork + (place - line.place) * line.stride
                count += 1
    return count


cdef inline int keep_shared(int* cells, int count, int* others, int other_count) noexcept nogil:
    """Drop the cells that are not among the others, and count the rest."""
    cdef int number, other, kept = 0
    for number in range(count):
        for other in range(other_count):
            if cells[number] == others[other]:
                cells[kept] = cells[number]
                kept += 1
                break
    return kept


cdef int list_blocks(PatternBoard* board, int* found) noexcept nogil:
    """List the cells, three at most, that spoil all the opponent's forks. It must have one."""
    cdef int other = mover(board) ^ 1, number
    cdef int[MOST_FORKS] forks
    cdef int[3] spoilers
    cdef int count = 0
    for number in range(find_threats(board, other, FORKS, forks, MOST_FORKS)):
        if number == 0:
            count = fork_cells(board, other, forks[0], found)
        else:
            count = keep_shared(found, count, spoilers,
                                fork_cells(board, other, forks[number], spoilers))
    return count


cdef inline void list_defences(PatternBoard* board, MoveList* found) noexcept nogil:
    """The only answers to a fork that is about to be played: a block, or a four of our own."""
    cdef int own = mover(board), number
    cdef int[3] blocks
    found.count = find_threats(board, own, FORCES, found.moves, board.cells)
    for number in range(list_blocks(board, blocks)):
        if not has_threat(board, own, blocks[number], FORCES):
            found.moves[found.count] = blocks[number]
            found.count += 1


cdef inline uint64_t near_stones(PatternBoard* board, int row, int radius) noexcept nogil:
    """The bits of a row that are at most `radius` rows and columns from a stone."""
    cdef uint64_t near = 0
    cdef int other, _
    for other in range(max(0, row - radius), min(board.packed.rows, row + radius + 1)):
        near |= board.packed.words[0][other] | board.packed.words[1][other]
    for _ in range(radius):
        near |= near << 1 | near >> 1
    return near


cdef inline void list_nearby(PatternBoard* board, MoveList* found, int radius) noexcept nogil:
    """The empty cells near the stones, but for those on nobody's line.

    Without gravity an extra stone never hurts, so such a cell is no better than any other.
    """
    cdef int row, cell, count = 0
    cdef uint64_t empty, near
    for row in range(board.packed.rows):
        empty = board.inside[row] & ~(board.packed.words[0][row] | board.packed.words[1][row])
        near = empty & near_stones(board, row, radius)
        while near:
            cell = row * board.packed.cols + lowest_bit(near)
            near &= near - 1
            found.moves[count] = cell
            count += board.codes[cell] != 0
    found.count = count


cdef inline void list_drops(PatternBoard* board, MoveList* found) noexcept nogil:
    """Under gravity, every legal move."""
    cdef int col
    found.count = 0
    for col in range(board.packed.cols):
        if board.packed.heights[col] < board.packed.rows:
            found.moves[found.count] = board.packed.heights[col] * board.packed.cols + col
            found.count += 1


cdef inline void drop_fouls(PatternBoard* board, MoveList* found) noexcept nogil:
    """Take the forbidden moves off a list."""
    cdef int number, cell, kept = 0
    for number in range(found.count):
        cell = found.moves[kept] = found.moves[number]
        kept += not is_foul(board, cell)
    found.count = kept


cdef void list_moves(PatternBoard* board, MoveList* found, int radius) noexcept nogil:
    """The moves to try where nobody can complete a line at once."""
    if board.packed.gravity:
        list_drops(board, found)
    elif is_threatened(board):
        list_defences(board, found)
    else:
        list_nearby(board, found, radius)
    if board.linked != NULL:
        drop_fouls(board, found)


cdef int central_cell(PatternBoard* board) noexcept nogil:
    """The legal move nearest to the centre, on somebody's line if there is such a one."""
    cdef int cell, up, right, distance, nearest = NO_CELL, least = 0
    for cell in range(board.cells):
        up = 2 * board.row_of[cell] + 1 - board.packed.rows
        right = 2 * board.col_of[cell] + 1 - board.packed.cols
        distance = up * up + right * right + (0 if board.codes[cell] else 10000)
        distance += 20000 * is_foul(board, cell)
        if is_playable(board, cell) and (nearest == NO_CELL or distance < least):
            nearest, least = cell, distance
    return nearest


cdef void list_urgent(PatternBoard* board, MoveList* found) noexcept nogil:
    """A move that wins at once, or else those that stop the opponent from doing so."""
    found.count = min(1, winning_cells(board, mover(board), found.moves))
    if found.count == 0:
        settle(board, found.moves)
        found.count = (1 if found.moves[0] != NO_CELL
                       else winning_cells(board, mover(board) ^ 1, found.moves))
        drop_fouls(board, found)


cdef void list_sensible(PatternBoard* board, MoveList* found, int radius) noexcept nogil:
    """The moves to choose from: at least one."""
    cdef int own = mover(board), block
    list_urgent(board, found)
    if found.count:
        return
    if DECIDED <= settle(board, &block) < OPEN:
        found.count = find_threats(board, own, FORKS if has_any(board, own, FORKS) else TWO_THREES,
                                   found.moves, board.cells)
        return
    list_moves(board, found, radius)
    if found.count == 0 and is_threatened(board):  # lost, but the opponent may not see it
        found.count = find_threats(board, own ^ 1, FORKS, found.moves, board.cells)
        drop_fouls(board, found)
    if found.count == 0:
        found.moves[0], found.count = central_cell(board), 1


cdef bint lifts_opponent(PatternBoard* board, int cell) noexcept nogil:
    """Whether, under gravity, this move lets the opponent win on top of it."""
    cdef int above = cell + board.packed.cols
    return (board.packed.gravity and above < board.cells
            and board.threats[mover(board) ^ 1][above] & 1 << WINS)


cdef void sort_moves(PatternBoard* board, MoveList* found, uint64_t seed, int noise) noexcept nogil:
    """Put the moves in the order of their policy, to which up to `noise` is added at random."""
    cdef int[PACKED_CELLS] ranks
    cdef MoveList rest = MoveList(&ranks[0], found.count)
    cdef Rng rng = seeded_rng(seed, board.totals.key)
    cdef int number, cell, rank
    rank_by_policy(board, found.moves, found.count)
    for number in range(found.count):
        cell = found.moves[number] & CELL_MASK
        rank = (found.moves[number] >> CELL_BITS) - 1000 * lifts_opponent(board, cell)
        ranks[number] = ranked(cell, 16 * rank + <int>random_below(&rng, 16 * noise))
    for number in range(found.count):
        found.moves[number] = take_best(&rest) & CELL_MASK


cdef bint drop_is_safe(PatternBoard* board, int cell) noexcept nogil:
    """Whether, under gravity, no reply to this move wins or opens two winning cells."""
    cdef int[PACKED_SIDE] cells
    cdef MoveList replies = MoveList(&cells[0], 0)
    cdef int number, block
    put(board, cell)
    cdef int score = settle(board, &block)
    cdef bint safe = score == OPEN or score <= 0
    if score == OPEN:
        list_drops(board, &replies)
    for number in range(replies.count):
        put(board, replies.moves[number])
        safe = safe and settle(board, &block) >= 0
        take_back(board)
    take_back(board)
    return safe


cdef int policy_move(PatternBoard* board, uint64_t seed, int noise, bint wary) noexcept nogil:
    """A move by its shapes alone. Only a `wary` player looks out for forks."""
    cdef int[PACKED_CELLS + 1] cells
    cdef MoveList found = MoveList(&cells[0], 0)
    cdef int block, number
    list_urgent(board, &found)
    if found.count == 0 and not board.packed.gravity:
        if not wary:
            list_nearby(board, &found, 1)
        elif is_threatened(board) and settle(board, &block) == OPEN:
            found.count = list_blocks(board, found.moves)
        drop_fouls(board, &found)
    if found.count == 0:
        list_sensible(board, &found, 2)
    sort_moves(board, &found, seed, noise)
    for number in range(found.count if wary and board.packed.gravity and found.count > 1 else 0):
        if drop_is_safe(board, found.moves[number]):
            return found.moves[number]
    return found.moves[0]
