# How the threat prover guesses its costs. No figure here can change a result. They were tuned on
# the steps that it took for renju puzzles, and for openings of Gomoku with four to eight stones.

cdef enum:  # the moves that the attacker tries
    FOURS
    THREATS  # those after which a pass would lose to fours
    ALL_MOVES


cdef struct Steering:  # one style of search
    int attacks
    int radius  # around the stones, of the attacks
    int vcf_nodes  # for the quick look at a new position
    # The logarithm of a position's cost is `even` at a score of 0, and changes by
    double even
    double per_lead  # for each 200 of the attacker's score
    double per_doubt  # for each 200 that this is short of CONVINCING
    double per_move  # on the path
    double per_detour  # an attack on the path that did not build on the one before
    double attack_spread  # the cost of a new attack goes with its odds to minus this power
    double four  # a factor for one that makes a four
    double patience  # the best attack is kept until it costs so many times the second
    double per_step  # the least cost of an open position, for each step that it has had
    # The network knows no forbidden points, so it overlooks the quiet moves that prepare one. Under
    # renju a style of threats may therefore try those too, so many plies deep.
    int quiet_plies


# The work that one position takes varies widely with the style, so several take turns.
cdef Steering[5] STYLES = [
    Steering(FOURS, 0, 0, 0, 0, 0, 0, 0, 0.1, 1, 4, 1, 0),  # dives into long series of fours
    Steering(FOURS, 0, 0, 2, -0.5, 0, 0, 0, 0.1, 1, 4, 1, 0),  # follows the score to the short ones
    Steering(THREATS, 4, 40, 9.5, -0.35, 0, 0.2, 0.4, 0.53, 2, 2, 0, 0),  # follows up its threats
    Steering(THREATS, 4, 40, 2, -0.1, 0, 0.6, 0.1, 0.35, 1, 2, 0, 3),  # tries short series first
    Steering(ALL_MOVES, 2, 130, 10.4, -0.8, 1.5, 0.12, 0.11, 0.92, 0.24, 2.3, 0, 0),
]
ATTACKS_OF_STYLE = [STYLES[style].attacks for style in range(5)]

cdef double CONVINCING = 400
cdef double COUNTER_FOUR = 0.32  # is added to the logarithm if the defender can make a four
cdef double QUIET_ATTACK = 3.5  # a factor for an attack that makes no three
cdef double PER_BLOCK = 0.2, MOST_BLOCKS = 12  # after a threat, a factor for each open defence
cdef double UNFORCED = 11  # the factor without a threat
cdef double DEFENCE_SPREAD = 0.11  # a new defence's share goes with its odds to this power
cdef double HASTE = 0.04  # a defence is left once it costs this share of the second
cdef double PASS_SHARE = 0.65  # a pass is tried while it costs less than this share of the defences

# Most defences change little. So a *killer*, which won with the same stones of the attacker but
# other defences, is likely to win again.
cdef double KILLER_SPREAD = 0.3, KILLER_MOVE = 3  # its minus log odds are scaled, and then lowered
cdef double KILLER_POSITION = 0.13  # a factor for a position that has one
cdef double KILLER_DEFENCES = 0.4  # and for the position before that

# Alpha-beta judges a quiet position far better than costs do in the same time. So it advises the
# attacker in one that has had FIRST_ADVICE steps, and again when those have grown by a factor.
cdef double FIRST_ADVICE = 300_000, ADVICE_GROWTH = 3
cdef double ADVICE_SHARE = 0.4  # its nodes for each step
cdef double ADVICE_WORTH = 2  # and at most for each unit of the cost that is left
cdef double ADVISED = 1000  # its move seems so many times cheaper


cdef inline double cost_of(double logarithm) noexcept nogil:
    """A guess, kept far below NEVER."""
    return expf(min(logarithm, 25.0))


cdef inline int64_t next_advice(double last) noexcept nogil:
    """The work at which a position is due for advice, from that at which it last had some."""
    return <int64_t>max(FIRST_ADVICE, ADVICE_GROWTH * last)
