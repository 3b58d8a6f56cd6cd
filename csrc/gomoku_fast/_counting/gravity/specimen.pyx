"""One profile without the rest of its layer, to measure how large profiles are.

It is built along a single order of its cells. Any colour may come next, so that the colourings of
other orders turn up too, but neither may lead by more than a few stones.
"""
cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from gomoku_fast._counting.gravity.frame cimport CELL_WORDS, Frame
from gomoku_fast._counting.gravity.profiles cimport Merger, Move, Profile, starting_profile
from gomoku_fast._counting.gravity.storage cimport flip_bit
from gomoku_fast._runtime.control cimport Buffer

cdef enum:
    EVEN = 2  # the place of the profile in which the colours have had their turns
    LEADS = 2 * EVEN + 1


@cython.final
cdef class Specimen:
    """Made from a Frame it is the start, and `after` gives all others."""

    cdef Frame frame
    cdef uint64_t[CELL_WORDS] empty
    cdef Profile* profiles[LEADS]  # by the stones of colour 0; NULL for those without an entry
    cdef list memory
    cdef int colour  # whose turn it is
    cdef readonly size_t entries  # of the real profile
    cdef readonly size_t size  # its bytes, without the ways
    cdef readonly size_t load  # its entries, rows and columns
    cdef readonly size_t carried  # the load that the last step moved
    cdef readonly int merges  # the profiles that the last step built

    def __cinit__(self, Frame frame not None, bint is_start=True):
        self.frame, self.memory = frame, []
        if is_start:
            frame.read_cells(self.empty, range(frame.count))
            self.profiles[EVEN], self.entries = starting_profile(), 1

    def after(self, Merger merger not None, int cell):
        """The specimen with a stone on one more cell, or None if that always makes a line."""
        cdef Specimen child = Specimen(self.frame, False)
        cdef Move[2] moves
        cdef Move* first
        cdef int lead, colour, before
        memcpy(child.empty, self.empty, sizeof(self.empty))
        flip_bit(child.empty, cell)
        child.colour = 1 - self.colour
        merger.use(self.frame.first, self.frame.second)
        for lead in range(LEADS):
            first = NULL
            for colour in range(2):
                before = lead + colour - self.colour
                if (0 <= before < LEADS and self.profiles[before] != NULL
                        and self.frame.cells[cell].barred != colour):
                    moves[colour] = Move(self.profiles[before], first, [NULL, NULL], cell, colour,
                                         False)
                    first = &moves[colour]
                    child.carried += load_of(first.source)
            if first != NULL:
                child.build(merger, first, lead)
        return child if child.memory else None

    cdef int build(self, Merger merger, Move* moves, int lead) except -1:
        """Build one of the profiles. Its ways mean nothing, and may overflow."""
        cdef Buffer block
        cdef size_t size
        cdef uint64_t total = 0
        with nogil:
            size = merger.merge(moves, self.empty, 1)
        self.merges += 1
        if merger.shape.count:
            block = Buffer(self.frame.control, size)
            self.memory.append(block)
            self.profiles[lead] = merger.store(block.data, &total)
            if lead == EVEN:
                self.entries, self.load = merger.shape.count, load_of(&merger.shape)
                self.size = size - self.entries * merger.shape.way_bytes
        return 0


cdef size_t load_of(Profile* profile) noexcept:
    """What a move from a profile has to handle. States with many open lines weigh more."""
    cdef size_t width = 1 + profile.colours[0].line_count // 40
    return profile.count + width * width * (profile.colours[0].count + profile.colours[1].count)
