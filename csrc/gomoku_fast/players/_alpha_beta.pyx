"""Alpha-beta search with reductions, over the threats of the field.

Why a score beyond PROVED is a proof, although the search skips moves:

- Windows stay within -DECIDED to DECIDED, so a win ends a node at once and a loss never does.
- Nothing is skipped while all moves so far lose, and a loss whose list of moves was not complete
  is marked with DOUBT.
- Every shortcut returns an opinion or a proved score, never a bound of the window.
"""
from libc.math cimport log
from libc.stdint cimport uint64_t

from gomoku_fast._engines.packed cimport NO_CELL
from gomoku_fast._runtime.native cimport prefetch
from gomoku_fast.players._field cimport (
    MAX_PLY, Field, has_any, has_threat, is_foul, is_playable, mover, put, stone_key, take_back,
)
from gomoku_fast.players._fours cimport win_by_fours
from gomoku_fast.players._moves cimport (
    CELL_BITS, CELL_MASK, EVERYWHERE, MoveList, is_threatened, list_blocks, list_moves, ranked,
    take_best,
)
from gomoku_fast.players._network cimport judge, rank_by_appeal
from gomoku_fast.players._patterns cimport FORCES
from gomoku_fast.players._scores cimport DECIDED, DOUBT, OPEN, PROVED, WIN, settle
from gomoku_fast.players._state cimport EXHAUSTIVE, PLY, SELECTIVE, count_node
from gomoku_fast.players._table cimport (
    AT_LEAST, AT_MOST, EXACTLY, Entry, bucket_of, probe, shifted, store,
)

# The figures were tuned by self-play. Depths are in eighths of a move, as ranks are in eighths
# of a log probability; a figure called STEP is added for each whole move of depth left.
cdef enum:
    RADIUS = 2  # of the cells around the stones that a selective search tries
    LONGEST_CHAIN = 16  # of fours, at the horizon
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

    KILLER_RANK = 7
    HISTORY_LIMIT = 1024
    HISTORY_A_RANK = 100


# One position under search.
cdef struct Node:
    int alpha
    int beta
    int depth
    int best  # the highest score so far
    int best_move  # at first, the table's
    int tried
    int opinion
    bint threatened


cdef inline uint64_t table_key(Search* search) noexcept nogil:
    """The position's key. An exhaustive search must not read the opinions of the others."""
    return ~search.field.totals.key if search.mode == EXHAUSTIVE else search.field.totals.key


cdef int block_at_horizon(Search* search, int alpha, int beta, int depth) noexcept nogil:
    """The score of the best block against a fork, where the depth has run out."""
    cdef Field* field = &search.field
    cdef int[3] blocks
    cdef int number, best = -(WIN - field.ply - 4)
    for number in range(list_blocks(field, blocks)):
        if is_foul(field, blocks[number]):
            continue
        put(field, blocks[number])
        best = max(best, -search_node(search, -beta, -max(alpha, best), depth - PLY))
        take_back(field)
        if best >= beta:
            break
    if best <= -DECIDED and has_any(field, mover(field), FORCES):  # a four might still help
        return min(judge(&search.sight, field), 0) - CORNERED
    return best


cdef int horizon(Search* search, int alpha, int beta, int depth) noexcept nogil:
    """The score where the depth has run out: a win by fours, or an opinion."""
    cdef Field* field = &search.field
    cdef int opinion = judge(&search.sight, field), score
    if field.packed.gravity:
        return opinion
    cdef bint must_block = depth > LAST_BLOCK and is_threatened(field)
    if opinion < beta or must_block:
        score = win_by_fours(search, NO_CELL, LONGEST_CHAIN)
        if score:
            return score
    return block_at_horizon(search, alpha, beta, depth) if must_block else opinion


