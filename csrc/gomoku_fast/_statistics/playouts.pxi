# Uniformly random games, tallied by their length.
cdef enum:
    DRAW = 0  # in place of an ending, which is 2 * (the last move's number) - 1 + the winner
    BLOCK = 16  # moves drawn ahead, an even number, so that no stone waits for the shuffle
    BATCH_CELLS = 1 << 17  # a batch of games has room for this many moves, and one random stream


cdef struct Playout:
    Stones* stones
    Spot* moves  # the moves of the game so far, and without gravity the empty cells after them
    Spot* first_landings  # under gravity, the open cells at the start
    Spot* landings  # and now
    size_t word_bytes  # of one colour's packed words, up to the last in use
    int columns  # entries of `first_landings`
    int empty  # cells, at the start
    int mover
    int rows
    bint gravity


cdef inline Spot draw_cell(Spot* moves, int made, int empty, Rng* rng) noexcept nogil:
    """One step of a Fisher-Yates shuffle: any cell that is left becomes the next move."""
    cdef Spot* drawn = moves + made + random_below(rng, empty - made)
    cdef Spot spot = drawn[0]
    drawn[0] = moves[made]
    moves[made] = spot
    return spot


cdef inline int first_win(uint64_t* mover, uint64_t* other, Spot* moves, int count, int side,
                          int length) noexcept nogil:
    """Add the stones to each colour's words in turn: the number of the first to win, or 0."""
    cdef int made
    for made in range(count):
        if add_stone(mover, row_of(moves[made]), col_of(moves[made]), side, length):
            return made + 1
        mover, other = other, mover
    return 0


cdef int play_packed(Playout* playout, Rng* shared) noexcept nogil:
    """A game without gravity on a packed board: its ending, or DRAW."""
    cdef uint64_t[WORDS] mover, other  # copies cost less than lifting the stones afterwards
    cdef Rng rng = shared[0]
    cdef Spot* moves = playout.moves
    cdef int side = playout.stones.packed.longer_side, length = playout.stones.packed.in_a_row
    cdef int empty = playout.empty, made = 0, count, ahead, won = 0
    memcpy(mover, playout.stones.packed.words[playout.mover], playout.word_bytes)
    memcpy(other, playout.stones.packed.words[playout.mover ^ 1], playout.word_bytes)
    while made < empty:
        count = min(<int>BLOCK, empty - made)
        for ahead in range(made, made + count):
            draw_cell(moves, ahead, empty, &rng)
        if side < 16 and length == 5:  # constants let the compiler drop every test on them
            won = first_win(mover, other, moves + made, count, 15, 5)
        else:
            won = first_win(mover, other, moves + made, count, side, length)
        if won:
            break
        made += count
    shared[0] = rng
    return 2 * (made + won) - 1 + ((playout.mover + made + won - 1) & 1) if won else DRAW


cdef inline Spot draw_landing(Playout* playout, int* columns, Rng* rng) noexcept nogil:
    """Any open cell under gravity. The cell above takes its place, unless the column is full."""
    cdef Spot* drawn = playout.landings + random_below(rng, columns[0])
    cdef Spot spot = drawn[0]
    if row_of(spot) + 1 < playout.rows:
        drawn[0] = spot + spot_at(1, 0)
    else:
        columns[0] -= 1
        drawn[0] = playout.landings[columns[0]]
    return spot


cdef int play_any(Playout* playout, Rng* rng) noexcept nogil:
    """A game on any board, which is left as it was: its ending, or DRAW."""
    cdef int columns = playout.columns, made = 0, colour = playout.mover, winner = EMPTY
    cdef Spot spot
    memcpy(playout.landings, playout.first_landings, columns * sizeof(Spot))
    while made < playout.empty:
        if playout.gravity:
            spot = playout.moves[made] = draw_landing(playout, &columns, rng)
        else:
            spot = draw_cell(playout.moves, made, playout.empty, rng)
        winner = winner_at(playout.stones, colour, spot)
        if winner != EMPTY:
            break
        put(playout.stones, colour, spot)
        colour ^= 1
        made += 1
    lift_all(playout.stones, playout.mover, playout.moves, made)
    return 2 * made + 1 + winner if winner != EMPTY else DRAW


cdef void play_batches(Playout* playout, Spot* spots, int64_t games, uint64_t seed, int64_t* tally,
                       Signals* signals) noexcept nogil:
    """Take numbered batches until none is left. A batch depends only on its number and the seed."""
    cdef int64_t size = 1 + BATCH_CELLS // (playout.empty + 1), batch, count
    cdef bint packed = playout.stones.linked == NULL and not playout.gravity
    cdef Rng rng
    while not must_stop(signals):
        batch = take_ticket(signals)
        if batch > (games - 1) // size:
            return
        rng = seeded_rng(seed, batch)
        memcpy(playout.moves, spots, playout.empty * sizeof(Spot))
        count = min(size, games - batch * size)
        for _ in range(count):
            tally[play_packed(playout, &rng) if packed else play_any(playout, &rng)] += 1
        report_work(signals, count)


cdef Playout new_playout(ScratchBoard scratch) except *:
    """The playout for a board, whose arena gets its arrays."""
    cdef Playout playout = Playout(
        stones=&scratch.stones, moves=<Spot*>scratch.arena.array(scratch.empty, sizeof(Spot)),
        first_landings=<Spot*>scratch.arena.array(scratch.cols, sizeof(Spot)),
        landings=<Spot*>scratch.arena.array(scratch.cols, sizeof(Spot)), columns=0,
        empty=scratch.empty, mover=scratch.mover, rows=scratch.rows, gravity=scratch.gravity,
        word_bytes=(FALLING + scratch.rows + scratch.cols) * sizeof(uint64_t))
    cdef int col
    for col in range(scratch.cols):
        if scratch.gravity and scratch.room[col]:
            playout.first_landings[playout.columns] = spot_at(scratch.rows - scratch.room[col], col)
            playout.columns += 1
    return playout


def play_random_games(LinkedBoard board not None, int64_t games, uint64_t seed,
                      Control control not None):
    """One thread's share of `games` on an unfinished board, as endings_by_winner reads it."""
    cdef ScratchBoard scratch = ScratchBoard(board, control)
    cdef Playout playout = new_playout(scratch)
    cdef int64_t* tally = <int64_t*>scratch.arena.array(2 * scratch.empty + 1, sizeof(int64_t))
    if games > 0:
        with nogil:
            play_batches(&playout, scratch.spots, games, seed, tally, &control.signals)
    return [tally[ending] for ending in range(2 * playout.empty + 1)]
