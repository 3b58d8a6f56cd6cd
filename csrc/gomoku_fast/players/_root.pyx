"""The choice of a move: iterative deepening, and then a proof where one is in reach."""
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t

from gomoku_fast._engines.packed cimport NO_CELL, PACKED_SIDE
from gomoku_fast._runtime.native cimport clock_seconds
from gomoku_fast._runtime.rng cimport Rng, random_below, seeded_rng
from gomoku_fast.players._alpha_beta cimport reduction_of, score_move
from gomoku_fast.players._field cimport (
    Field, find_threats, has_any, has_threat, is_foul, is_playable, mover, put, take_back,
)
from gomoku_fast.players._moves cimport (
    CELL_BITS, CELL_MASK, EVERYWHERE, MoveList, drop_fouls, is_threatened, list_blocks, list_drops,
    list_moves, list_nearby, ranked, take_best,
)
from gomoku_fast.players._network cimport judge, rank_by_appeal
from gomoku_fast.players._patterns cimport FORKS, TWO_THREES, WINS
from gomoku_fast.players._scores cimport (
    DECIDED, DOUBT, OPEN, PROVED, WIN, settle, winning_cells,
)
from gomoku_fast.players._state cimport EXHAUSTIVE, PLY, SELECTIVE, THOROUGH
from gomoku_fast.players._table cimport Entry, probe

cdef enum:
    RADIUS = 3  # of the cells around the stones that are tried as the move itself
    DEEPEST = 60
    ENDGAME = 32  # with this few cells that matter, a search to the end is worth a try
    TRIVIAL = 9  # with this few it takes no time to speak of, and no limit cuts it short
    FIRST_WINDOW = 40  # around the last score


cdef int central_cell(Field* field) noexcept nogil:
    """The legal move nearest to the centre, on somebody's line if there is such a one."""
    cdef int cell, up, right, distance, nearest = NO_CELL, least = 0
    for cell in range(field.cells):
        up = 2 * field.row_of[cell] + 1 - field.packed.rows
        right = 2 * field.col_of[cell] + 1 - field.packed.cols
        distance = up * up + right * right + (0 if field.codes[cell] else 10000)
        distance += 20000 * is_foul(field, cell)
        if is_playable(field, cell) and (nearest == NO_CELL or distance < least):
            nearest, least = cell, distance
    return nearest


cdef void list_urgent(Field* field, MoveList* found) noexcept nogil:
    """A move that wins at once, or else those that stop the opponent from doing so."""
    found.complete = True
    found.count = min(1, winning_cells(field, mover(field), found.moves))
    if found.count == 0:
        settle(field, found.moves)
        found.count = (1 if found.moves[0] != NO_CELL
                       else winning_cells(field, mover(field) ^ 1, found.moves))
        drop_fouls(field, found)


cdef void list_sensible(Field* field, MoveList* found, int radius) noexcept nogil:
    """The moves to choose from: at least one."""
    cdef int own = mover(field), block
    list_urgent(field, found)
    if found.count:
        return
    if PROVED <= settle(field, &block) < OPEN:
        found.count = find_threats(field, own, FORKS if has_any(field, own, FORKS) else TWO_THREES,
                                   found.moves, field.cells)
        return
    list_moves(field, found, radius)
    if found.count == 0 and is_threatened(field):  # lost, but the opponent may not see it
        found.count = find_threats(field, own ^ 1, FORKS, found.moves, field.cells)
        drop_fouls(field, found)
    if found.count == 0:
        found.moves[0], found.count = central_cell(field), 1


cdef bint lifts_opponent(Field* field, int cell) noexcept nogil:
    """Whether, under gravity, this move lets the opponent win on top of it."""
    cdef int above = cell + field.packed.cols
    return (field.packed.gravity and above < field.cells
            and field.threats[mover(field) ^ 1][above] & 1 << WINS)


cdef void sort_moves(Search* search, MoveList* found, Rng* rng, int blur) noexcept nogil:
    """Put the moves in the order of their appeal, to which up to `blur` is added at random."""
    cdef Field* field = &search.field
    cdef int number, cell, rank
    cdef MoveList rest = MoveList(search.move_stack + field.cells + 1, found.count, True)
    rank_by_appeal(&search.sight, field, found.moves, found.count)
    for number in range(found.count):
        cell = found.moves[number] & CELL_MASK
        rank = (found.moves[number] >> CELL_BITS) - 1000 * lifts_opponent(field, cell)
        rest.moves[number] = ranked(cell, 16 * rank + <int>random_below(rng, 16 * blur))
    for number in range(found.count):
        found.moves[number] = take_best(&rest) & CELL_MASK


