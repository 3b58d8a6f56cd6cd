"""One thread's own copy of a position, to play random games on."""
from gomoku_fast._engines.packed cimport fits_packed, pack
from gomoku_fast._game.cells cimport game_over
from gomoku_fast._game.rules cimport FREESTYLE
from gomoku_fast._runtime.control cimport Control

from gomoku_fast._game.position import private_board


cdef class ScratchBoard:
    """The stones of `board`, packed if they fit, and a list of its empty cells."""

    def __cinit__(self, LinkedBoard board not None, Control control not None):
        self.twin = private_board(board)
        cdef Grid* grid = &self.twin.grid
        cdef int row, col
        self.rows, self.cols, self.gravity = grid.rows, grid.cols, grid.gravity
        self.mover = grid.turn
        if fits_packed(grid) and grid.rule == FREESTYLE:
            pack(&self.stones.packed, grid)
        else:
            self.stones.linked = grid
        self.memory = Buffer(control, grid.cols * (sizeof(int) + grid.rows * sizeof(Spot)))
        self.room = <int*>self.memory.data
        self.spots = <Spot*>(self.room + grid.cols)
        for row in range(0 if game_over(grid) else grid.rows):
            for col in range(grid.cols):
                if cell_at(grid, row, col).stone == EMPTY:
                    self.spots[self.empty] = spot_at(row, col)
                    self.empty += 1
                    self.room[col] += 1
