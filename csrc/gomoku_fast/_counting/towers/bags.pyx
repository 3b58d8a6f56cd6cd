# cython: infer_types=True
"""The native half of the count over bags of towers. docs/counting.md has the method.

A tower is the stones added to one column, written as a number: a 1, and then a bit for the colour
of each stone, from the bottom up. Colour 0 moves first. A bag is a tower for each column, in no
order among columns of equal room. Bags of one *kind* have the same number of stones of each colour.

Half of the columns list their bags, kind by kind. A block counts the orders in which the whole bags
of two kinds can be built, and the counter weighs those by the layouts that have no line.
"""
cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from gomoku_fast._runtime.control cimport (
    Arena, Buffer, Control, Watch, interrupted, new_watch, poll,
)
from gomoku_fast._runtime.key_table cimport KeyTable, number_key
from gomoku_fast._runtime.limbs cimport add_multiple, as_integer
from gomoku_fast._runtime.native cimport bit_count, highest_bit, lowest_bit, prefetch


cdef extern from "gomoku_fast/_counting/towers/gates.h" nogil:
    enum:
        TILE, BATCH, DIGIT_BITS, HALF_BITS, VECTORS

    ctypedef struct Gates:
        void* signals
        void* windows
        void* batches
        void* counts
        const uint32_t* pair_gates
        const uint32_t* tile_gates
        const uint32_t* layout_gates
        size_t inputs, pairs, tiles, layout_batches, shared, terms, factors
        uint32_t live

    ctypedef struct Stretch:
        size_t lane_vector, bag_vector, vectors
        const uint64_t* weights
        uint64_t** digits
        uint64_t left_weight

    ctypedef struct Kernels:
        size_t words
        uint64_t add_rows(uint64_t*, uint64_t**, size_t, uint64_t*, size_t) noexcept nogil
        void set_inputs(void*, uint64_t, const Stretch*) noexcept nogil
        void copy_inputs(void*, const void*, size_t, const Stretch*) noexcept nogil
        int clear_reached(void*, const uint64_t*, const Stretch*) noexcept nogil
        void run_circuit(const Gates*) noexcept nogil
        uint64_t weigh(const Gates*, const Stretch*, uint64_t*) noexcept nogil

    const Kernels* KERNELS[3]


cdef enum:
    WIDTH = 4  # the most towers in half a bag
    TOWER_BITS = 16
    TOWER_MASK = (1 << TOWER_BITS) - 1
    STONES = WIDTH * TOWER_BITS  # more than half a bag has
    KINDS = STONES * STONES
    GROUPS = WIDTH + 2  # of a kind: by their top stones, and those without a weight
    LINE = 8  # words in a cache line, and in the widest signal
    DIGITS = 7  # with a NULL at the end: 120 stones in 8 columns have fewer than 2 ** 360 orders
    ROWS_IN_A_PAGE = 3  # of the longest
    STRIP = 128  # right bags: so few have much the same top stones, and leave many terms false
    LIMBS = 3  # of a sum of halves of digits
    POLL_STEPS = 1 << 18

MOST_COLUMNS, MOST_ROWS = 2 * WIDTH, TOWER_BITS - 1
WINDOWS_IN_A_TILE, LAYOUTS_IN_A_BATCH = TILE, BATCH
PATHS = ["portable", "avx2", "avx512"]
SIGNAL_BYTES = {name: 8 * KERNELS[path].words for path, name in enumerate(PATHS)}


@cython.final
cdef class Kind:
    """The bags of one kind in one half of the columns. Those with a weight come first.

    A weight is the ways to give a bag's towers to the columns that they are credited to. In its
    upper 32 bits, it is multiplied by the open columns.
    """

    cdef Buffer memory
    cdef Buffer lanes  # in the right half: the circuit's inputs, for each run of lanes
    cdef uint64_t* weights
    cdef uint64_t* keys  # the towers, the first in the lowest bits
    cdef uint32_t* sources[2]  # by colour, bag and tower: 1 + the bag without that top stone, or 0
    cdef size_t count, credited, stride  # the stride is whole lines, and more than the count

    def __cinit__(self, Control control, size_t credited, size_t count):
        self.credited, self.count, self.stride = credited, count, count // LINE * LINE + LINE
        self.memory = Buffer(control, self.stride * (8 + 8 + 2 * 4 * WIDTH))
        self.weights = <uint64_t*>self.memory.data
        self.keys = self.weights + self.stride
        self.sources[0] = <uint32_t*>(self.keys + self.stride)
        self.sources[1] = self.sources[0] + WIDTH * self.stride


cdef struct Rooms:  # of the columns of a half
    int width
    int room[WIDTH]


