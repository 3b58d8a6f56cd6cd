"""A game's state. No method runs Python code between checking a move and making it, so the GIL
alone keeps a game whole when threads share it."""
from libc.stdint cimport INT64_MAX
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from nim._game.rules cimport (
    ADD_LEFT, ADD_STONES, EXTRA, EXTRA_TURN, MISERE, MOST, NO_REPEAT, SKIPS_SHIFT, STATUS_BITS,
    Side, adds_left, after_move, after_skips, allowance_of, ban_of, is_legal, mover_of, new_side,
    new_status, player_of, waiter_of, winner_at_end,
)

from gomoku_fast._runtime.checks import instance, whole_number
from gomoku_fast._runtime.errors import IllegalMove
from gomoku_fast._runtime.language import tr
from nim._game import faults
from nim._game.moves import as_move, move_fields
from nim._game.position import Position, checked_fields


cdef int rule_set_of(rules) except -1:
    """The native form of the switches in a Rules."""
    return (NO_REPEAT * rules.no_repeat | ADD_STONES * rules.add_stones
            | EXTRA_TURN * rules.extra_turn | MISERE * rules.misere)


cdef class GameState:
    """The piles, what the rules remember of each player, and the stack of moves."""

    def __cinit__(self):
        self.history = PairStack()

    def __init__(self, position):
        instance("position", position, Position)
        piles, turn, bans, may_add, has_added, extra_turn, rules = checked_fields(position)
        cdef int rule_set = rule_set_of(rules)
        cdef Side[2] sides
        cdef int player
        for player in range(2):
            sides[player] = new_side(bans[player], rule_set & ADD_STONES and not has_added[player],
                                     may_add[player])
        player = turn
        cdef Status status = new_status(sides[player], sides[1 - player], player)
        if extra_turn:
            status |= EXTRA
        self.set_up(len(piles))
        cdef Py_ssize_t pile
        for pile in range(self.pile_count):
            self.sizes[pile] = piles[pile]
        self.checked_rules, self.rule_set = rules, rule_set
        self.max_take = rules.max_take or INT64_MAX
        self.status = after_skips(status, self.largest()) & ((1 << SKIPS_SHIFT) - 1)

    def __dealloc__(self):
        free(self.sizes)

    cdef int set_up(self, Py_ssize_t pile_count) except -1:
        """Allocate the piles, once."""
        if self.sizes != NULL:
            raise TypeError("this game is already set up; make a new one")
        self.sizes = <int64_t*>calloc(pile_count, sizeof(int64_t))
        if self.sizes == NULL:
            raise MemoryError()
        self.pile_count = pile_count
        return 0

    cdef int ready(self) except -1:
        """Refuse a game whose subclass skipped __init__."""
        if self.sizes == NULL:
            raise TypeError("this game was never set up: Game.__init__ was not called")
        return 0

    cdef int64_t largest(self) noexcept:
        """The size of the largest pile, as far as a move can tell: at most MOST."""
        cdef int64_t largest = 0
        cdef Py_ssize_t pile
        for pile in range(self.pile_count):
            if self.sizes[pile] >= MOST:
                return MOST
            largest = max(largest, self.sizes[pile])
        return largest

    cdef Status snapshot(self, list sizes) except? 0:
        """Append the piles to `sizes`, and return the Status of the same moment."""
        self.ready()
        cdef Py_ssize_t pile
        for pile in range(self.pile_count):
            sizes.append(self.sizes[pile])
        return self.status

    def _play(self, move, first_pile=0):
        """Make a move. An error numbers the piles from `first_pile`."""
        self.ready()
        pile, stones, adding = move_fields(move)
        change = stones if adding else -stones
        if not (0 <= pile < self.pile_count and 1 <= stones <= self.max_take and self.largest()
                and is_legal(self.status, self.sizes[<Py_ssize_t>pile], change)):
            position = GameState.position.__get__(self)
            raise IllegalMove(faults.explain(position, pile, stones, adding, first_pile))
        self.make(pile, change)

    cdef int make(self, Py_ssize_t pile, int64_t change) except -1:
        """Make a legal move."""
        self.history.push_pair(pile << STATUS_BITS | self.status, change)
        self.sizes[pile] += change
        self.status = after_move(
            self.rule_set, self.status, change, self.sizes[pile], self.largest())
        return 0

    cdef Pair unmake(self) noexcept:
        """Take back a move that was made, and return its pile and its change."""
        cdef Pair pair = self.history.pop_pair()
        self.status = pair.first & ((1 << STATUS_BITS) - 1)
        pair.first >>= STATUS_BITS
        self.sizes[pair.first] -= pair.second
        return pair

    def undo(self):
        """Take back the last move, with any skips after it, and return it."""
        self.ready()
        if self.history.size == 0:
            raise IndexError(tr(faults.NOTHING_TO_UNDO))
        cdef Pair pair = self.unmake()
        return as_move(pair.first, pair.second)

    def _amounts_on(self, pile):
        """What the mover may take from a pile, and what they may add. A long run is a range."""
        self.ready()
        cdef Py_ssize_t index = whole_number("pile", pile, 0, self.pile_count - 1)
        cdef int64_t size = self.sizes[index]
        cdef Status status = self.status
        if size == 0 and self.largest() == 0:
            return (), ()
        takes = range(1, min(size, self.max_take) + 1)
        if self.max_take == MOST:  # only then can an extension forbid some
            takes = [stones for stones in takes if is_legal(status, size, -stones)]
        return takes, [stones for stones in range(1, MOST + 1) if is_legal(status, size, stones)]

    def _copy_from(self, GameState source not None):
        """Set up a fresh object with the position and the history of `source`."""
        source.ready()
        self.history.reserve(source.history.size)
        self.set_up(source.pile_count)
        memcpy(self.sizes, source.sizes, self.pile_count * sizeof(int64_t))
        if source.history.size:
            memcpy(self.history.pairs, source.history.pairs, source.history.size * sizeof(Pair))
        self.history.size = source.history.size
        self.rule_set, self.status = source.rule_set, source.status
        self.checked_rules, self.max_take = source.checked_rules, source.max_take

    def _extensions_matter(self):
        """Whether an extension can still change a move of this game."""
        self.ready()
        cdef Py_ssize_t pile, in_use = 0
        for pile in range(self.pile_count):
            in_use += self.sizes[pile] > 0
        if in_use > 1 and self.rule_set & EXTRA_TURN:
            return True
        return in_use > 0 and (self.rule_set & NO_REPEAT != 0 or adds_left(self.status) > 0)

    @property
    def piles(self):
        """The stones on each pile."""
        cdef list sizes = []
        self.snapshot(sizes)
        return tuple(sizes)

    @property
    def rules(self):
        """The rules in force."""
        self.ready()
        return self.checked_rules

    @property
    def position(self):
        """Everything on which the rest of the game depends."""
        cdef list sizes = []
        cdef Status status = self.snapshot(sizes)
        cdef Side first = mover_of(status), second = waiter_of(status)
        cdef bint adding = self.rule_set & ADD_STONES != 0
        if player_of(status) == 1:
            first, second = second, first
        return Position(
            tuple(sizes), turn=player_of(status), bans=(ban_of(first), ban_of(second)),
            may_add=(allowance_of(first), allowance_of(second)),
            has_added=(adding and not first & ADD_LEFT, adding and not second & ADD_LEFT),
            extra_turn=status & EXTRA != 0, rules=self.rules)

    @property
    def moves(self):
        """The moves so far. Skips are not moves."""
        self.ready()
        return tuple([as_move(packed >> STATUS_BITS, change)
                      for packed, change in self.history.as_tuple()])

    @property
    def turn(self):
        """Who is to move: 0 for the player who started, or 1."""
        self.ready()
        return player_of(self.status)

    @property
    def skipped(self):
        """The players who were skipped since the last move, in order."""
        self.ready()
        cdef int player = player_of(self.status), skips = self.status >> SKIPS_SHIFT
        return (player, 1 - player)[2 - skips:]

    @property
    def is_over(self):
        """Whether the last stone has been taken."""
        self.ready()
        return self.largest() == 0

    @property
    def winner(self):
        """Who has won: 0, 1, or None while there are stones."""
        self.ready()
        return winner_at_end(self.rule_set, self.status) if self.largest() == 0 else None