cdef int recall(Search* search, Node* node) noexcept nogil:
    """The table's score if it settles the node, else OPEN with its move noted."""
    cdef Entry* entry = probe(&search.table, table_key(search))
    if entry == NULL:
        return OPEN
    cdef int score = shifted(entry.score, -search.field.ply)
    if 0 <= entry.move < search.field.cells and is_playable(&search.field, entry.move):
        node.best_move = entry.move
    if abs(score) >= DECIDED:
        return score if abs(score) >= PROVED or search.mode == SELECTIVE else OPEN
    if entry.depth >= node.depth and (entry.bound & AT_LEAST and score >= node.beta
                                      or entry.bound & AT_MOST and score <= node.alpha):
        return score
    if entry.bound & (AT_LEAST if score > node.opinion else AT_MOST):
        node.opinion = score
    return OPEN


cdef int shortcut(Search* search, Node* node) noexcept nogil:
    """A score that makes trying the moves needless, or OPEN."""
    cdef int score
    if search.field.packed.gravity:
        return OPEN
    if (search.mode != EXHAUSTIVE and node.beta == node.alpha + 1
            and -DECIDED < node.alpha and node.beta < DECIDED):
        if not node.threatened and (
                node.opinion >= node.beta + AHEAD_MARGIN + AHEAD_STEP * node.depth // PLY):
            return node.opinion
        if node.opinion <= node.alpha - BEHIND_MARGIN - BEHIND_STEP * node.depth // PLY:
            return horizon(search, node.alpha, node.beta, 0)
    if node.best_move == NO_CELL:
        score = win_by_fours(search, NO_CELL, LONGEST_CHAIN)
        if score:
            return score
    return OPEN


cdef int reduction_of(Search* search, int number, int depth) noexcept nogil:
    """By how much less a move is searched at first, if `number` others came before it."""
    if number == 0 or depth <= PLY or search.mode == EXHAUSTIVE:
        return 0
    cdef double rate = 2.0 if search.field.packed.gravity else 3.4
    return <int>(rate * log(number + 1) * log(<double>depth / PLY))


cdef int score_move(Search* search, int cell, int number, int alpha, int beta, int depth,
                    int reduction) noexcept nogil:
    """The score of a move. All but the first must beat alpha in a cheap search to get a full."""
    cdef Field* field = &search.field
    cdef uint64_t key = field.totals.key ^ (stone_key(field, mover(field), cell) | 1)
    cdef int score = 0
    cdef bint promising = True
    prefetch(bucket_of(&search.table, key))
    put(field, cell)
    if reduction > 0:
        score = -search_node(search, -alpha - 1, -alpha, depth - reduction)
        promising = alpha < score < DECIDED
    if promising and number > 0 and beta > alpha + 1:
        score = -search_node(search, -alpha - 1, -alpha, depth)
        promising = alpha < score < beta
    if promising:
        score = -search_node(search, -beta, -alpha, depth)
    take_back(field)
    return score


cdef bint try_move(Search* search, Node* node, int cell, int gap) noexcept nogil:
    """Search a move that ranks `gap` below the first, and say whether that ends the node."""
    cdef Field* field = &search.field
    cdef int depth = node.depth - PLY
    cdef int reduction = reduction_of(search, node.tried, node.depth) + gap // 4
    if search.mode == EXHAUSTIVE:
        depth, reduction = node.depth, 0
    elif node.threatened and has_threat(field, mover(field), cell, FORCES):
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


cdef void rank_moves(Search* search, MoveList* found) noexcept nogil:
    """Rank the moves by their appeal and by how they fared elsewhere."""
    cdef Field* field = &search.field
    cdef int number, cell, rank, killer = search.killers[field.ply]
    rank_by_appeal(&search.sight, field, found.moves, found.count)
    for number in range(found.count):
        cell = found.moves[number] & CELL_MASK
        rank = search.history[mover(field)][cell] // HISTORY_A_RANK
        found.moves[number] += ranked(0, rank + (KILLER_RANK if cell == killer else 0))


cdef inline void learn(Search* search, int cell, int amount) noexcept nogil:
    """Move the history of a cell towards one of its limits."""
    cdef int old = search.history[mover(&search.field)][cell]
    search.history[mover(&search.field)][cell] = old + amount - old * abs(amount) // HISTORY_LIMIT


cdef bint has_seen_enough(Search* search, Node* node, int gap) noexcept nogil:
    """Whether the next move, which ranks `gap` below the first, is too unlikely to be tried."""
    if (search.mode == EXHAUSTIVE or search.field.packed.gravity or node.threatened
            or node.best <= -DECIDED):
        return False
    return (node.tried >= MOST_MOVES + MOST_MOVES_STEP * node.depth // PLY
            or gap > WIDEST_GAP + WIDEST_GAP_STEP * node.depth // PLY)


cdef void try_listed(Search* search, Node* node, MoveList* found, int done) noexcept nogil:
    """Search the ranked moves other than `done`, the likeliest first, for as long as it pays."""
    cdef int number, move, cell, gap, top = 0, lesson = min(HISTORY_LIMIT // 4, 4 * node.depth)
    for number in range(found.count):
        move = take_best(found)
        top = top if number else move
        cell, gap = move & CELL_MASK, (top - move) >> CELL_BITS
        if has_seen_enough(search, node, gap):
            return
        if cell == done:
            continue
        if try_move(search, node, cell, 0 if search.field.packed.gravity else gap):
            search.killers[search.field.ply] = cell
            learn(search, cell, lesson)
            return
        learn(search, cell, -lesson // 4)


cdef void try_moves(Search* search, Node* node) noexcept nogil:
    """Search the table's move, and list the others only if that does not end the node."""
    cdef Field* field = &search.field
    cdef int first = node.best_move
    cdef MoveList found = MoveList(search.move_stack + field.ply * (field.cells + 1), 0, True)
    if first != NO_CELL and try_move(search, node, first, 0):
        return
    list_moves(field, &found, RADIUS if search.mode == SELECTIVE else EVERYWHERE)
    if found.count == 0:  # no defence, or no line left to play for
        node.best = -(WIN - field.ply - 4) if node.threatened else 0
    rank_moves(search, &found)
    try_listed(search, node, &found, first)
    if node.best <= -PROVED and not found.complete:
        node.best += DOUBT


cdef int search_choices(Search* search, int alpha, int beta, int depth) noexcept nogil:
    """The score of a position in which the mover has a choice, and depth is left."""
    cdef Field* field = &search.field
    cdef Node node = Node(alpha, beta, depth, -WIN, NO_CELL, 0, judge(&search.sight, field),
                          is_threatened(field))
    cdef int score = recall(search, &node)
    if score == OPEN:
        score = shortcut(search, &node)
    if score != OPEN:
        return score
    if node.best_move == NO_CELL and depth >= 4 * PLY and search.mode != EXHAUSTIVE:
        node.depth -= PLY  # a position that no earlier search reached is seldom important
    try_moves(search, &node)
    if not search.stopped:
        store(&search.table, table_key(search), shifted(node.best, field.ply), node.best_move,
              depth, AT_LEAST if node.best >= beta else EXACTLY if node.best > alpha else AT_MOST)
    return node.best


cdef int search_node(Search* search, int alpha, int beta, int depth) noexcept nogil:
    """The position's score for the mover; outside the window, a bound on it."""
    cdef Field* field = &search.field
    cdef int block, score
    if count_node(search):
        return 0
    score = settle(field, &block)
    if score != OPEN:
        return score
    if field.ply + 1 >= MAX_PLY:
        return judge(&search.sight, field)
    if block != NO_CELL:
        put(field, block)
        score = -search_node(search, -beta, -alpha, depth)
        take_back(field)
        return score
    if depth <= 0:
        return horizon(search, alpha, beta, depth)
    return search_choices(search, alpha, beta, depth)
