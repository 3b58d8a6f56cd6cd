# The state of one search, which one thread owns.
from libc.stdint cimport int16_t, int64_t

from gomoku_fast._engines.packed cimport PACKED_CELLS
from gomoku_fast._runtime.control cimport Watch, interrupted
from gomoku_fast.players._field cimport MAX_PLY, Field
from gomoku_fast.players._network cimport Sight
from gomoku_fast.players._table cimport ScoreTable

cdef enum:
    PLY = 8  # depth is counted in eighths of a move
    CLOCK_EVERY = 64  # nodes

cdef enum Mode:
    SELECTIVE  # tries only moves near the stones, and not all of them
    THOROUGH  # tries every defence before it calls a position lost
    EXHAUSTIVE  # tries everything to the end of the game: 0 is a proved draw


cdef struct Search:
    Field field
    Sight sight
    ScoreTable table
    Mode mode
    Watch watch  # it pauses at the end of this stage of the search
    int64_t nodes
    int64_t node_limit
    bint stopped  # once set, no score that is returned means anything
    int* move_stack  # room for field.cells + 1 moves at each ply
    int killers[MAX_PLY]  # the move that last refuted a sibling
    int16_t history[2][PACKED_CELLS]  # how often a move was the best of late


cdef inline bint count_node(Search* search) noexcept nogil:
    """Count a position, and say whether the search has to stop."""
    search.nodes += 1
    if search.nodes > search.node_limit or interrupted(&search.watch, 1):
        search.stopped = True
    return search.stopped
