# The symmetries of a position, by which the threat prover leaves out moves that mirror others.
cdef enum:
    MOST_SYMMETRIC = 7  # stones: beyond that a symmetry is too rare to look for


cdef inline int stone_at(StoneKey* key, int cell) noexcept nogil:
    """A cell's two bits of a key."""
    return key.words[cell >> 5] >> 2 * (cell & 31) & 3


cdef inline int image(PatternBoard* board, int symmetry, int cell) noexcept nogil:
    """Where a cell goes if the three bits say to mirror, to flip and to transpose."""
    cdef int row = board.row_of[cell], col = board.col_of[cell]
    col = board.packed.cols - 1 - col if symmetry & 1 else col
    row = board.packed.rows - 1 - row if symmetry & 2 else row
    return col * board.packed.cols + row if symmetry & 4 else row * board.packed.cols + col


cdef bint is_symmetric(PatternBoard* board, StoneKey* key, int symmetry) noexcept nogil:
    """Whether a symmetry keeps every stone."""
    cdef int cell
    for cell in range(board.cells):
        if stone_at(key, cell) != stone_at(key, image(board, symmetry, cell)):
            return False
    return True


cdef int symmetries_of(PatternBoard* board, StoneKey* key) noexcept nogil:
    """A bit for each symmetry but the identity that keeps every stone."""
    cdef int symmetry, found = 0
    if board.cells - board.empties <= MOST_SYMMETRIC and not board.packed.gravity:
        for symmetry in range(1, 8 if board.packed.rows == board.packed.cols else 4):
            found |= is_symmetric(board, key, symmetry) << symmetry
    return found


cdef inline int first_image(PatternBoard* board, int symmetries, int cell) noexcept nogil:
    """The least of the cells that those symmetries make equal to one."""
    cdef int first = cell
    while symmetries:
        first = min(first, image(board, lowest_bit(symmetries), cell))
        symmetries &= symmetries - 1
    return first
