# The board for random games: packed if it fits and is freestyle, and otherwise linked.
ctypedef uint32_t Spot  # a cell: its row in the high half, and its column in the low half


cdef struct Stones:
    Packed packed  # only its words change
    Grid* linked  # NULL if the board is packed; only the stones of its cells change


@cython.final
@cython.internal
cdef class ScratchBoard:
    """One thread's own copy of the stones of `board`, and a list of its empty cells."""

    cdef Stones stones  # as at the start, between games
    cdef LinkedBoard twin  # owns `stones.linked`
    cdef Arena arena  # owns the two arrays below, and those of the board's user
    cdef Spot* spots  # the empty cells at the start, row by row
    cdef int* room  # the empty cells of each column at the start
    cdef int empty  # entries of `spots`; 0 if the game is over
    cdef int mover  # the colour to move at the start
    cdef int rows
    cdef int cols
    cdef bint gravity

    def __cinit__(self, LinkedBoard board not None, Control control not None):
        self.twin = private_board(board)
        cdef Grid* grid = &self.twin.grid
        cdef int row, col
        self.rows, self.cols, self.gravity = grid.rows, grid.cols, grid.gravity
        self.mover = grid.turn
        if fits_packed(grid) and grid.rule == FREESTYLE:
            pack(&self.stones.packed, grid)
        else:
            self.stones.linked = grid
        self.arena = Arena(control)
        self.room = <int*>self.arena.array(grid.cols, sizeof(int))
        self.spots = <Spot*>self.arena.array(grid.empty_count, sizeof(Spot))
        for row in range(0 if game_over(grid) else grid.rows):
            for col in range(grid.cols):
                if cell_at(grid, row, col).stone == EMPTY:
                    self.spots[self.empty] = spot_at(row, col)
                    self.empty += 1
                    self.room[col] += 1


cdef inline Spot spot_at(int row, int col) noexcept nogil:
    """The spot with these coordinates."""
    return (<Spot>row << 16) | <Spot>col


cdef inline int row_of(Spot spot) noexcept nogil:
    """A spot's row."""
    return spot >> 16


cdef inline int col_of(Spot spot) noexcept nogil:
    """A spot's column."""
    return spot & 0xFFFFU


cdef inline void put(Stones* stones, int colour, Spot spot) noexcept nogil:
    """Put a stone on an empty cell."""
    if stones.linked == NULL:
        flip_bits(&stones.packed, colour, row_of(spot), col_of(spot))
    else:
        cell_at(stones.linked, row_of(spot), col_of(spot)).stone = colour


cdef inline void lift(Stones* stones, int colour, Spot spot) noexcept nogil:
    """Remove the stone of `colour` from its cell."""
    if stones.linked == NULL:
        flip_bits(&stones.packed, colour, row_of(spot), col_of(spot))
    else:
        cell_at(stones.linked, row_of(spot), col_of(spot)).stone = EMPTY


cdef inline int winner_at(Stones* stones, int colour, Spot spot) noexcept nogil:
    """Who would have won with a stone of `colour` on this cell, whatever is on it now."""
    if stones.linked == NULL:
        return colour if would_win(&stones.packed, colour, row_of(spot), col_of(spot)) else EMPTY
    return winner_after(stones.linked, cell_at(stones.linked, row_of(spot), col_of(spot)), colour)


cdef inline bint ends_game(Stones* stones, int colour, Spot spot) noexcept nogil:
    """Whether a stone of `colour` on this cell would give the game a winner."""
    return winner_at(stones, colour, spot) != EMPTY


cdef inline void lift_all(Stones* stones, int mover, Spot* moves, int count) noexcept nogil:
    """Remove the stones of `count` moves, of which `mover` made the first."""
    cdef int number
    for number in range(count):
        lift(stones, (mover + number) & 1, moves[number])