cdef bint drop_is_safe(Field* field, int cell) noexcept nogil:
    """Whether, under gravity, no reply to this move wins or opens two winning cells."""
    cdef int[PACKED_SIDE] cells
    cdef MoveList replies = MoveList(&cells[0], 0, True)
    cdef int number, block
    put(field, cell)
    cdef int score = settle(field, &block)
    cdef bint safe = score == OPEN or score <= 0
    if score == OPEN:
        list_drops(field, &replies)
    for number in range(replies.count):
        put(field, replies.moves[number])
        safe = safe and settle(field, &block) >= 0
        take_back(field)
    take_back(field)
    return safe


cdef int glance(Search* search, uint64_t seed, int blur, bint wary) noexcept nogil:
    """A move by its shapes alone. Only a `wary` player looks out for forks."""
    cdef Field* field = &search.field
    cdef MoveList found = MoveList(search.move_stack, 0, True)
    cdef Rng rng = seeded_rng(seed, field.totals.key)
    cdef int block, number
    list_urgent(field, &found)
    if found.count == 0 and not field.packed.gravity:
        if not wary:
            list_nearby(field, &found, 1)
        elif is_threatened(field) and settle(field, &block) == OPEN:
            found.count = list_blocks(field, found.moves)
        drop_fouls(field, &found)
    if found.count == 0:
        list_sensible(field, &found, 2)
    sort_moves(search, &found, &rng, blur)
    for number in range(found.count if wary and field.packed.gravity and found.count > 1 else 0):
        if drop_is_safe(field, found.moves[number]):
            return found.moves[number]
    return found.moves[0]


cdef void promote(MoveList* found, int number) noexcept nogil:
    """Bring a move to the front, and keep the order of the others."""
    cdef int cell = found.moves[number]
    while number > 0:
        found.moves[number] = found.moves[number - 1]
        number -= 1
    found.moves[0] = cell


