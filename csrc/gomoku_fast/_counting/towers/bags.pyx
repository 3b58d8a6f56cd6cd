"""Lists the bags that some columns can hold, kind by kind. The .pxd defines the words."""
cimport cython
from libc.string cimport memset

from gomoku_fast._runtime.control cimport poll
from gomoku_fast._runtime.key_table cimport number_key
from gomoku_fast._runtime.native cimport bit_count, highest_bit

cdef enum:
    TOWER_BITS = 16
    TOWER_MASK = (1 << TOWER_BITS) - 1
    STONES = WIDTH * TOWER_BITS  # more than half a bag has
    KINDS = STONES * STONES

MOST_COLUMNS, MOST_ROWS = 2 * WIDTH, TOWER_BITS - 1


@cython.final
cdef class Kind:
    """The bags of one kind in one half of the columns."""


def kinds_of(Control control not None, list columns not None, int rows):
    """The kinds by their stones of each colour. A column is given as a list of its towers, each
    with whether it is credited; with a tower it must hold all that are shorter at the top."""
    if not (0 < len(columns) <= WIDTH and rows <= MOST_ROWS):
        raise ValueError("the towers do not fit half a bag")
    cdef KeyTable bags = new_table(control, 1)
    cdef uint64_t no_tower = 0
    bags.value_for(&no_tower)[0] = 1
    for column in columns:
        bags = with_column(bags, column)
    cdef Buffer memory = Buffer(control, bags.table.size * sizeof(Bag))
    kinds = place_bags(bags, memory, len(columns))
    with nogil:
        link_bags(bags, <Bag*>memory.data, rows)
    return kinds


cdef KeyTable new_table(Control control, size_t expected):
    """A table of bags. A key is the towers in order of size, and its value begins as the weight."""
    cdef KeyTable bags = KeyTable(control)
    bags.reset(1, expected, False)
    bags.lay_values(1)
    return bags


cdef inline uint64_t with_tower(uint64_t key, uint64_t tower) noexcept nogil:
    """The key of a bag with one more tower. The largest is in the lowest bits."""
    cdef int shift = 0
    while key >> shift & TOWER_MASK > tower:
        shift += TOWER_BITS
    cdef uint64_t larger = key & (((<uint64_t>1) << shift) - 1)
    return larger | tower << shift | (key ^ larger) << TOWER_BITS


cdef KeyTable with_column(KeyTable bags, list column):
    """The bags that one more column makes."""
    cdef KeyTable wider = new_table(bags.control, bags.table.size)
    cdef uint64_t key, tower, is_credited
    cdef size_t number
    for tower, is_credited in column:
        with nogil:
            poll(bags.control)
            for number in range(bags.table.size):
                key = with_tower(bags.table.keys[number], tower)
                wider.value_for(&key)[0] += is_credited * bags.value_at(number)[0]
    return wider


cdef inline size_t group_of(KeyTable bags, size_t number) noexcept nogil:
    """Twice the number of a bag's kind, plus 1 if it has no weight."""
    cdef uint64_t key = bags.table.keys[number]
    cdef int stones = 0, second = 0
    while key:
        stones += highest_bit(key & TOWER_MASK)
        second += bit_count(key & TOWER_MASK) - 1
        key >>= TOWER_BITS
    return 2 * ((stones - second) * STONES + second) + (bags.value_at(number)[0] == 0)


cdef dict place_bags(KeyTable bags, Buffer memory, int width):
    """Sort the bags into `memory`. A value becomes the bag's index there, above its place."""
    cdef uint32_t[2 * KINDS + 1] starts
    cdef uint32_t[2 * KINDS] filled
    cdef size_t number, group, index
    memset(filled, 0, sizeof(filled))
    with nogil:
        for number in range(bags.table.size):
            filled[group_of(bags, number)] += 1
        starts[0] = 0
        for group in range(<size_t>2 * KINDS):
            starts[group + 1] = starts[group] + filled[group]
            filled[group] = starts[group]
        for number in range(bags.table.size):
            group = group_of(bags, number)
            index = filled[group]
            filled[group] += 1
            (<Bag*>memory.data)[index].weight = bags.value_at(number)[0]
            bags.value_at(number)[0] = <uint64_t>index << 32 | index - starts[group // 2 * 2] + 1
    kinds = {}
    for number in range(<size_t>KINDS):
        if starts[2 * number] < starts[2 * number + 2]:
            kinds[divmod(number, STONES)] = new_kind(memory, starts + 2 * number, width)
    return kinds


cdef Kind new_kind(Buffer memory, const uint32_t* starts, int width):
    """The kind whose two groups begin and end at `starts`."""
    cdef Kind kind = Kind()
    kind.memory, kind.bags, kind.width = memory, <Bag*>memory.data + starts[0], width
    kind.credited, kind.count = starts[1] - starts[0], starts[2] - starts[0]
    return kind


cdef int link_bags(KeyTable bags, Bag* placed, int rows) except -1 nogil:
    """Give each bag its towers, and the places of the bags with one stone fewer."""
    cdef uint64_t key, tower, rest, lower
    cdef size_t number
    cdef int column
    cdef Bag* bag
    for number in range(bags.table.size):
        if number & TOWER_MASK == 0:
            poll(bags.control)
        key, bag = bags.table.keys[number], placed + (bags.value_at(number)[0] >> 32)
        for column in range(highest_bit(key) // TOWER_BITS + 1):
            bag.towers[column] = tower = key >> column * TOWER_BITS & TOWER_MASK
            bag.open_columns += highest_bit(tower) < rows
            if tower > 1:
                lower = ((<uint64_t>1) << column * TOWER_BITS) - 1
                rest = with_tower(key & lower | key >> TOWER_BITS & ~lower, tower >> 1)
                bag.sources[tower & 1][column] = <uint32_t>bags.value_at(
                    number_key(&bags.table, &rest, 1))[0]
    return 0
