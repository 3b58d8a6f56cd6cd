# cython: infer_types=True
"""Exact winners and best moves: the table, and a search through the opening that leads into it.

The table leaves out players who may add only 0, 1 or 2 stones so far. That lasts for their first
three takes at most, so a memoised search crosses those few positions.
"""
cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t

from gomoku_fast._runtime.control cimport (
    Arena, Buffer, Control, Watch, interrupted, new_watch, poll, report_work,
)
from gomoku_fast._runtime.key_table cimport KeyTable
from nim._common.sorted_piles cimport end_of_run, resize_pile
from nim._game.rules cimport (
    ADD_LEFT, BAN, EXTRA, EXTRA_TURN, MISERE, MOST, PLAYER_SHIFT, PROSPECTS, Side, Status,
    adds_left, after_move, after_skips, is_legal, is_stuck, mover_of, moves_again, new_side,
    new_status, player_of, side_after, waiter_of,
)
from nim._game.state cimport GameState

from gomoku_fast._runtime.budget import short_of_memory
from nim._common.jobs import TOO_MANY_SETS, count_sets, reachable_shapes, too_large
from nim._game.moves import as_move

include "winners.pxi"

MAX_PILES = 1000  # the search recurses once for each pile that a run of extra turns empties
MAX_STONES = 4_000_000_000  # a pile is 32 bits

cdef enum:
    UNKNOWN, LOST, WON

cdef enum:
    OWN_MOVES_AHEAD = 4  # how far a loser follows their own extra turns


@cython.final
cdef class Solver:
    """Knows the winner of every position that can follow the one that `game` has now."""

    cdef list shapes
    cdef int rule_set
    cdef Py_ssize_t pile_count
    cdef WinnerTable table  # None until it is filled
    cdef KeyTable opening  # from a set's number and a Status, to LOST or WON
    cdef Control control
    cdef Buffer scratch  # the sorted piles of the search
    cdef bint searching  # one thread at a time
    cdef readonly object sets  # to be judged, over all sweeps; TOO_MANY_SETS or more if hopeless

    def __cinit__(self, GameState game not None):
        cdef list piles = []
        cdef Status status = game.snapshot(piles)
        if game.max_take != MOST or game.rule_set & MISERE:
            raise ValueError("the table knows only the exercise's game and its extensions")
        self.rule_set, self.pile_count = game.rule_set, len(piles)
        self.shapes = reachable_shapes(piles, adds_left(status))
        self.sets = sum(map(count_sets, self.shapes))
        if len(self.shapes[0]) > MAX_PILES or max(piles) > MAX_STONES:
            self.sets = TOO_MANY_SETS

    @property
    def effort(self):
        """Roughly proportional to the time that the table takes."""
        return self.sets * (len(self.shapes[0]) + 4)

    def fill(self, Control control not None):
        """Compute the table. `control` pays for it, and can stop this and all later searches."""
        if self.sets >= TOO_MANY_SETS:
            raise too_large("to solve")
        widest = self.shapes[len(self.shapes) - 1]
        size = 8 * (count_sets(widest) * (2 if self.rule_set & EXTRA_TURN else 1) + sum(widest))
        if size > control.memory_left:
            raise short_of_memory("piles", size, control.memory_left)
        cdef WinnerTable table = WinnerTable(self.shapes, self.rule_set, control)
        cdef KeyTable opening = KeyTable(control, 1)
        cdef Buffer scratch = Buffer(control, 4 * table.width)
        if self.table is None:
            self.opening, self.scratch, self.control = opening, scratch, control
            self.table = table

    cdef list covered_piles(self, GameState game, Status* status):
        """The game's sorted piles and its Status if the table holds them, or else None."""
        cdef list piles = []
        status[0] = game.snapshot(piles)
        cdef int adds_made = len(self.shapes) - 1 - adds_left(status[0])
        if (self.table is None or game.rule_set != self.rule_set or game.max_take != MOST
                or len(piles) != self.pile_count or adds_made < 0):
            return None
        piles.sort()
        cdef Py_ssize_t place, unused = self.pile_count - self.table.width
        cdef list bounds = self.shapes[adds_made]
        if unused and piles[unused - 1]:
            return None
        for place in range(self.table.width):
            if piles[unused + place] > bounds[place]:
                return None
        return piles[unused:]

    def covers(self, GameState game not None):
        """Whether `winner` can answer for this game."""
        cdef Status status
        return self.covered_piles(game, &status) is not None

    def winner(self, GameState game not None):
        """Who wins under perfect play: 0 or 1."""
        cdef Status status
        cdef list covered = self.covered_piles(game, &status)
        if covered is None:
            raise ValueError("this position is not in the table")
        if self.searching:
            raise RuntimeError("another thread is using this solver")
        cdef uint32_t* piles = <uint32_t*>self.scratch.data
        cdef int place, wins
        self.searching = True
        try:
            for place in range(self.table.width):
                piles[place] = covered[place]
            with nogil:
                wins = self.mover_wins(piles, status)
        finally:
            self.searching = False
        return player_of(status) if wins else 1 - player_of(status)

    def best_move(self, GameState game not None):
        """A winning move that takes most, or the one that leaves the fewest right answers."""
        cdef Chooser chooser = Chooser(game, self.winner)
        cdef list moves = chooser.distinct_moves()
        if self.winner(game) == player_of(game.status):
            change, pile, _ = next(move for move in sorted(moves) if chooser.wins(move))
        else:
            moves.sort(key=lambda move: -move[0])  # among equals, make the game last
            change, pile, _ = min(moves, key=lambda move: chooser.resistance(move, OWN_MOVES_AHEAD))
        return as_move(pile, change)

    cdef int mover_wins(self, uint32_t* piles, Status status) except -1 nogil:
        """1 or 0, from the table, from memory, or by search."""
        cdef int64_t rank = self.table.rank_of(piles)
        if rank == 0:
            return False
        if is_tabled(status):
            return self.table.mover_wins(rank, status)
        cdef uint64_t key = rank << PLAYER_SHIFT | status & PROSPECTS
        cdef uint64_t verdict = self.opening.value_for(&key)[0]
        if verdict == UNKNOWN:
            poll(self.control)
            verdict = WON if self.some_move_wins(piles, status) else LOST
            self.opening.value_for(&key)[0] = verdict
        return verdict == WON

    cdef int some_move_wins(self, uint32_t* piles, Status status) except -1 nogil:
        """Try each move, the large takes first, as they reach the table soonest."""
        cdef int width = self.table.width, change, first, place, wins
        cdef uint32_t size
        cdef Status after
        for change in range(-MOST, MOST + 1):
            first = 0
            while first < width:
                size = piles[first]
                if is_legal(status, size, change):
                    place = resize_pile(piles, width, first, size + change)
                    after = after_move(
                        self.rule_set, status, change, size + change, piles[width - 1])
                    wins = self.mover_wins(piles, after)
                    resize_pile(piles, width, place, size)
                    if wins == (player_of(after) == player_of(status)):
                        return True
                first = end_of_run(piles, width, first)
        return False


