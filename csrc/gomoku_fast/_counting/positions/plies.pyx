# cython: infer_types=True
"""All positions after one more move at a time, each with the move sequences that lead to it.

A key has two bits for each cell that can differ: 0 if it is empty, and otherwise 1 + its colour.
Of a position's images under some symmetries only the lowest key is kept, with the sequences to
all of them. A position in which the game has ended is kept with no sequences.

For the chances of random play, the first position gets a whole number of shares instead of one
sequence, and each position divides its shares evenly among its moves.
"""
cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from gomoku_fast._game.cells cimport EMPTY, Cell, Grid, is_open
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._game.rules cimport winner_after
from gomoku_fast._runtime.control cimport Arena, Control, Watch, interrupted, new_watch, poll
from gomoku_fast._runtime.key_table cimport KeyTable, hash_key
from gomoku_fast._runtime.limbs cimport add_multiple, as_integer
from gomoku_fast._runtime.native cimport prefetch

cdef enum:
    POLL_CELLS = 1 << 16


cdef struct Child:
    int winner
    int images  # how many different positions its key stands for


cdef inline void set_stone(uint64_t* key, int place, int stone) noexcept nogil:
    """Put a stone on a place of a key that has none."""
    key[place >> 5] |= <uint64_t>(stone + 1) << 2 * (place & 31)


cdef void divide(uint64_t* number, size_t limbs, uint32_t divisor) noexcept nogil:
    """Divide a long number in place, half a limb at a time."""
    cdef uint64_t high, low, rest = 0
    for limb in reversed(range(limbs)):
        high = rest << 32 | number[limb] >> 32
        low = high % divisor << 32 | number[limb] & 0xFFFFFFFFU
        number[limb], rest = high // divisor << 32 | low // divisor, low % divisor


