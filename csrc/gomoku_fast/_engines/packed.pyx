"""Packs a linked board into bit words. The .pxd has their layout."""
from libc.string cimport memset

from gomoku_fast._game.cells cimport EMPTY, cell_at

LARGEST_SIDE = PACKED_SIDE


cdef int pack(Packed* packed, Grid* grid) except -1:
    """Fill `packed` from a linked board."""
    cdef int row, col, stone
    if not fits_packed(grid):
        raise ValueError(f"a packed board has at most {LARGEST_SIDE} rows and columns")
    memset(packed, 0, sizeof(Packed))
    packed.rows, packed.cols, packed.longer_side = grid.rows, grid.cols, max(grid.rows, grid.cols)
    packed.in_a_row, packed.gravity, packed.turn = grid.in_a_row, grid.gravity, grid.turn
    for row in range(grid.rows):
        for col in range(grid.cols):
            stone = cell_at(grid, row, col).stone
            if stone != EMPTY:
                flip_bits(packed, stone, row, col)
                packed.heights[col] += 1
    return 0