def kinds_of(Control control not None, list columns not None, list rooms not None):
    """The kinds by their stones of each colour. A column is given as a list of its towers, each
    with whether it is credited; with a tower it must hold all that are shorter at the top.
    Columns of equal room must stand together."""
    if not (0 < len(columns) == len(rooms) <= WIDTH and max(rooms) <= MOST_ROWS):
        raise ValueError("the towers do not fit half a bag")
    cdef KeyTable bags = KeyTable(control, 1)  # at first to a weight
    cdef uint64_t no_tower = 0
    cdef Rooms half
    bags.value_for(&no_tower)[0], half.width = 1, 0
    for column, room in zip(columns, rooms):
        half.room[half.width] = room
        half.width += 1
        bags = with_column(bags, column, &half)
    kinds = place_bags(bags)
    for kind in kinds.values():
        link_bags(kind, bags, &half)
    return kinds


cdef inline uint64_t tower_in(uint64_t key, int column) noexcept nogil:
    """One tower of a bag."""
    return key >> column * TOWER_BITS & TOWER_MASK


cdef inline uint64_t rank(uint64_t tower) noexcept nogil:
    """Towers go by their top stone first, so that bags in neighbouring lanes are alike in those."""
    return tower | (tower & 1) << TOWER_BITS


cdef inline uint64_t in_order(uint64_t key, int column, int step, const Rooms* half) noexcept nogil:
    """Move one tower by steps, past those of equal room, until the higher ranks come first."""
    cdef uint64_t change
    cdef int first = min(column, column + step)
    while (0 <= first < half.width - 1 and half.room[first] == half.room[first + 1]
           and rank(tower_in(key, first)) < rank(tower_in(key, first + 1))):
        change = tower_in(key, first) ^ tower_in(key, first + 1)
        key ^= (change << TOWER_BITS | change) << first * TOWER_BITS
        first += step
    return key


cdef KeyTable with_column(KeyTable bags, list column, const Rooms* half):
    """The bags that the last column of the half makes with those before."""
    cdef KeyTable wider = KeyTable(bags.control, 1, 1, bags.table.size)
    cdef uint64_t key, tower, is_credited
    cdef int last = half.width - 1
    for tower, is_credited in column:
        with nogil:
            poll(bags.control)
            for number in range(bags.table.size):
                key = in_order(bags.table.keys[number] | tower << last * TOWER_BITS, last, -1, half)
                wider.value_for(&key)[0] += is_credited * bags.value_at(number)[0]
    return wider


cdef inline size_t group_of(KeyTable bags, size_t number) noexcept nogil:
    """The number of a bag's group, among those of all kinds."""
    cdef uint64_t key = bags.table.keys[number]
    cdef int stones = 0, second = 0, tops = 0
    while key:
        stones += highest_bit(key & TOWER_MASK)
        second += bit_count(key & TOWER_MASK) - 1
        tops += key & 1
        key >>= TOWER_BITS
    return GROUPS * ((stones - second) * STONES + second) + (
        tops if bags.value_at(number)[0] else GROUPS - 1)


cdef dict place_bags(KeyTable bags):
    """Sort the bags into their kinds. A value becomes 1 + the bag's place there."""
    cdef uint32_t[GROUPS * KINDS] filled
    cdef void* by_number[KINDS]
    cdef size_t number, group, count
    memset(filled, 0, sizeof(filled))
    with nogil:
        for number in range(bags.table.size):
            filled[group_of(bags, number)] += 1
    kinds = {}
    for number in range(<size_t>KINDS):
        count = 0
        for group in range(GROUPS * number, GROUPS * (number + 1)):
            filled[group], count = count, count + filled[group]
        if count:
            kinds[divmod(number, STONES)] = kind = Kind(bags.control, filled[group], count)
            by_number[number] = <void*>kind
    with nogil:
        for number in range(bags.table.size):
            group = group_of(bags, number)
            (<Kind>by_number[group // GROUPS]).keys[filled[group]] = bags.table.keys[number]
            (<Kind>by_number[group // GROUPS]).weights[filled[group]] = bags.value_at(number)[0]
            filled[group] += 1
            bags.value_at(number)[0] = filled[group]
    return kinds


cdef int link_bags(Kind kind, KeyTable bags, const Rooms* half) except -1:
    """Give each bag its open columns, and the places of the bags with one stone fewer."""
    cdef uint64_t tower, rest, open_columns
    with nogil:
        poll(bags.control)
        for bag in range(kind.count):
            open_columns = 0
            for column in range(half.width):
                tower = tower_in(kind.keys[bag], column)
                open_columns += highest_bit(tower) < half.room[column]
                if tower > 1:
                    rest = kind.keys[bag] ^ (tower ^ tower >> 1) << column * TOWER_BITS
                    rest = in_order(in_order(rest, column, 1, half), column, -1, half)
                    kind.sources[tower & 1][WIDTH * bag + column] = <uint32_t>bags.value_at(
                        number_key(&bags.table, &rest, 1))[0]
            kind.weights[bag] |= kind.weights[bag] * open_columns << 32
    return 0


include "blocks.pxi"
include "layouts.pxi"
