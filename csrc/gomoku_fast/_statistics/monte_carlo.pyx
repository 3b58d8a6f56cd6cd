"""The native loops of the statistics: random games, batches, and the runs of an estimate."""
cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.math cimport INFINITY, ceil, exp, log, sqrt
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from gomoku_fast._common.packed cimport (
    FALLING, WORDS, Packed, add_stone, any_line, fits_packed, flip_bits, pack, would_win,
)
from gomoku_fast._game.cells cimport AXES, EMPTY, Cell, Grid, cell_at, game_over, run_length
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._game.rules cimport FREESTYLE, winner_after
from gomoku_fast._runtime.control cimport (
    Arena, Control, Watch, interrupted, must_stop, new_watch, report_work, take_ticket,
)
from gomoku_fast._runtime.rng cimport Rng, random_below, random_share, random_word, seeded_rng

from gomoku_fast._game.position import private_board
from gomoku_fast._runtime.checks import whole_number


cdef struct LogSum:  # a sum too large for a double: amount * exp(scale)
    double scale
    double amount


cdef inline void add_term(LogSum* total, double log_factor, double amount) noexcept nogil:
    """Add amount * exp(log_factor)."""
    if log_factor > total.scale:
        total.amount *= exp(total.scale - log_factor)
        total.scale = log_factor
    total.amount += amount * exp(log_factor - total.scale)


cdef class Estimator:
    """A way to estimate the number of games without bias. One serves one thread at a time."""

    cdef Control control
    cdef bint running  # changed only under the GIL

    cdef LogSum run(self, Rng rng) noexcept nogil:
        """The games, as one independent run sees them."""
        return LogSum(0, 1)

    def log_games(self, uint64_t seed, uint64_t number):
        """The natural logarithm of run `number`'s estimate; None if the job was stopped."""
        cdef LogSum games
        if self.running:
            raise RuntimeError("an estimator serves one thread at a time")
        self.running = True
        with nogil:
            games = self.run(seeded_rng(seed, number))
        self.running = False
        return None if self.control.must_stop else games.scale + log(games.amount)


include "scratch.pxi"
include "playouts.pxi"
include "batch.pxi"
include "walkers.pxi"
include "colourings.pxi"
