# Uniformly random games, tallied by their length.
#
# A game that is kept is a row of int32: its number of moves; 1 if Black won, -1 if White did, or
# 0; and then row * cols + col for each move, with -1 up to the board's number of cells.
cdef enum:
    DRAW = 0  # in place of an ending, which is 2 * (the last move's number) - 1 + the winner
    BLOCK = 16  # moves drawn ahead, an even number, so that no stone waits for the shuffle
    ROUND_CELLS = 1 << 17  # a round of games has room for this many moves, and one random stream
    NAME_BYTES = 8  # for the longest name of a cell, and a space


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
    int cols
    bint gravity
    int32_t* kept  # the next game's row, which holds the moves before the start; or NULL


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


cdef void keep_game(Playout* playout, int ending) noexcept nogil:
    """Complete the next row with the game that was just played."""
    cdef int made = playout.empty if ending == DRAW else (ending + 1) // 2, cols = playout.cols
    cdef int32_t* cells = playout.kept + 2 + playout.kept[0]
    cdef int number
    for number in range(made):
        cells[number] = row_of(playout.moves[number]) * cols + col_of(playout.moves[number])
    playout.kept[0] += made
    playout.kept[1] = 0 if ending == DRAW else 1 if ending & 1 else -1
    playout.kept += 2 + playout.rows * cols


cpdef int64_t round_size(int empty) noexcept nogil:
    """The games in a round, on a board with so many empty cells."""
    return 1 + ROUND_CELLS // (empty + 1)


cdef void play_round(Playout* playout, Spot* spots, int64_t games, Rng rng,
                     int64_t* tally) noexcept nogil:
    """Play games that depend only on the generator."""
    cdef bint packed = playout.stones.linked == NULL and not playout.gravity
    cdef int ending
    memcpy(playout.moves, spots, playout.empty * sizeof(Spot))
    for _ in range(games):
        ending = play_packed(playout, &rng) if packed else play_any(playout, &rng)
        tally[ending] += 1
        if playout.kept != NULL:
            keep_game(playout, ending)


cdef Playout new_playout(ScratchBoard scratch) except *:
    """The playout for a board, whose arena gets its arrays."""
    cdef Playout playout = Playout(
        stones=&scratch.stones, moves=<Spot*>scratch.arena.array(scratch.empty, sizeof(Spot)),
        first_landings=<Spot*>scratch.arena.array(scratch.cols, sizeof(Spot)),
        landings=<Spot*>scratch.arena.array(scratch.cols, sizeof(Spot)), columns=0,
        empty=scratch.empty, mover=scratch.mover, rows=scratch.rows, gravity=scratch.gravity,
        word_bytes=(FALLING + scratch.rows + scratch.cols) * sizeof(uint64_t), cols=scratch.cols,
        kept=NULL)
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
    cdef int64_t size = round_size(playout.empty), first
    with nogil:
        while not must_stop(&control.signals):
            first = take_ticket(&control.signals) * size
            if first >= games:
                break
            play_round(&playout, scratch.spots, min(size, games - first),
                       seeded_rng(seed, first // size), tally)
            report_work(&control.signals, min(size, games - first))
    return [tally[ending] for ending in range(2 * playout.empty + 1)]


def keep_random_games(LinkedBoard board not None, bytes start not None, int games, uint64_t seed,
                      uint64_t number):
    """Round `number` of those same games: (the tally, the rows). `start` is the board's own row."""
    cdef ScratchBoard scratch = ScratchBoard(board, Control())
    cdef Playout playout = new_playout(scratch)
    cdef int64_t* tally = <int64_t*>scratch.arena.array(2 * scratch.empty + 1, sizeof(int64_t))
    cdef int cells = playout.rows * playout.cols, made = (<int32_t*><char*>start)[0]
    if len(start) != 4 * (2 + cells) or not 0 <= made <= cells - playout.empty:
        raise ValueError("that is not the row of this board")
    cdef bytearray rows = bytearray(start) * games
    playout.kept = <int32_t*><char*>rows
    with nogil:
        play_round(&playout, scratch.spots, games, seeded_rng(seed, number), tally)
    return [tally[ending] for ending in range(2 * playout.empty + 1)], rows


@cython.final
cdef class LineWriter:
    """Writes rows as lines of text, given the name of each cell of the board."""

    cdef bytes names  # each padded with spaces to NAME_BYTES
    cdef bytes sizes  # of each name, with one space

    def __cinit__(self, list names not None):
        self.names = b"".join([name.encode()[:NAME_BYTES].ljust(NAME_BYTES) for name in names])
        self.sizes = bytes([min(len(name) + 1, NAME_BYTES) for name in names])

    def lines(self, const int32_t[::1] rows not None):
        """A line for each row."""
        cdef size_t cells = len(self.sizes), games = len(rows) // (2 + cells), game, made, cell
        cdef bytes text = PyBytes_FromStringAndSize(NULL, games * (cells * NAME_BYTES + 1))
        cdef const char* names = self.names
        cdef const char* sizes = self.sizes
        cdef char* end = text
        cdef const int32_t* moves
        with nogil:
            for game in range(games):
                moves, made = &rows[game * (2 + cells) + 2], 0
                while made < cells and (cell := <size_t>moves[made]) < cells:
                    memcpy(end, names + cell * NAME_BYTES, NAME_BYTES)
                    end += sizes[cell]
                    made += 1
                end -= made > 0  # the last space
                end[0] = c"\n"
                end += 1
        return memoryview(text)[:end - <char*>text]
