# A position of the one-word gravity search: what identifies it, and what bounds its score.
#
# A score is for the mover: 0 for a draw, and for a win 1 + half the cells that stay empty, rounded
# down. A loss is minus the opponent's win.
from libc.stdint cimport uint64_t

from gomoku_fast._runtime.native cimport lowest_bit
from gomoku_fast._runtime.rng cimport scramble
from gomoku_fast._solving.columns cimport Shape, above, column_bits, has_line, playable
from gomoku_fast._solving.sparse cimport columns_with, on_lines

cdef enum:
    SPARSE_KEY_WORDS = 2

cdef enum:  # scores
    DRAW = 0
    WIN = 1  # the slowest
    UNBOUNDED = 64  # beyond every score


cdef struct Columns:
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


cdef inline uint64_t hash_of(Columns* node) noexcept nogil:
    """Equal only for equal or mirrored positions, so the table needs no key.

    In a column of height h, own + filled lies in [2**h - 1, 2**(h+1) - 2]. These ranges are
    disjoint and fit under the spare bit, so the sum gives back every height and every stone.
    """
    return scramble(min(node.own + node.filled, node.mirrored_own + node.mirrored_filled))


cdef inline void identify_sparse(Shape* shape, Columns* node, bint timed) noexcept nogil:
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


cdef inline uint64_t live_columns(Shape* shape, Columns* node) noexcept nogil:
    """The columns with an empty cell on somebody's live line. A move in any other is a pass."""
    cdef uint64_t live = on_lines(shape, shape.cells & ~node.own) | on_lines(
        shape, shape.cells & ~node.filled | node.own)
    return columns_with(shape, live & ~node.filled)


cdef inline int follow_up_bound(Shape* shape, Columns* node) noexcept nogil:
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


cdef inline uint64_t safe_moves(Shape* shape, Columns* node) noexcept nogil:
    """The moves after which the opponent cannot win at once; all others lose."""
    cdef uint64_t moves = playable(shape, node.filled)
    cdef uint64_t forced = moves & node.their_threats
    if forced & (forced - 1):
        return 0
    return (forced if forced else moves) & ~(node.their_threats >> 1)
