# Alpha-beta search with reductions, over the threats of the pattern board.
#
# Windows stay within -DECIDED to DECIDED, so a win ends a node at once and a loss never does, and
# no move near the stones is skipped while all so far lose. A decided score is thus seldom wrong.

# The figures were tuned by self-play. Depths are in eighths of a move, as ranks are in eighths
# of a log probability; a figure called STEP is added for each whole move of depth left.
cdef enum:
    RADIUS = 2  # of the cells around the stones that are tried
    LONGEST_VCF = 16  # in fours
    VCF_NODES = 2000
    BLOCK_COST = 4  # the depth that blocking a fork takes
    COUNTER_COST = 6  # the depth that answering it with a four takes
    LAST_BLOCK = -16  # past the horizon, forks are blocked down to this depth
    CORNERED = 100  # the penalty there if only a four can help

    AHEAD_MARGIN = 20  # an opinion this far above beta is believed
    AHEAD_STEP = 32
    BEHIND_MARGIN = 175  # one this far below alpha gets only the fours tried
    BEHIND_STEP = 100
    MOST_MOVES = 4  # that are tried in a quiet position
    MOST_MOVES_STEP = 3
    WIDEST_GAP = 22  # between the rank of the first move and that of the last one tried
    WIDEST_GAP_STEP = 5
    MAIN_LINE_RELIEF = 4  # less reduction there

    SHARED_DEPTH = 16  # from here on, threads keep out of each other's way
    MOST_DEFERRED = 8

    KILLER_RANK = 7
    HISTORY_LIMIT = 1024
    HISTORY_A_RANK = 100


# One position under search.
cdef struct SearchNode:
    int alpha
    int beta
    int depth
    int best  # the highest score so far
    int best_move  # at first, the table's
    int tried
    int opinion
    bint threatened


# A move that waits until the others have been tried.
cdef struct DeferredMove:
    int cell
    int gap
    int number


cdef inline uint64_t key_after(PatternBoard* board, int cell) noexcept nogil:
    """The key of the position after a move."""
    return board.totals.key ^ (stone_key(board, mover(board), cell) | 1)


cdef inline MoveList empty_list(SearchState* search) noexcept nogil:
    """The room for the moves of the present ply."""
    return MoveList(search.move_stack + search.board.ply * (search.board.cells + 1), 0)


cdef inline bint count_nodes(SearchState* search, int nodes) noexcept nogil:
    """Count some positions, and say whether the search has to stop."""
    search.nodes += nodes
    if search.nodes > search.node_limit or interrupted(&search.watch, nodes):
        search.stopped = True
    return search.stopped


cdef inline int vcf_score(SearchState* search) noexcept nogil:
    """The score of a win by fours, or 0."""
    cdef int allowed = min(<int64_t>VCF_NODES, search.node_limit - search.nodes)
    if not has_any(search.board, mover(search.board), PRESSES):
        return 0
    search.vcf.nodes_left = allowed
    cdef int score = find_vcf(search.board, &search.vcf, NO_CELL, LONGEST_VCF)
    count_nodes(search, allowed - search.vcf.nodes_left)
    return score


cdef int block_in_quiescence(SearchState* search, int alpha, int beta, int depth) noexcept nogil:
    """The score of the best block against a fork, where the depth has run out."""
    cdef PatternBoard* board = search.board
    cdef int[3] blocks
    cdef int number, best = -(WIN - board.ply - 4)
    for number in range(list_blocks(board, blocks)):
        if is_foul(board, blocks[number]):
            continue
        put(board, blocks[number])
        best = max(best, -search_node(search, -beta, -max(alpha, best), depth - PLY))
        take_back(board)
        if best >= beta:
            break
    if best <= -DECIDED and has_any(board, mover(board), FORCES):  # a four might still help
        return min(evaluate(board), 0) - CORNERED
    return best


cdef int quiescence(SearchState* search, int alpha, int beta, int depth) noexcept nogil:
    """The score where the depth has run out: a win by fours, or an opinion."""
    cdef PatternBoard* board = search.board
    cdef int opinion = evaluate(board), score
    if board.packed.gravity:
        return opinion
    cdef bint must_block = depth > LAST_BLOCK and is_threatened(board)
    if opinion < beta or must_block:
        score = vcf_score(search)
        if score:
            return score
    return block_in_quiescence(search, alpha, beta, depth) if must_block else opinion


