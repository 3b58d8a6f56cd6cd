"""Packs a linked board into bit words, and plays a random game. The .pxd has the words' layout."""
from libc.string cimport memset

from gomoku_fast._game.cells cimport EMPTY, Cell, cell_at, game_over, put_stone
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._game.rules cimport FREESTYLE
from gomoku_fast._runtime.rng cimport Rng, random_below, seeded_rng

from gomoku_fast._game.stone import Stone

LARGEST_SIDE = PACKED_SIDE

cdef tuple WINNERS = (*Stone, None)  # for BLACK, WHITE and EMPTY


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


cdef void play_to_the_end(LinkedBoard board, Rng rng):
    """Make random moves. Packed words, where they apply, find a line faster than the links do."""
    cdef Grid* grid = board.ready()
    cdef bint is_packed = fits_packed(grid) and grid.rule == FREESTYLE
    cdef Packed packed
    cdef Cell* cell
    if is_packed:
        pack(&packed, grid)
    while not game_over(grid):
        cell = grid.open_cells[random_below(&rng, grid.open_count)]
        if is_packed and not add_stone(packed.words[grid.turn], cell.row, cell.col,
                                       packed.longer_side, packed.in_a_row):
            board.history.push_pair(cell.row, cell.col)
            put_stone(grid, cell)
        else:
            board.make_move(cell)


def playout_winner(LinkedBoard board not None, uint64_t seed):
    """Play randomly to the end, take all of it back, and return the Stone that won, or None."""
    board.ready()
    cdef Py_ssize_t made = board.history.size
    try:
        play_to_the_end(board, seeded_rng(seed, 0))
        return WINNERS[board.grid.winner]
    finally:
        while board.history.size > made:
            board.take_back()
