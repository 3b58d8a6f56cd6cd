"""A game's state. No method runs Python code between checking a move and making it, so the GIL
alone keeps a game whole when threads share it."""
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from gomoku_fast._game.move_stack cimport Pair
from nim._game.rules cimport (
    ADD_LEFT, ADD_STONES, EXTRA, EXTRA_TURN, MOST, NO_REPEAT, SKIPS_SHIFT, STATUS_BITS, Side,
    adds_left, after_move, after_skips, allowance_of, ban_of, is_legal, mover_of, new_side,
    new_status, player_of, waiter_of,
)

from gomoku_fast._runtime.checks import brief, instance, whole_number
from gomoku_fast._runtime.errors import IllegalMove
from nim._game.moves import Add, Take, move_fields
from nim._game.position import Position, Rules, checked_fields


cdef inline int64_t pack(int change, Status before) noexcept:
    """The second number of a pair in the history."""
    return (change + MOST) << STATUS_BITS | before


cdef inline int change_in(Pair pair) noexcept:
    return <int>(pair.second >> STATUS_BITS) - MOST


cdef inline Status status_in(Pair pair) noexcept:
    return pair.second & ((1 << STATUS_BITS) - 1)


cdef object as_move(Py_ssize_t pile, int change):
    return Add(pile, change) if change > 0 else Take(pile, -change)


cdef str why_no_add(Status status):
    """Why the mover may not add an amount that a move can have."""
    if not mover_of(status) & ADD_LEFT:
        return "you have already added stones in this game"
    if status & EXTRA:
        return "you may not add stones on an extra turn"
    cdef object allowance = allowance_of(mover_of(status))
    return f"you may add no more than you have taken so far, which is {allowance or 'nothing'}"


cdef class GameState:
    """The piles, what the rules remember of each player, and the stack of moves."""

    def __cinit__(self):
        self.history = PairStack()

    def __init__(self, position):
        instance("position", position, Position)
        piles, turn, bans, may_add, has_added, extra_turn, rules = checked_fields(position)
        cdef int rule_set = (NO_REPEAT * bool(rules.no_repeat) | ADD_STONES * bool(rules.add_stones)
                             | EXTRA_TURN * bool(rules.extra_turn))
        cdef Side[2] sides
        cdef int player
        for player in range(2):
            sides[player] = new_side(bans[player], rule_set & ADD_STONES and not has_added[player],
                                     may_add[player])
        player = turn
        cdef Status status = new_status(sides[player], sides[1 - player], player)
        if extra_turn:
            status |= EXTRA
        if not any(piles):
            raise ValueError("a game needs at least one stone")
        self.set_up(len(piles))
        cdef Py_ssize_t pile
        for pile in range(self.pile_count):
            self.sizes[pile] = piles[pile]
        self.rule_set = rule_set
        self.status = after_skips(status, self.largest()) & ((1 << SKIPS_SHIFT) - 1)

    def __dealloc__(self):
        free(self.sizes)

    cdef int set_up(self, Py_ssize_t pile_count) except -1:
        """Allocate the piles, once."""
        if self.sizes != NULL:
            raise TypeError("this game is already set up; make a new one")
        self.sizes = <int64_t*>calloc(pile_count, sizeof(int64_t))
        if self.sizes == NULL:
            raise MemoryError("no memory for the piles")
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

    cdef str fault(self, pile, stones, bint adding, first_pile):
        """Why a move is illegal, with the piles numbered from `first_pile`; None if it is legal."""
        if self.largest() == 0:
            return "the game is over"
        if not 0 <= pile < self.pile_count:
            last = first_pile + self.pile_count - 1
            known = "only pile is" if self.pile_count == 1 else f"piles are {first_pile} to"
            return f"there is no pile {brief(pile + first_pile)}; the {known} {last}"
        if adding and not self.rule_set & ADD_STONES:
            return "adding stones is not part of this game"
        if not 1 <= stones <= MOST:
            return f"a move is 1, 2 or 3 stones, not {brief(stones)}"
        cdef int64_t size = self.sizes[<Py_ssize_t>pile]
        if is_legal(self.status, size, stones if adding else -stones):
            return None
        if adding:
            return why_no_add(self.status)
        if stones <= size:
            return f"you took {stones} last time, and may not repeat that amount"
        name = "the pile" if self.pile_count == 1 else f"pile {pile + first_pile}"
        return f"{name} holds only {size} stone{'s' * (size != 1)}" if size else f"{name} is empty"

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
        fault = self.fault(pile, stones, adding, first_pile)
        if fault is not None:
            raise IllegalMove(fault)
        cdef Py_ssize_t index = pile
        cdef int change = stones if adding else -stones
        self.history.push_pair(index, pack(change, self.status))
        self.sizes[index] += change
        self.status = after_move(
            self.rule_set, self.status, change, self.sizes[index], self.largest())

    def undo(self):
        """Take back the last move, with any skips after it, and return it."""
        self.ready()
        if self.history.size == 0:
            raise IndexError("there is no move to undo")
        cdef Pair pair = self.history.pop_pair()
        self.sizes[pair.first] -= change_in(pair)
        self.status = status_in(pair)
        return as_move(pair.first, change_in(pair))

    def _moves_on(self, pile):
        """The legal moves on one pile: the takes and then the adds, each by amount."""
        self.ready()
        cdef Py_ssize_t index = whole_number("pile", pile, 0, self.pile_count - 1)
        cdef int64_t size = self.sizes[index]
        cdef Status status = self.status
        cdef int change
        if size == 0 and self.largest() == 0:
            return []
        return [as_move(index, change) for change in (-1, -2, -3, 1, 2, 3)
                if is_legal(status, size, change)]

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

    def _winner_by_formula(self):
        """The winner under perfect play if no extension can matter any more, or else None.

        A pile is worth its size mod 4, and the mover loses when the XOR of the values is 0:
        the theorem of Sprague (1935) and Grundy (1939).
        """
        self.ready()
        cdef Py_ssize_t pile, in_use = 0
        cdef int64_t value = 0
        for pile in range(self.pile_count):
            value ^= self.sizes[pile] % (MOST + 1)
            in_use += self.sizes[pile] > 0
        if in_use and (self.rule_set & NO_REPEAT or adds_left(self.status)):
            return None
        if in_use > 1 and self.rule_set & EXTRA_TURN:
            return None
        return player_of(self.status) if value else 1 - player_of(self.status)

    @property
    def piles(self):
        """The stones on each pile."""
        cdef list sizes = []
        self.snapshot(sizes)
        return tuple(sizes)

    @property
    def rules(self):
        """The extensions in force."""
        self.ready()
        return Rules(no_repeat=bool(self.rule_set & NO_REPEAT),
                     add_stones=bool(self.rule_set & ADD_STONES),
                     extra_turn=bool(self.rule_set & EXTRA_TURN))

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
        return tuple([as_move(pile, change_in(Pair(pile, packed)))
                      for pile, packed in self.history.as_tuple()])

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
        """Who took the last stone: 0, 1, or None while there are stones."""
        self.ready()
        return 1 - player_of(self.status) if self.largest() == 0 else None
