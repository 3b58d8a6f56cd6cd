"""The native form of a slice. The .pxd describes it."""
cimport cython
from libc.string cimport memset

from gomoku_fast._counting.gravity.storage cimport flip_bit

MOST_EMPTY_CELLS = 64 * (CELL_WORDS - 1)


@cython.final
cdef class Frame:
    """Made from a tuple with the fields of a Cell for each cell, and each colour's lines."""

    def __cinit__(self, Control control not None, list cells not None, LineSet first not None,
                  LineSet second not None):
        if not len(cells) == first.cell_count == second.cell_count <= MOST_EMPTY_CELLS:
            raise ValueError("the cells do not suit the lines")
        self.control, self.first, self.second = control, first, second
        self.count, self.words = len(cells), len(cells) // 64 + 1
        self.memory = Buffer(control, self.count * sizeof(Cell))
        self.cells = <Cell*>self.memory.data
        for number, (mirror, is_lowest, barred) in enumerate(cells):
            self.cells[number] = Cell(mirror, is_lowest, barred)
            self.columns += is_lowest

    cdef int read_cells(self, uint64_t* bits, cells) except -1:
        """Write a set of different cells."""
        memset(bits, 0, 8 * self.words)
        for cell in cells:
            flip_bit(bits, cell)
        return 0
