"""The native loops of the statistics: random games, and the runs of an estimate."""
cimport cython
from libc.math cimport INFINITY, ceil, exp, log, sqrt
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from gomoku_fast._engines.packed cimport (
    FALLING, WORDS, Packed, add_stone, fits_packed, flip_bits, pack, would_win,
)
from gomoku_fast._game.cells cimport EMPTY, Grid, cell_at, game_over
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._game.rules cimport FREESTYLE, winner_after
from gomoku_fast._runtime.control cimport (
    Arena, Control, Signals, Watch, interrupted, must_stop, new_watch, report_work, take_ticket,
)
from gomoku_fast._runtime.rng cimport Rng, random_below, random_share, seeded_rng

from gomoku_fast._game.position import private_board
from gomoku_fast._runtime.checks import whole_number

include "scratch.pxi"
include "playouts.pxi"
include "walkers.pxi"
