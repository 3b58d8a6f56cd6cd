from gomoku_fast._game.cells cimport Grid
from gomoku_fast._runtime.control cimport Control


cdef tuple count_continuations(Grid* grid, Control control)