cdef int search_moves(Search* search, MoveList* found, int alpha, int beta,
                      int depth) noexcept nogil:
    """The best score among the moves. One that beats alpha comes first, even if time runs out."""
    cdef int number, score, reduction, best = -WIN, slowest_loss = 0
    for number in range(found.count):
        reduction = min(reduction_of(search, number, depth) * 3 // 4, depth - 2 * PLY)
        score = score_move(search, found.moves[number], number, alpha, beta, depth - PLY, reduction)
        if search.stopped:
            promote(found, number if best <= -DECIDED else 0)  # anything but a known loss
            return best
        if score > alpha or score > -DECIDED >= best:
            promote(found, number)
        if score > best:
            best, slowest_loss, alpha = score, number, max(alpha, score)
        if score >= beta:
            break
    if best <= -DECIDED:
        promote(found, slowest_loss)
    return best + DOUBT if best <= -PROVED and not found.complete else best


cdef int search_around(Search* search, MoveList* found, int guess, int depth) noexcept nogil:
    """The score at one depth: first in a narrow window around the guess, then in wider ones."""
    cdef int margin = FIRST_WINDOW if depth > 3 * PLY else 2 * DECIDED
    cdef int alpha = max(-DECIDED, guess - margin), beta = min(<int>DECIDED, guess + margin)
    cdef int score
    while True:
        score = search_moves(search, found, alpha, beta, depth)
        if search.stopped or alpha < score < beta or abs(score) >= DECIDED:
            return score
        margin *= 3
        if score <= alpha:
            alpha = max(-DECIDED, score - margin)
        else:
            beta = min(<int>DECIDED, score + margin)


cdef void deepen(Search* search, MoveList* found, Verdict* verdict) noexcept nogil:
    """Search ever deeper, until the game is decided or the budget is spent."""
    cdef int depth, score
    search.mode = SELECTIVE
    for depth in range(1, min(<int>DEEPEST, search.field.empties + 2) + 1):
        score = search_around(search, found, verdict.score, depth * PLY)
        verdict.move = found.moves[0]
        if search.stopped:
            return
        verdict.score, verdict.depth = score, depth
        if abs(score) >= DECIDED:
            return


cdef void remove_doubt(Search* search, MoveList* found, Verdict* verdict,
                       const uint8_t* skipped) noexcept nogil:
    """Try to prove a likely win or loss, by also trying the defences far from the stones."""
    cdef int depth, score, alpha = DECIDED - 1 if verdict.score > 0 else -DECIDED
    search.mode = THOROUGH
    if verdict.score < 0:
        list_sensible(&search.field, found, EVERYWHERE)
        drop_skipped(found, skipped)
    for depth in range(verdict.depth, DEEPEST + 1):
        score = search_moves(search, found, alpha, alpha + 1, depth * PLY)
        if search.stopped:
            return
        if abs(score) >= PROVED and (score > 0) == (verdict.score > 0):
            verdict.score = score
            verdict.move = found.moves[0] if score > 0 else verdict.move
            return


cdef void solve_endgame(Search* search, MoveList* found, Verdict* verdict) noexcept nogil:
    """Search to the end of the game. Among equal moves, the one chosen so far stays."""
    search.mode, search.stopped = EXHAUSTIVE, False
    cdef int score = search_moves(search, found, -1, 1, 2 * PLY)
    if score >= 0 or search.stopped:
        verdict.move = found.moves[0]
    if not search.stopped:
        verdict.score, verdict.drawn = score, score == 0


cdef int cells_that_matter(Field* field) noexcept nogil:
    """How many more moves can make a difference."""
    cdef int cell, count = 0
    for cell in range(field.cells):
        count += field.codes[cell] != 0
    return field.empties if field.packed.gravity and count else count


cdef void think_in_endgame(Search* search, MoveList* found, Verdict* verdict,
                           int cells) noexcept nogil:
    """Spend up to two thirds of the budget on an opinion, and the rest on a search to the end."""
    cdef int64_t node_limit = search.node_limit
    cdef double now = clock_seconds(), deadline = search.watch.pause_at
    search.node_limit = node_limit // 3 * 2
    search.watch.pause_at = now + (deadline - now) * 2 / 3
    deepen(search, found, verdict)
    search.node_limit = INT64_MAX if cells <= TRIVIAL else node_limit
    search.watch.pause_at = INFINITY if cells <= TRIVIAL else deadline
    if abs(verdict.score) < PROVED:
        solve_endgame(search, found, verdict)


cdef void drop_skipped(MoveList* found, const uint8_t* skipped) noexcept nogil:
    """Take the marked cells off a list."""
    cdef int number, cell, kept = 0
    for number in range(found.count):
        cell = found.moves[kept] = found.moves[number]
        kept += not skipped[cell]
    found.count = kept


cdef Verdict think(Search* search, bint prove, const uint8_t* skipped) noexcept nogil:
    """The best move that is not marked as skipped, and the score after it. Without `prove`, no
    time is spent once the move is certain."""
    cdef Field* field = &search.field
    cdef MoveList found = MoveList(search.move_stack, 0, True)
    cdef Rng rng = seeded_rng(0, field.totals.key)
    cdef int block, score = settle(field, &block), cells = cells_that_matter(field)
    list_sensible(field, &found, EVERYWHERE if cells <= ENDGAME else RADIUS)
    drop_skipped(&found, skipped)
    if found.count == 0:
        return Verdict(NO_CELL, 0, 0, False)
    sort_moves(search, &found, &rng, 1)
    cdef Verdict verdict = Verdict(found.moves[0], judge(&search.sight, field), 0, cells == 0)
    if score != OPEN:
        verdict.score = score
    elif cells == 0 or found.count == 1 and not (prove and found.complete):
        pass
    elif cells <= ENDGAME:
        think_in_endgame(search, &found, &verdict, cells)
    else:
        deepen(search, &found, &verdict)
        if prove and DECIDED <= abs(verdict.score) < PROVED:
            remove_doubt(search, &found, &verdict, skipped)
    return verdict


cdef int expected_move(Search* search) noexcept nogil:
    """A move that the shapes dictate or that the table remembers, or else NO_CELL."""
    cdef Field* field = &search.field
    cdef MoveList found = MoveList(search.move_stack, 0, True)
    cdef int block
    cdef Entry* entry = probe(&search.table, field.totals.key)
    if settle(field, &block) != OPEN or block != NO_CELL:
        list_sensible(field, &found, 1)
        return found.moves[0]
    if entry == NULL:  # an exhaustive search inverts its keys
        entry = probe(&search.table, ~field.totals.key)
    if entry != NULL and 0 <= entry.move < field.cells and is_playable(field, entry.move):
        return entry.move
    return NO_CELL


cdef int expected_line(Search* search, int* line, int most) noexcept nogil:
    """Continue the move in line[0] as the last search expects, and count the moves."""
    cdef Field* field = &search.field
    cdef int count = 1
    cdef bint ends
    while True:
        ends = has_threat(field, mover(field), line[count - 1], WINS) or is_foul(
            field, line[count - 1])
        put(field, line[count - 1])
        if ends or count == most or field.empties == 0:
            break
        line[count] = expected_move(search)
        if line[count] == NO_CELL:
            break
        count += 1
    while field.ply:
        take_back(field)
    return count