@cython.final
@cython.internal
cdef class Chooser:
    """Tries moves on a copy. Each is a change, a pile, and the number of piles of that size."""

    cdef GameState game
    cdef object winner

    def __cinit__(self, GameState game not None, winner):
        self.game, self.winner = GameState.__new__(GameState), winner
        self.game._copy_from(game)

    cdef list distinct_moves(self):
        """The moves on the first pile of each size."""
        cdef dict places = {}
        cdef int change
        for pile in range(self.game.pile_count):
            places.setdefault(self.game.sizes[pile], []).append(pile)
        return [(change, piles[0], len(piles)) for size, piles in places.items()
                for change in range(-MOST, MOST + 1) if is_legal(self.game.status, size, change)]

    cdef bint wins(self, tuple move) except -1:
        """Whether the mover wins with perfect play after `move`."""
        cdef int player = player_of(self.game.status)
        self.game.make(move[1], move[0])
        winner = self.winner(self.game)
        self.game.unmake()
        return winner == player

    cdef tuple resistance(self, tuple move, int own_moves):
        """The right answers to a losing move, and minus the wrong ones: lower resists better."""
        cdef int player = player_of(self.game.status)
        cdef tuple score = (float("inf"), 0)
        self.game.make(move[1], move[0])
        cdef list answers = self.distinct_moves()
        if player_of(self.game.status) != player:
            right = sum([answer[2] for answer in answers if self.wins(answer)])
            score = right, right - sum([answer[2] for answer in answers])
        elif own_moves > 0:
            score = min([self.resistance(again, own_moves - 1) for again in answers])
        self.game.unmake()
        return score
