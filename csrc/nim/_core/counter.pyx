"""Counts games forwards: each position hands the number of ways to reach it to its successors.

A position's height is its stones plus 4 for each add not yet made. Every move lowers the height
by 1, 2 or 3, so only four layers of equal height are alive at a time. A key is the sorted piles
and then the Status. A value is an exact number in 32-bit limbs, the lowest first.
"""
cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from gomoku_fast._runtime.control cimport (
    Buffer, Control, Watch, interrupted, new_watch, poll, report_work,
)
from nim._core.rules cimport MOST, PROSPECTS, Status, adds_left, after_move, is_legal
from nim._core.sorted_piles cimport end_of_run, resize_pile
from nim._core.state cimport GameState
from nim._core.state_map cimport StateMap, new_state_map

from gomoku_fast._runtime.errors import BudgetExceeded
from nim._core.shapes import TOO_MANY_SETS, count_sets, reachable_shapes

MAX_STONES = 10_000_000

cdef enum:
    ADD_HEIGHT = MOST + 1
    SPARE_LIMBS = 2  # fewer than 2**64 moves lead to one position, so no sum overflows
    WORDS_PER_CHECK = 1 << 14


cdef inline void add_multiple(
    uint32_t* total, const uint32_t* number, size_t limbs, uint32_t factor
) noexcept nogil:
    """total += factor * number, where `total` has room for the carry."""
    cdef uint64_t carry = 0
    cdef size_t limb
    for limb in range(limbs):
        carry += total[limb] + <uint64_t>factor * number[limb]
        total[limb] = <uint32_t>carry
        carry >>= 32
    while carry:
        carry += total[limbs]
        total[limbs] = <uint32_t>carry
        carry >>= 32
        limbs += 1


cdef size_t limbs_in_use(StateMap layer) noexcept nogil:
    """The length of the layer's largest number."""
    cdef size_t number, limbs, longest = 1
    cdef const uint32_t* ways
    for number in range(layer.size):
        ways, limbs = layer.row(number) + layer.key_words, layer.value_words
        while limbs > longest and ways[limbs - 1] == 0:
            limbs -= 1
        longest = limbs
    return longest


cdef object as_integer(const uint32_t* number, size_t limbs):
    """The limbs as a Python int, whatever the machine's byte order."""
    cdef size_t limb
    return int.from_bytes(
        b"".join([(<object>number[limb]).to_bytes(4, "little") for limb in range(limbs)]), "little")


@cython.final
cdef class GameCounter:
    """One count, of the position that `game` has now. It can run once."""

    cdef Control control
    cdef Buffer scratch  # the key of a successor
    cdef list layers  # StateMaps: the layer being handed on, and the three below it
    cdef int rule_set, pile_count
    cdef size_t limbs  # of the numbers being handed on
    cdef Watch watch
    cdef object games  # those that have ended so far
    cdef readonly int64_t total_work  # layers

    def __cinit__(self, GameState game not None, Control control not None):
        cdef list piles = []
        cdef Status status = game.snapshot(piles)
        if sum(piles) > MAX_STONES:
            raise BudgetExceeded(f"games can be counted for at most {MAX_STONES:,} stones in all")
        if count_sets(reachable_shapes(piles, 0)[0]) >= TOO_MANY_SETS:
            raise BudgetExceeded("these piles have too many positions to count their games")
        self.control, self.rule_set, self.pile_count = control, game.rule_set, len(piles)
        self.total_work = sum(piles) + ADD_HEIGHT * adds_left(status) + 1
        self.scratch = Buffer(control, 4 * (self.pile_count + 1))
        cdef uint32_t* key = <uint32_t*>self.scratch.data
        for place, word in enumerate([*sorted(piles), status & PROSPECTS]):
            key[place] = word
        self.layers = [new_state_map(control, self.pile_count + 1, 1) for _ in range(MOST + 1)]
        (<StateMap>self.layers[0]).value_for(key)[0] = 1
        self.games, self.watch = 0, new_watch(control, WORDS_PER_CHECK)

    def run(self):
        """The number of games. It releases the GIL while it works."""
        cdef list layers = self.layers
        if layers is None:
            raise RuntimeError("this count has already run")
        self.layers = None
        for _ in range(self.total_work):
            self.hand_on(layers[0], layers[1], layers[2], layers[3])
            layers.append(layers.pop(0))
            report_work(&self.control.signals, 1)
        return self.games

    cdef int hand_on(self, StateMap layer, StateMap one, StateMap two, StateMap three) except -1:
        """Empty a layer into those that are one, two and three lower."""
        cdef StateMap lower
        cdef size_t number
        cdef void* by_drop[MOST + 1]
        by_drop[1], by_drop[2], by_drop[3] = <void*>one, <void*>two, <void*>three
        with nogil:
            self.limbs = limbs_in_use(layer)
        for lower in (one, two, three):
            if lower.value_words < self.limbs + SPARE_LIMBS:
                lower.reshape(lower.capacity, self.limbs + self.limbs // 8 + SPARE_LIMBS)
        with nogil:
            for number in range(layer.size):
                self.expand(layer.row(number), by_drop)
            layer.clear()
        return 0

    cdef int expand(self, const uint32_t* piles, void** by_drop) except -1 nogil:
        """Hand one position's number to all its successors."""
        cdef int count = self.pile_count, first = 0, end, change, drop
        cdef const uint32_t* ways = piles + count + 1
        cdef uint32_t* child = <uint32_t*>self.scratch.data
        if piles[count - 1] == 0:
            with gil:
                self.games += as_integer(ways, self.limbs)
            return 0
        while first < count:
            end = end_of_run(piles, count, first)  # equal piles give equal successors
            for change in range(-MOST, MOST + 1):
                if is_legal(piles[count], piles[first], change):
                    memcpy(child, piles, 4 * count)
                    resize_pile(child, count, first, piles[first] + change)
                    child[count] = PROSPECTS & after_move(
                        self.rule_set, piles[count], change, piles[first] + change,
                        child[count - 1])
                    drop = -change if change < 0 else ADD_HEIGHT - change
                    add_multiple(
                        (<StateMap>by_drop[drop]).value_for(child), ways, self.limbs, end - first)
            first = end
            if interrupted(&self.watch, self.limbs + count):
                poll(self.control)
        return 0
