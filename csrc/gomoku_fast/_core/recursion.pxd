from gomoku_fast._core.cells cimport Grid
from gomoku_fast._core.control cimport Control


cdef tuple count_continuations(Grid* grid, Control control)
