"""Uniformly random games, tallied by their length."""
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from gomoku_fast._runtime.control cimport (
    Buffer, Control, Signals, must_stop, report_work, take_ticket,
)
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._engines.packed cimport FALLING, WORDS, add_stone
from gomoku_fast._runtime.rng cimport Rng, random_below, seeded_rng
from gomoku_fast._statistics.scratch cimport (
    ScratchBoard, Spot, Stones, col_of, lift_all, put, row_of, spot_at, wins,
)

cdef enum:
    DRAW = 0  # in place of the number of the winning move
    BLOCK = 16  # moves drawn ahead, an even number, so that no stone waits for the shuffle
    BATCH_CELLS = 1 << 17  # a batch of games has room for this many moves, and one random stream


cdef struct Table:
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


cdef int play_packed(Table* table, Rng* shared) noexcept nogil:
    """A game without gravity on a packed board: the number of its winning move, or DRAW."""
    cdef uint64_t[WORDS] mover, other  # copies cost less than lifting the stones afterwards
    cdef Rng rng = shared[0]
    cdef Spot* moves = table.moves
    cdef int side = table.stones.packed.longer_side, length = table.stones.packed.in_a_row
    cdef int empty = table.empty, made = 0, count, ahead, won = 0
    memcpy(mover, table.stones.packed.words[table.mover], table.word_bytes)
    memcpy(other, table.stones.packed.words[table.mover ^ 1], table.word_bytes)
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
    return made + won if won else DRAW


cdef inline Spot draw_landing(Table* table, int* columns, Rng* rng) noexcept nogil:
    """Any open cell under gravity. The cell above takes its place, unless the column is full."""
    cdef Spot* drawn = table.landings + random_below(rng, columns[0])
    cdef Spot spot = drawn[0]
    if row_of(spot) + 1 < table.rows:
        drawn[0] = spot + spot_at(1, 0)
    else:
        columns[0] -= 1
        drawn[0] = table.landings[columns[0]]
    return spot


cdef int play_any(Table* table, Rng* rng) noexcept nogil:
    """A game on any board, which is left as it was: the number of its winning move, or DRAW."""
    cdef int columns = table.columns, made = 0, colour = table.mover
    cdef Spot spot
    memcpy(table.landings, table.first_landings, columns * sizeof(Spot))
    while made < table.empty:
        if table.gravity:
            spot = table.moves[made] = draw_landing(table, &columns, rng)
        else:
            spot = draw_cell(table.moves, made, table.empty, rng)
        if wins(table.stones, colour, spot):
            break
        put(table.stones, colour, spot)
        colour ^= 1
        made += 1
    lift_all(table.stones, table.mover, table.moves, made)
    return made + 1 if made < table.empty else DRAW


cdef void play_batches(Table* table, Spot* spots, int64_t games, uint64_t seed, int64_t* tally,
                       Signals* signals) noexcept nogil:
    """Take numbered batches until none is left. A batch depends only on its number and the seed."""
    cdef int64_t size = 1 + BATCH_CELLS // (table.empty + 1), batch, count
    cdef bint packed = table.stones.linked == NULL and not table.gravity
    cdef Rng rng
    while not must_stop(signals):
        batch = take_ticket(signals)
        if batch > (games - 1) // size:
            return
        rng = seeded_rng(seed, batch)
        memcpy(table.moves, spots, table.empty * sizeof(Spot))
        count = min(size, games - batch * size)
        for _ in range(count):
            tally[play_packed(table, &rng) if packed else play_any(table, &rng)] += 1
        report_work(signals, count)


cdef Table lay_table(ScratchBoard scratch, Spot* memory) noexcept:
    """The table for a board, in memory for its empty cells and twice its columns."""
    cdef Table table = Table(
        stones=&scratch.stones, moves=memory + 2 * scratch.cols, first_landings=memory,
        landings=memory + scratch.cols, columns=0, empty=scratch.empty, mover=scratch.mover,
        rows=scratch.rows, gravity=scratch.gravity,
        word_bytes=(FALLING + scratch.rows + scratch.cols) * sizeof(uint64_t))
    cdef int col
    for col in range(scratch.cols):
        if scratch.gravity and scratch.room[col]:
            table.first_landings[table.columns] = spot_at(scratch.rows - scratch.room[col], col)
            table.columns += 1
    return table


def play_random_games(LinkedBoard board not None, int64_t games, uint64_t seed,
                      Control control not None):
    """One thread's share of `games`, as {the winning move, counted from here: games}; 0 is a draw.

    The game on `board` must not be over.
    """
    cdef ScratchBoard scratch = ScratchBoard(board, control)
    cdef Buffer moves = Buffer(control, (scratch.empty + 2 * scratch.cols) * sizeof(Spot))
    cdef Buffer counters = Buffer(control, (scratch.empty + 1) * sizeof(int64_t))
    cdef Table table = lay_table(scratch, <Spot*>moves.data)
    cdef int64_t* tally = <int64_t*>counters.data
    if games > 0:
        with nogil:
            play_batches(&table, scratch.spots, games, seed, tally, &control.signals)
    return {ending: tally[ending] for ending in range(table.empty + 1) if tally[ending]}
