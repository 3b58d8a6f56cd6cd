# A profile holds the merged states of all positions with the same column heights. It is a sparse
# matrix: a row is a state of colour 0, a column one of colour 1, and an entry is the number of
# move sequences, or ways, that lead to that pair.
cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from gomoku_fast._counting.gravity.line_states cimport LineSet, States, Stepper
from gomoku_fast._counting.gravity.storage cimport Scratch
from gomoku_fast._runtime.control cimport Control


cdef struct Profile:
    States colours[2]
    uint32_t* starts  # the first entry of each row, and then the number of entries
    uint8_t* entries  # row by row; each is a field for its column and one for its ways
    uint32_t count  # of entries
    short column_bytes
    short way_bytes


cdef struct Move:  # one source of a profile
    Profile* source
    Move* next  # to the same profile, or NULL
    uint32_t* arrivals[2]  # while that is built: its row for each row, and column for each column
    int cell  # that gets the stone
    char colour
    char mirrored  # the true source is the mirror image of `source`


cdef struct Reader:  # turns the entries of one source into those of the target
    const uint32_t* columns  # where each arrives
    uint64_t column_mask
    uint64_t way_mask
    size_t column_bytes
    size_t entry_bytes


cdef struct Run:  # a row of a source
    const uint8_t* entries
    const Reader* reader
    uint32_t count
    uint32_t row  # in the target


@cython.final
cdef class Merger:
    cdef Control control
    cdef Stepper rows
    cdef Stepper columns
    cdef Scratch arrival_memory
    cdef Scratch number_memory
    cdef Scratch run_memory
    cdef Scratch batch_memory
    cdef Scratch sum_memory

    cdef uint32_t* by_row  # a number for each row of the target
    cdef uint32_t* by_column
    cdef uint64_t* latest  # for each column: the row of its latest sum, above ~(that sum's number)
    cdef uint64_t* batch  # some entries of the sources, in the form of sums
    cdef uint32_t* numbers  # for each of those, ~(the number of its sum)
    cdef Run* runs  # in the order of their rows
    cdef size_t run_count
    cdef int limbs  # of the ways in a sum
    cdef uint64_t* sums  # the target's entries: a word with the row above the column, and the ways
    cdef size_t spare_sum  # takes the ways that complete a line of colour 1
    cdef Profile shape  # the sizes of the result

    cdef void use(self, LineSet first, LineSet second)
    cdef size_t merge(self, Move* moves, const uint64_t* empty, int limbs) except 0 nogil
    cdef int step_colour(self, Stepper stepper, Move* moves, int colour,
                         const uint64_t* empty) except -1 nogil
    cdef int make_room(self, Move* moves) except -1 nogil
    cdef int sort_runs(self, Move* moves) except -1 nogil
    cdef int add_runs(self) except -1 nogil
    cdef void measure(self) noexcept nogil
    cdef Profile* store(self, void* place, uint64_t* total) noexcept nogil


cdef Profile* starting_profile() noexcept nogil