@cython.final
cdef class Plies:
    """Takes `board` as its scratch. A symmetry lists each cell's image by its place in `cells`.

    `shares`, unless 0, must be a multiple of the product of the choices along any game.
    """

    cdef LinkedBoard board
    cdef Control control
    cdef Arena memory
    cdef Cell** cells
    cdef int* places  # for each symmetry, where each cell goes
    cdef uint64_t* images  # the keys of one position under each symmetry
    cdef uint64_t* child_keys  # and a spare one after them
    cdef Child* children
    cdef uint64_t* sums  # the sequences of the new move by its winner: BLACK, WHITE or EMPTY
    cdef KeyTable layer
    cdef KeyTable reached  # None if the next layer is not kept
    cdef int cell_count, symmetry_count, words, limbs, turn
    cdef bint divides  # the values are shares, not sequences
    cdef object running  # the sequences that lead to the layer
    cdef readonly uint64_t positions  # in the latest layer
    cdef readonly uint64_t classes  # the same, up to the symmetries

    def __cinit__(self, LinkedBoard board not None, Control control not None, list cells not None,
                  list symmetries not None, shares):
        cdef int place, count = len(cells)
        if not (cells and symmetries) or any(sorted(s) != list(range(count)) for s in symmetries):
            raise ValueError("these are no symmetries of the cells")
        self.board, self.control, self.turn = board, control, board.ready().turn
        self.cell_count, self.symmetry_count, self.words = count, len(symmetries), count // 32 + 1
        self.memory = Arena(control)
        self.cells = <Cell**>self.memory.array(count, sizeof(Cell*))
        self.places = <int*>self.memory.array(self.symmetry_count * count, sizeof(int))
        self.images = <uint64_t*>self.memory.array(self.symmetry_count, 8 * self.words)
        self.child_keys = <uint64_t*>self.memory.array(count + 1, 8 * self.words)
        self.children = <Child*>self.memory.array(count, sizeof(Child))
        for place, image in enumerate([image for each in symmetries for image in each]):
            self.places[place] = image
        for place, (row, col) in enumerate(cells):
            self.cells[place] = board.find(row, col)
            if self.cells[place].stone != EMPTY:
                set_stone(self.images, place, self.cells[place].stone)
        self.divides, self.running, self.positions, self.classes = shares > 0, shares or 1, 1, 1
        self.layer = KeyTable(control, self.words, shares.bit_length() // 64 + 1, 1, count <= 16)
        for place in range(<int>self.layer.value_words):
            limb = self.running >> 64 * place & 0xFFFFFFFFFFFFFFFF
            self.layer.value_for(self.images)[place] = limb

    def advance(self, bint keep):
        """Make one more move: the sequences that Black wins by it, that White wins, and the rest.

        Only if the new positions are kept can they be counted, and moved on from.
        """
        cdef Watch watch = new_watch(self.control, POLL_CELLS)
        cdef size_t number
        if self.layer is None:
            raise ValueError("the positions were not kept")
        self.limbs = (self.running * self.cell_count).bit_length() // 64 + 1
        self.limbs = max(self.limbs, <int>self.layer.value_words)
        self.sums = <uint64_t*>self.memory.array(3 * self.limbs, 8)
        self.layer.slot_memory, self.positions = None, 0
        self.reached = KeyTable(self.control, self.words, self.limbs, self.layer.table.size,
                                self.layer.table.narrow) if keep else None
        with nogil:
            for number in range(self.layer.table.size):
                self.expand(number)
                if interrupted(&watch, self.cell_count * self.words):
                    poll(self.control)
        self.layer, self.turn = self.reached, self.turn ^ 1
        self.classes = self.layer.table.size if keep else 0
        black, white, self.running = [as_integer(self.sums + number * self.limbs, self.limbs)
                                      for number in range(3)]
        return black, white, self.running

    cdef int expand(self, size_t number) except -1 nogil:
        """Hand one position's sequences to its successors."""
        cdef uint64_t* ways = self.layer.value_at(number)
        cdef uint64_t any_way = 0
        cdef size_t known, limb, limbs = self.layer.value_words
        cdef int child, children
        for limb in range(limbs):
            any_way |= ways[limb]
        if any_way == 0:
            return 0
        self.set_up(self.layer.table.keys + number * self.words)
        children = self.list_children()
        if self.divides and children:
            divide(ways, limbs, children)
        for child in range(children):
            add_multiple(self.sums + self.children[child].winner * self.limbs, ways, limbs, 1)
            if self.reached is not None:
                known = self.reached.table.size
                value = self.reached.value_for(self.child_keys + child * self.words)
                self.positions += (self.reached.table.size - known) * self.children[child].images
                if self.children[child].winner == EMPTY:
                    add_multiple(value, ways, limbs, 1)
        return 0

    cdef void set_up(self, const uint64_t* key) noexcept nogil:
        """Put a key's stones on the linked cells, and work out its images."""
        cdef int place, symmetry, code
        memset(self.images, 0, 8 * self.symmetry_count * self.words)
        for place in range(self.cell_count):
            code = key[place >> 5] >> 2 * (place & 31) & 3
            self.cells[place].stone = code - 1 if code else EMPTY
            for symmetry in range(self.symmetry_count):  # an empty cell adds no bits
                set_stone(self.images + symmetry * self.words,
                          self.places[symmetry * self.cell_count + place], code - 1)

    cdef int list_children(self) noexcept nogil:
        """Describe each legal move of the position that is set up, and return their number."""
        cdef Grid* grid = &self.board.grid
        cdef int place, count = 0
        for place in range(self.cell_count):
            if is_open(grid, self.cells[place]):
                self.children[count].winner = winner_after(grid, self.cells[place], self.turn)
                if self.reached is not None:
                    key = self.child_keys + count * self.words
                    self.children[count].images = self.lowest_image(place, key)
                    prefetch(self.reached.table.slots
                             + (hash_key(key, self.words) >> self.reached.table.shift))
                count += 1
        return count

    cdef int lowest_image(self, int place, uint64_t* lowest) noexcept nogil:
        """Write the lowest key after a move, and return how many different images there are."""
        cdef uint64_t* key = self.child_keys + self.cell_count * self.words
        cdef int symmetry, order, equal = 0
        for symmetry in range(self.symmetry_count):
            memcpy(key, self.images + symmetry * self.words, 8 * self.words)
            set_stone(key, self.places[symmetry * self.cell_count + place], self.turn)
            order = memcmp(key, lowest, 8 * self.words) if symmetry else -1
            if order < 0:
                memcpy(lowest, key, 8 * self.words)
                equal = 0
            equal += order <= 0
        return self.symmetry_count // equal
