# The rules of NIM, once. The game, the solver and the counter all decide by these functions.
#
# A Side is what the rules remember of one player:
#
#     bits  4 3        2          1 0
#           allowance  ADD_LEFT   ban
#
# The ban is the amount they may not take, or 0. The allowance is what they may add: the stones
# taken so far, up to 3, while ADD_LEFT is set. A Status is a whole position but for its piles:
#
#     bits  13 12   11       10      9 .. 5         4 .. 0
#           skips   player   EXTRA   waiter's Side  mover's Side
#
# A move is a change to one pile: a negative one takes stones, and 1 to 3 adds them. The largest
# take is the game's `max_take`, which is MOST whenever an extension is in force.
from libc.stdint cimport int64_t, uint32_t

ctypedef uint32_t Side
ctypedef uint32_t Status

cdef enum:
    MOST = 3  # stones in one move of the exercise's game

cdef enum:  # a rule set is a sum of these
    NO_REPEAT = 1
    ADD_STONES = 2
    EXTRA_TURN = 4
    MISERE = 8

cdef enum:
    BAN = 3
    ADD_LEFT = 4
    ALLOWANCE_SHIFT = 3
    SIDE = 31
    WAITER_SHIFT = 5
    EXTRA = 1 << 10  # the mover has just emptied a pile
    PROSPECTS = (1 << 11) - 1  # the bits on which the rest of the game depends
    PLAYER_SHIFT = 11  # 0 when the mover is the player who started
    SKIPS_SHIFT = 12  # turns skipped since the last move: 0, 1 or 2
    STATUS_BITS = 14


cdef inline Side new_side(int ban, bint add_left, int allowance) noexcept nogil:
    return ban | (ADD_LEFT | allowance << ALLOWANCE_SHIFT if add_left else 0)


cdef inline Status new_status(Side mover, Side waiter, int player) noexcept nogil:
    return mover | waiter << WAITER_SHIFT | player << PLAYER_SHIFT


cdef inline Side mover_of(Status status) noexcept nogil:
    return status & SIDE


cdef inline Side waiter_of(Status status) noexcept nogil:
    return status >> WAITER_SHIFT & SIDE


cdef inline int player_of(Status status) noexcept nogil:
    return status >> PLAYER_SHIFT & 1


cdef inline int ban_of(Side side) noexcept nogil:
    return side & BAN


cdef inline int allowance_of(Side side) noexcept nogil:
    return side >> ALLOWANCE_SHIFT


cdef inline int adds_left(Status status) noexcept nogil:
    """How many players have not added yet."""
    return (mover_of(status) & ADD_LEFT != 0) + (waiter_of(status) & ADD_LEFT != 0)


cdef inline bint is_legal(Status status, int64_t pile, int64_t change) noexcept nogil:
    """Whether the mover may make this change, of -max_take or more, to a pile of this size."""
    if change < 0:
        return -change <= pile and -change != ban_of(mover_of(status))
    return 0 < change <= allowance_of(mover_of(status)) and not status & EXTRA


cdef inline Side side_after(int rules, Side side, int64_t change) noexcept nogil:
    """The mover's Side after a legal move."""
    if change > 0:
        return 0  # the add is spent, and the next take is free
    return new_side(-change if rules & NO_REPEAT else 0, side & ADD_LEFT,
                    min(allowance_of(side) - change, <int64_t>MOST))


cdef inline bint moves_again(int rules, int64_t stones_left) noexcept nogil:
    """Whether a move that leaves its pile with `stones_left` earns the extra turn."""
    return rules & EXTRA_TURN and stones_left == 0


cdef inline bint is_stuck(Status status, int64_t largest) noexcept nogil:
    """Whether stones are left, `largest` on the largest pile, and the mover can take none."""
    return largest > 0 and not is_legal(status, largest, -1) and not is_legal(status, largest, -2)


cdef inline Status after_skips(Status status, int64_t largest) noexcept nogil:
    """Skip whoever cannot take, which lifts their ban."""
    cdef uint32_t skips = 0
    while is_stuck(status, largest):
        status = new_status(waiter_of(status), mover_of(status) & ~BAN, 1 - player_of(status))
        skips += 1
    return status | skips << SKIPS_SHIFT


cdef inline int winner_at_end(int rules, Status status) noexcept nogil:
    """Who has won, once the last stone is gone."""
    return player_of(status) if rules & MISERE else 1 - player_of(status)


cdef inline Status after_move(
    int rules, Status status, int64_t change, int64_t stones_left, int64_t largest
) noexcept nogil:
    """The Status after a legal move. After the last stone the turn always passes."""
    cdef Side moved = side_after(rules, mover_of(status), change)
    if largest > 0 and moves_again(rules, stones_left):
        return after_skips(new_status(moved, waiter_of(status), player_of(status)) | EXTRA, largest)
    return after_skips(new_status(waiter_of(status), moved, 1 - player_of(status)), largest)
