"""Counts games forwards: each position hands the number of ways to reach it to its successors.

A position's height is its stones plus 4 for each add not yet made. Every move lowers the height
by at most the largest take, so with takes of 3 just four layers of equal height are alive at once.
A position's fields are its sorted piles and then its Status. Packed they are its key, and its value
is an exact number.
"""
cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from gomoku_fast._runtime.control cimport (
    Buffer, Control, Watch, interrupted, new_watch, poll, report_work,
)
from gomoku_fast._runtime.key_table cimport KeyTable
from gomoku_fast._runtime.limbs cimport add_multiple, as_integer
from nim._game.rules cimport MOST, PROSPECTS, Status, adds_left, after_move, is_legal
from nim._common.sorted_piles cimport end_of_run, resize_pile
from nim._game.state cimport GameState

from nim._common.jobs import TOO_MANY_SETS, count_sets, reachable_shapes, too_large

MAX_STONES = 10_000_000
MAX_TAKE = 10_000  # each amount needs a layer of its own

cdef enum:
    ADD_HEIGHT = MOST + 1
    SPARE_LIMBS = 1  # fewer than 2**64 moves lead to one position, so no sum overflows
    WORDS_PER_CHECK = 1 << 14


cdef size_t limbs_in_use(KeyTable layer) noexcept nogil:
    """The length of the layer's largest number."""
    cdef size_t number, limbs, longest = 1
    for number in range(layer.table.size):
        limbs = layer.value_words
        while limbs > longest and layer.value_at(number)[limbs - 1] == 0:
            limbs -= 1
        longest = limbs
    return longest


cdef inline void pack(uint64_t* key, const uint32_t* fields, int count, int bits) noexcept nogil:
    """Write fields of `bits` each into as few words as hold them whole."""
    cdef uint64_t word = 0
    cdef int field, shift = 0
    for field in range(count):
        if shift + bits > 64:
            key[0], word, shift = word, 0, 0
            key += 1
        word |= <uint64_t>fields[field] << shift
        shift += bits
    key[0] = word


cdef inline void unpack(const uint64_t* key, uint32_t* fields, int count, int bits) noexcept nogil:
    """The reverse of pack."""
    cdef int field, shift = 0
    for field in range(count):
        if shift + bits > 64:
            key, shift = key + 1, 0
        fields[field] = key[0] >> shift & ((1 << bits) - 1)
        shift += bits


@cython.final
cdef class GameCounter:
    """One count, of the position that `game` has now. It can run once."""

    cdef Control control
    cdef Buffer parent, child, key  # the fields of a position, those of a successor, and its key
    cdef list layers  # KeyTables: the layer being handed on, and those that a move can reach
    cdef Buffer by_drop  # the same layers as pointers, for use without the GIL
    cdef int max_take  # as far as the piles allow
    cdef int rule_set, pile_count
    cdef int bits, key_words  # of a packed field, and of a key
    cdef size_t limbs  # of the numbers being handed on
    cdef Watch watch
    cdef object games  # those that have ended so far
    cdef readonly int64_t total_work  # layers
    cdef readonly int64_t sets  # of sorted piles, which taking alone can reach
    cdef readonly int64_t positions  # handed on so far

    def __cinit__(self, GameState game not None, Control control not None):
        cdef list piles = []
        cdef Status status = game.snapshot(piles)
        if sum(piles) > MAX_STONES:
            raise too_large("stones", most=MAX_STONES)
        max_take = min(game.max_take, max(MOST, *piles))
        if max_take > MAX_TAKE:
            raise too_large("take", most=MAX_TAKE)
        self.max_take = max_take
        self.sets = count_sets(reachable_shapes(piles, 0)[0])
        if self.sets >= TOO_MANY_SETS:
            raise too_large("to count")
        self.control, self.rule_set, self.pile_count = control, game.rule_set, len(piles)
        self.total_work = sum(piles) + ADD_HEIGHT * adds_left(status) + 1
        self.games, self.watch = 0, new_watch(control, WORDS_PER_CHECK)
        self.begin([*sorted(piles), status & PROSPECTS])

    cdef void begin(self, list fields):
        """Make the layers, with one way to reach the position that has these fields."""
        self.bits = max(max(fields) + 2 * MOST, PROSPECTS).bit_length()
        self.key_words = self.pile_count // (64 // self.bits) + 1
        self.parent, self.child, self.key = [
            Buffer(self.control, 8 * len(fields)) for _ in range(3)]
        self.layers = [KeyTable(self.control, self.key_words) for _ in range(self.max_take + 1)]
        self.by_drop = Buffer(self.control, len(self.layers) * sizeof(void*))
        for place, field in enumerate(fields):
            (<uint32_t*>self.child.data)[place] = field
        self.ways_to_child(self.layers[0])[0] = 1

    def run(self):
        """The number of games. It releases the GIL while it works."""
        cdef list layers = self.layers
        if layers is None:
            raise RuntimeError("this count has already run")
        self.layers = None
        for _ in range(self.total_work):
            size = (<KeyTable>layers[0]).table.size
            self.hand_on(layers)
            self.positions += size
            layers.append(layers.pop(0))
            report_work(&self.control.signals, 1)
        return self.games

    cdef void hand_on(self, list layers):
        """Empty the first layer into the others, which are one, two and more lower."""
        cdef KeyTable lower, layer = layers[0]
        cdef size_t number
        cdef void** by_drop = <void**>self.by_drop.data
        with nogil:
            self.limbs = limbs_in_use(layer)
        for number in range(1, <size_t>len(layers)):
            lower = layers[number]
            by_drop[number] = <void*>lower
            if lower.value_words < self.limbs + SPARE_LIMBS:
                lower.lay_values(self.limbs + self.limbs // 8 + SPARE_LIMBS)
        with nogil:
            for number in range(layer.table.size):
                unpack(layer.table.keys + number * self.key_words, <uint32_t*>self.parent.data,
                       self.pile_count + 1, self.bits)
                self.expand(<uint32_t*>self.parent.data, layer.value_at(number), by_drop)
            layer.reset(self.key_words, layer.table.size, False)

    cdef int expand(self, const uint32_t* piles, const uint64_t* ways,
                    void** by_drop) except -1 nogil:
        """Hand one position's number to all its successors."""
        cdef int count = self.pile_count, first = 0, end, change, drop
        cdef uint32_t* child = <uint32_t*>self.child.data
        if piles[count - 1] == 0:
            with gil:
                self.games += as_integer(ways, self.limbs)
            return 0
        while first < count:
            end = end_of_run(piles, count, first)  # equal piles give equal successors
            for change in range(-min(self.max_take, <int>piles[first]), MOST + 1):
                if is_legal(piles[count], piles[first], change):
                    memcpy(child, piles, 4 * count)
                    resize_pile(child, count, first, piles[first] + change)
                    child[count] = PROSPECTS & after_move(
                        self.rule_set, piles[count], change, piles[first] + change,
                        child[count - 1])
                    drop = -change if change < 0 else ADD_HEIGHT - change
                    add_multiple(
                        self.ways_to_child(<KeyTable>by_drop[drop]), ways, self.limbs, end - first)
            first = end
            if interrupted(&self.watch, (self.limbs + count) * (1 + self.max_take // 4)):
                poll(self.control)
        return 0

    cdef inline uint64_t* ways_to_child(self, KeyTable layer) except NULL nogil:
        """The number that `layer` holds for the position in `child`."""
        pack(<uint64_t*>self.key.data, <uint32_t*>self.child.data, self.pile_count + 1, self.bits)
        return layer.value_for(<uint64_t*>self.key.data)
