# What the filled cells tell the future about one colour: which of its lines are still possible.
#
# A line's remainder is its empty cells. A line is *open* if it has both filled and empty cells;
# of open lines with equal remainders one is kept. A state has one bit for each open line, set if
# that line's remainder contains the remainder of a line that is still possible. So two pasts have
# the same bits when the same sets of further stones complete a line, and merging them is exact.
cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from gomoku_fast._counting.gravity.storage cimport Scratch
from gomoku_fast._runtime.control cimport Buffer

cdef enum:
    COMPLETED = 0  # the number of the state in which a stone has made a line


cdef struct States:  # one colour's states in a profile
    int* lines  # the open lines; bit i of a state stands for lines[i]
    uint8_t* bits  # a field of state_bytes(line_count) for each state
    uint32_t count
    int line_count


cdef struct Lists:  # list i is items[starts[i]:starts[i + 1]]
    int* starts
    int* items


cdef inline int state_bytes(int line_count) noexcept nogil:
    """The size of a stored state."""
    return (line_count + 7) // 8


@cython.final
cdef class LineSet:
    cdef int count
    cdef int cell_count
    cdef Lists cells  # of each line
    cdef Lists through  # the lines through each cell
    cdef int* mirror  # each line's mirror image
    cdef Buffer memory


@cython.final
cdef class Stepper:
    cdef LineSet line_set
    cdef Scratch line_memory
    cdef Scratch bit_memory
    cdef Scratch state_memory

    cdef int* lines  # the target's open lines
    cdef int line_count
    cdef int words  # in a state of the target, with at least one bit to spare
    cdef int* lacking  # for each line, the size of its remainder
    cdef int* blocked_at  # for each line, -1 or one of its cells
    cdef uint64_t* holders  # for each cell, the open lines that lack it; all bits if it is filled
    cdef uint64_t* images  # for each line, the bits that it sets; all bits if it is complete
    cdef uint64_t* tables  # for each word, byte of a source state and value: the bits that it sets

    cdef uint64_t* states  # the target's, by number
    cdef uint32_t count
    cdef uint32_t* slots  # of their hash table: 0, or a state's number + 1
    cdef int slot_bits

    cdef int aim(self, const uint64_t* empty, size_t most_states) except -1 nogil
    cdef int count_lacking(self, const uint64_t* empty) noexcept nogil
    cdef void find_image(self, int line) noexcept nogil
    cdef bint is_repeated(self, int line) noexcept nogil
    cdef void choose_lines(self, const uint64_t* empty) noexcept nogil
    cdef int clear_states(self, size_t most_states) except -1 nogil
    cdef void tabulate(self, States* source, int cell, bint mirrored, bint own) noexcept nogil
    cdef void advance(self, States* source, int cell, bint mirrored, bint own,
                      uint32_t* numbers) noexcept nogil
    cdef void store(self, States* stored, const uint32_t* in_use) noexcept nogil