cdef int recall(SearchState* search, SearchNode* node) noexcept nogil:
    """The table's score if it settles the node, else OPEN with its move noted."""
    cdef Entry entry = probe(&search.table, search.board.totals.key)
    if not entry.bound:
        return OPEN
    cdef int score = shifted(entry.score, -search.board.ply)
    if 0 <= entry.move < search.board.cells and is_playable(search.board, entry.move):
        node.best_move = entry.move
    if abs(score) >= DECIDED:
        return score
    if entry.depth >= node.depth and (entry.bound & AT_LEAST and score >= node.beta
                                      or entry.bound & AT_MOST and score <= node.alpha):
        return score
    if entry.bound & (AT_LEAST if score > node.opinion else AT_MOST):
        node.opinion = score
    return OPEN


cdef int shortcut(SearchState* search, SearchNode* node) noexcept nogil:
    """A score that makes trying the moves needless, or OPEN."""
    cdef int score
    if search.board.packed.gravity:
        return OPEN
    if node.beta == node.alpha + 1 and -DECIDED < node.alpha and node.beta < DECIDED:
        if not node.threatened and (
                node.opinion >= node.beta + AHEAD_MARGIN + AHEAD_STEP * node.depth // PLY):
            return node.opinion
        if node.opinion <= node.alpha - BEHIND_MARGIN - BEHIND_STEP * node.depth // PLY:
            return quiescence(search, node.alpha, node.beta, 0)
    if node.best_move == NO_CELL:
        score = vcf_score(search)
        if score:
            return score
    return OPEN


cdef int reduction_of(SearchState* search, int number, int depth) noexcept nogil:
    """By how much less a move is searched at first, if `number` others came before it."""
    if number == 0 or depth <= PLY:
        return 0
    cdef double rate = 2.0 if search.board.packed.gravity else 3.4
    return <int>(rate * log(number + 1) * log(<double>depth / PLY))


cdef int score_move(SearchState* search, int cell, int number, int alpha, int beta, int depth,
                    int reduction) noexcept nogil:
    """The score of a move. All but the first must beat alpha in a cheap search to get a full."""
    cdef PatternBoard* board = search.board
    cdef uint64_t key = key_after(board, cell)
    cdef int score = 0
    cdef bint promising = True
    prefetch(bucket_of(&search.table, key))
    if depth >= SHARED_DEPTH:
        atomic_write(claim_of(&search.table, key), key)
    put(board, cell)
    if reduction > 0:
        score = -search_node(search, -alpha - 1, -alpha, depth - reduction)
        promising = alpha < score < DECIDED
    if promising and number > 0 and beta > alpha + 1:
        score = -search_node(search, -alpha - 1, -alpha, depth)
        promising = alpha < score < beta
    if promising:
        score = -search_node(search, -beta, -alpha, depth)
    take_back(board)
    if depth >= SHARED_DEPTH:
        atomic_write(claim_of(&search.table, key), 0)
    return score


cdef bint try_move(SearchState* search, SearchNode* node, int cell, int gap) noexcept nogil:
    """Search a move that ranks `gap` below the first, and say whether that ends the node."""
    cdef PatternBoard* board = search.board
    cdef int depth = node.depth - PLY
    cdef int reduction = reduction_of(search, node.tried, node.depth) + gap // 4
    if node.threatened and has_threat(board, mover(board), cell, FORCES):
        depth = node.depth - COUNTER_COST
    elif node.threatened:
        depth, reduction = node.depth - BLOCK_COST, 0
    if node.beta > node.alpha + 1:
        reduction -= MAIN_LINE_RELIEF
    cdef int score = score_move(search, cell, node.tried, node.alpha, node.beta, depth,
                                min(reduction, depth))
    node.tried += 1
    if score > node.best:
        node.best = score
        if score > node.alpha:
            node.alpha, node.best_move = score, cell
    return search.stopped or score >= node.beta


cdef void rank_moves(SearchState* search, MoveList* found) noexcept nogil:
    """Rank the moves by their policy and by how they fared elsewhere."""
    cdef PatternBoard* board = search.board
    cdef int number, cell, rank, killer = search.killers[board.ply]
    rank_by_policy(board, found.moves, found.count)
    for number in range(found.count):
        cell = found.moves[number] & CELL_MASK
        rank = search.history[mover(board)][cell] // HISTORY_A_RANK
        found.moves[number] += ranked(0, rank + (KILLER_RANK if cell == killer else 0))


cdef inline void learn(SearchState* search, int cell, int amount) noexcept nogil:
    """Move the history of a cell towards one of its limits."""
    cdef int old = search.history[mover(search.board)][cell]
    search.history[mover(search.board)][cell] = old + amount - old * abs(amount) // HISTORY_LIMIT


cdef bint has_seen_enough(SearchState* search, SearchNode* node, int gap) noexcept nogil:
    """Whether the next move, which ranks `gap` below the first, is too unlikely to be tried."""
    if search.board.packed.gravity or node.threatened or node.best <= -DECIDED:
        return False
    return (node.tried >= MOST_MOVES + MOST_MOVES_STEP * node.depth // PLY
            or gap > WIDEST_GAP + WIDEST_GAP_STEP * node.depth // PLY)


cdef bint is_claimed(SearchState* search, int cell) noexcept nogil:
    """Whether another thread is searching a move."""
    cdef uint64_t key = key_after(search.board, cell)
    return <uint64_t>atomic_read(claim_of(&search.table, key)) == key


cdef bint try_and_learn(SearchState* search, SearchNode* node, int cell, int gap) noexcept nogil:
    """As `try_move`, and note for other positions how the move fared."""
    cdef int lesson = min(HISTORY_LIMIT // 4, 4 * node.depth)
    cdef bint is_enough = try_move(search, node, cell, 0 if search.board.packed.gravity else gap)
    if is_enough:
        search.killers[search.board.ply] = cell
    learn(search, cell, lesson if is_enough else -lesson // 4)
    return is_enough


cdef void try_listed(SearchState* search, SearchNode* node, MoveList* found,
                     int done) noexcept nogil:
    """Search the ranked moves other than `done`, the likeliest first, for as long as it pays.

    A move that another thread has claimed comes last, when the table may know it. That is ABDADA.
    """
    cdef DeferredMove[MOST_DEFERRED] deferred
    cdef int number, move, cell, gap, top = 0, waiting = 0
    cdef int room = MOST_DEFERRED if node.depth >= SHARED_DEPTH + PLY else 0
    for number in range(found.count):
        move = take_best(found)
        top = top if number else move
        cell, gap = move & CELL_MASK, (top - move) >> CELL_BITS
        if has_seen_enough(search, node, gap):
            break
        if cell == done:
            continue
        if node.tried and waiting < room and is_claimed(search, cell):
            deferred[waiting] = DeferredMove(cell, gap, node.tried)
            waiting, node.tried = waiting + 1, node.tried + 1
        elif try_and_learn(search, node, cell, gap):
            return
    for number in range(waiting):
        node.tried = deferred[number].number
        if try_and_learn(search, node, deferred[number].cell, deferred[number].gap):
            return


cdef void try_moves(SearchState* search, SearchNode* node) noexcept nogil:
    """Search the table's move, and list the others only if that does not end the node."""
    cdef PatternBoard* board = search.board
    cdef int first = node.best_move
    cdef MoveList found = empty_list(search)
    if first != NO_CELL and try_move(search, node, first, 0):
        return
    list_moves(board, &found, RADIUS)
    if found.count == 0:  # no defence, or no line left to play for
        node.best = -(WIN - board.ply - 4) if node.threatened else 0
    rank_moves(search, &found)
    try_listed(search, node, &found, first)


cdef int search_choices(SearchState* search, int alpha, int beta, int depth) noexcept nogil:
    """The score of a position in which the mover has a choice, and depth is left."""
    cdef PatternBoard* board = search.board
    cdef SearchNode node = SearchNode(alpha, beta, depth, -WIN, NO_CELL, 0, evaluate(board),
                                      is_threatened(board))
    cdef int score = recall(search, &node)
    if score == OPEN:
        score = shortcut(search, &node)
    if score != OPEN:
        return score
    if node.best_move == NO_CELL and depth >= 4 * PLY:
        node.depth -= PLY  # a position that no earlier search reached is seldom important
    try_moves(search, &node)
    if not search.stopped:
        store(&search.table, board.totals.key, shifted(node.best, board.ply), node.best_move,
              depth, AT_LEAST if node.best >= beta else EXACTLY if node.best > alpha else AT_MOST)
    return node.best


cdef int search_node(SearchState* search, int alpha, int beta, int depth) noexcept nogil:
    """The position's score for the mover; outside the window, a bound on it."""
    cdef PatternBoard* board = search.board
    cdef int block, score
    if count_nodes(search, 1):
        return 0
    score = settle(board, &block)
    if score != OPEN:
        return score
    if board.ply + 1 >= MAX_PLY:
        return evaluate(board)
    if block != NO_CELL:
        put(board, block)
        score = -search_node(search, -beta, -alpha, depth)
        take_back(board)
        return score
    if depth <= 0:
        return quiescence(search, alpha, beta, depth)
    return search_choices(search, alpha, beta, depth)
