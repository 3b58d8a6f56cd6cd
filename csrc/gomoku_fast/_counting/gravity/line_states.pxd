# What decided cells tell the future about one colour: which of its lines are still possible.
#
# A line's remainder is its undecided cells. A line is *open* if it has both decided and
# undecided cells; of open lines with equal remainders one is kept, and none whose remainder
# holds a wholly undecided line. A state has one bit for each open line, set if that line's
# remainder contains the remainder of a line that is still possible. So two pasts have the same
# bits exactly when the same sets of further stones complete a line, and merging them is exact.
cimport cython
from libc.stdint cimport uint32_t, uint64_t

from gomoku_fast._runtime.control cimport Buffer, Control
from gomoku_fast._runtime.key_table cimport KeyTable

cdef enum:
    MAX_CELLS = 4096
    CELL_WORDS = 64
    COMPLETED = 0x7FFFFFFF  # in place of a state's number: the stone made a line


cdef struct Span:
    int low  # the words of a line's cell set that are not 0: low <= word < high
    int high


cdef struct States:  # all states of one colour, for one set of decided cells
    int* lines  # the open lines; bit i of a state stands for lines[i]
    int line_count
    uint64_t* bits  # state_words(line_count) words for each state
    size_t count


cdef inline int state_words(int line_count) noexcept nogil:
    """The words in a state."""
    return line_count // 64 + 1


@cython.final
cdef class LineSet:
    cdef readonly int count
    cdef readonly int cells
    cdef int words  # in a set of cells
    cdef uint64_t* sets  # each line's cells
    cdef Span* spans
    cdef int* first_with  # lines are sorted: those from first_with[c] on start at c or later
    cdef int* mirror  # each line's mirror image; the line itself if none was given
    cdef Buffer memory

    cdef int store(self, int line, cells) except -1
    cdef bint within(self, int line, const uint64_t* cells) noexcept nogil
    cdef bint avoids(self, int line, const uint64_t* cells) noexcept nogil
    cdef bint covered(self, int line, int by, const uint64_t* undecided) noexcept nogil
    cdef bint holds_whole_line(self, int line, const uint64_t* undecided) noexcept nogil
    cdef int find_open(self, const uint64_t* undecided, int* found) noexcept nogil


@cython.final
cdef class Stepper:
    cdef Control control
    cdef LineSet lines
    cdef KeyTable reached  # numbers the target's states
    cdef States target  # its lines live in `memory` and its bits in `reached`
    cdef uint64_t undecided[CELL_WORDS]  # in the target
    cdef Buffer memory
    cdef Buffer image_memory
    cdef uint64_t* images  # for each source line, the target bits that it sets
    cdef uint64_t* started  # the target bits set by lines whose first decided cell this is
    cdef uint64_t* through  # the source bits of lines through the cell
    cdef uint64_t* completing  # the source bits of lines that lack only the cell
    cdef uint64_t* successor  # scratch
    cdef bint always_completes  # the cell is a line by itself

    cdef int aim(self, const uint64_t* undecided, size_t expected) except -1 nogil
    cdef void add_image(self, int line, uint64_t* bits) noexcept nogil
    cdef int prepare(self, States* source, int cell, bint mirrored) except -1 nogil
    cdef void start_lines(self, int cell) noexcept nogil
    cdef uint32_t follow(self, const uint64_t* state, int words, bint own) noexcept nogil
    cdef int advance(self, States* source, bint own, uint32_t* numbers) except -1 nogil
