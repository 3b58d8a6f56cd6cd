"""The solver's complete searches. Each answers one question: can the attacker force a line?

They work in turns of growing length, so `prove` and `wins_in_time` yield None after each turn and
then their answer. Each step counts as work on the job's Control, and `steps` limits that work.
"""
cimport cython
from libc.stdint cimport (
    INT64_MAX, UINT32_MAX, int8_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t,
)
from libc.string cimport memchr, memcpy, memset

from gomoku_fast._common.lines cimport Line, line_numbers, read_line
from gomoku_fast._common.packed cimport NO_CELL, Packed, fits_packed, pack
from gomoku_fast._game.cells cimport AXES, BLACK, EMPTY, WHITE, Cell, Grid, game_over, undo_cell
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._game.rules cimport FREESTYLE, makes_line, play_cell
from gomoku_fast._runtime.control cimport Arena, Buffer, Control, Watch, interrupted, new_watch
from gomoku_fast._runtime.native cimport bit_count, highest_bit, lowest_bit, prefetch
from gomoku_fast._runtime.rng cimport scramble

from gomoku_fast._game.position import private_board
from gomoku_fast._runtime.errors import BudgetExceeded, MemoryBudgetExceeded
from gomoku_fast._runtime.limits import limit_met

cdef enum Outcome:
    UNKNOWN  # the allowance ran out first; never stored as a result
    ATTACKER_WINS
    DEFENDER_HOLDS

cdef enum:
    FIRST_STEPS = 256
    POLL_STEPS = 2048  # between two looks at the stop flag


cdef struct Effort:
    Watch watch
    int64_t spent  # steps, each about as long as a visit to a small position
    int64_t limit  # on `spent`


cdef inline bint spend(Effort* effort, int64_t steps) noexcept nogil:
    """Count some work, and say whether the search may go on."""
    effort.spent += steps
    return not interrupted(&effort.watch, steps) and effort.spent <= effort.limit


include "table.pxi"


@cython.internal
cdef class Prover:
    """Decides, a portion of work at a time, whether one colour can force a line.

    Under gravity it may be asked to do so with some `spare` cells still empty.
    """

    cdef Control control
    cdef ProofTable table
    cdef Effort effort
    # The mover's best cell, as row * cols + col, once advance() has decided. If the mover got
    # what they wanted it is a move that gets it; otherwise the most stubborn one, or NO_CELL.
    cdef int move

    def __cinit__(self, ProofTable table not None, *question):
        self.table, self.control, self.move = table, table.control, NO_CELL
        self.effort.watch = new_watch(self.control, POLL_STEPS)

    cdef Outcome advance(self, int64_t steps) except *:
        """Work for about `steps` more steps, without the GIL."""
        raise NotImplementedError


include "gravity.pxi"
include "tally.pxi"
include "maker_breaker.pxi"
include "regions.pxi"
include "dfpn.pxi"
include "any_rule.pxi"


def proof_table(Control control not None, LinkedBoard board not None, bint one_word=True):
    """A table for all questions under the rules of `board`. It also chooses the search.

    Without `one_word`, a small board with gravity gets the general search too.
    """
    cdef Packed packed
    cdef Grid* grid = board.ready()
    cdef int key_words = stone_key_words(grid.rows * grid.cols)
    pack(&packed, grid)
    one_word = one_word and grid.gravity and grid.rule == FREESTYLE and fits_word(&packed)
    if one_word:
        key_words = SPARSE_KEY_WORDS * is_sparse(packed.rows, packed.in_a_row)
    cdef ProofTable table = ProofTable(control, key_words, 0)
    table.rules, table.one_word = rule_fields(grid), one_word
    return table


cdef tuple rule_fields(Grid* grid):
    """All that a table's entries depend on, beside their keys."""
    return grid.rows, grid.cols, grid.in_a_row, grid.gravity, grid.rule


cdef Prover prover_for(ProofTable table, LinkedBoard board, bint mover_attacks, int spare):
    """The search that suits the table."""
    cdef Grid* grid = board.ready()
    if game_over(grid) or table.rules != rule_fields(grid):
        raise ValueError("the game is over, or the table is for other rules")
    if table.one_word:
        return GravityProver(table, board, mover_attacks, spare)
    if grid.rule == FREESTYLE:
        return DfpnProver(table, board, mover_attacks, spare)
    return AnyRuleProver(table, board, mover_attacks, spare)


cdef Outcome take_turn(Prover prover, int64_t turn, int64_t steps) except *:
    """Let a search go on for one turn, unless the job is out of time or steps."""
    cdef int64_t start = prover.effort.spent, left = steps - prover.control.work_done
    if left <= 0:
        raise BudgetExceeded("the solver has used up its steps")
    prover.table.grow_if_crowded()
    prover.effort.limit = start + min(turn, left)
    cdef Outcome outcome = prover.advance(min(turn, left))
    prover.control.report_work(prover.effort.spent - start)
    if outcome == UNKNOWN:
        prover.control.check()
    return outcome


cdef object cell_of(Prover prover):
    """The cell that a search found for the mover, or None."""
    return None if prover.move == NO_CELL else prover.move


def prove(ProofTable table not None, LinkedBoard board not None, int64_t steps=INT64_MAX):
    """(1, 0 or -1 for the mover's win, draw or loss, a best cell or None if any will do).

    It asks for each colour whether it can force a line. The two questions take turns, since a win
    for either side settles both and is often far easier than the other's failure.
    """
    cdef Prover attack = prover_for(table, board, True, 0), defence = None
    cdef Outcome ours = UNKNOWN, theirs = UNKNOWN
    cdef int64_t turn = FIRST_STEPS
    while True:
        if ours == UNKNOWN:
            ours = take_turn(attack, turn, steps)
        if ours == ATTACKER_WINS:
            yield 1, attack.move
            return
        if theirs == UNKNOWN:
            defence = defence or prover_for(table, board, False, 0)
            theirs = take_turn(defence, turn, steps)
        if theirs == ATTACKER_WINS or ours == theirs == DEFENDER_HOLDS:
            yield -(theirs == ATTACKER_WINS), cell_of(defence)
            return
        yield None
        turn += turn // 2


def wins_in_time(ProofTable table not None, LinkedBoard board not None, bint mover_attacks,
                 int moves, int64_t steps=INT64_MAX):
    """Under gravity: (whether the attacker can win within so many moves of both sides, a cell).

    If the mover gets their way, the cell does so, or is None where any will do.
    """
    cdef int empty = board.ready().empty_count
    if not (board.grid.gravity and 1 <= moves <= empty and moves % 2 == mover_attacks):
        raise ValueError("the board has no gravity, or the attacker does not make that move")
    cdef Prover prover = prover_for(table, board, mover_attacks, empty - moves)
    cdef Outcome outcome
    cdef int64_t turn = FIRST_STEPS
    while (outcome := take_turn(prover, turn, steps)) == UNKNOWN:
        yield None
        turn += turn // 2
    yield outcome == ATTACKER_WINS, cell_of(prover)
