# The search of the Maker-Breaker game.
from libc.stdint cimport int8_t, uint64_t

from gomoku_fast._solving.effort cimport Effort, Outcome
from gomoku_fast._solving.hypergraph cimport GRAPH_CELLS, Graph
from gomoku_fast._solving.table cimport Slots

cdef enum:
    GRAPH_LEVELS = GRAPH_CELLS + 2  # each level of the search has fewer cells than the last
    SYMMETRIES = 7  # of a square, besides the identity
    BREAKER_KEY_WORDS = 3
    BREAKER_EXTRA_WORDS = 1  # the zone


cdef struct Numbering:
    uint64_t tag  # tells this numbering from all others in the table
    int symmetries  # candidates: each permutes the cells, and is checked on the lines before use
    int8_t images[SYMMETRIES][GRAPH_CELLS]


cdef struct Breaker:
    Slots* slots
    Effort* effort
    Numbering* numbering
    int reply  # the move of the last defender_moves() that held; NO_CELL if any move does
    Graph levels[GRAPH_LEVELS]  # the first is the position to decide


# `graph` is one of the levels. The functions overwrite it, and those after it.
cdef Outcome attacker_moves(Breaker* search, Graph* graph, uint64_t* zone) noexcept nogil
cdef Outcome defender_moves(Breaker* search, Graph* graph, uint64_t* zone) noexcept nogil
