"""Puts questions to the searches of the freestyle rule, in turns of growing length.

Each step counts as work on the job's Control, and `steps` is a limit on that work.
"""
from libc.stdint cimport INT64_MAX, int64_t

from gomoku_fast._engines.packed cimport NO_CELL
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._runtime.control cimport Control
from gomoku_fast._solving.effort cimport ATTACKER_WINS, DEFENDER_HOLDS, UNKNOWN, Outcome
from gomoku_fast._solving.search cimport Prover, steps_left

from gomoku_fast._solving.gravity import GravityProver
from gomoku_fast._solving.proof import ProofNumberProver

cdef enum:
    FIRST_STEPS = 256


cdef Prover search_for(LinkedBoard board, Control control, table, bint mover_attacks, int spare):
    """The one-word search if there is a `gravity_table` for it, and otherwise the general one."""
    if board.is_over:
        raise ValueError("the game is over")
    if table is None:
        return ProofNumberProver(control, board, mover_attacks, spare)
    return GravityProver(control, board, mover_attacks, spare, table)


cdef Outcome take_turn(Prover prover, int64_t turn, int64_t steps) except *:
    """Let a search go on for one turn, unless the job is out of time or steps."""
    cdef int64_t start = prover.effort.spent
    cdef Outcome outcome = prover.advance(min(turn, steps_left(prover.control, steps)))
    prover.control.report_work(prover.effort.spent - start)
    if outcome == UNKNOWN:
        prover.control.check()
    return outcome


cdef object cell_of(Prover prover):
    """The cell that a search found for the mover, or None."""
    return None if prover.move == NO_CELL else prover.move


def prove(LinkedBoard board not None, Control control not None, table=None,
          int64_t steps=INT64_MAX):
    """(1, 0 or -1 for the mover's win, draw or loss, a best cell or None if any will do).

    It asks for each colour whether it can force a line. The two questions take turns, since a win
    for either side settles both and is often far easier than the other's failure.
    """
    cdef Prover attack = search_for(board, control, table, True, 0)
    cdef Prover defence = search_for(board, control, table, False, 0)
    cdef Outcome ours = UNKNOWN, theirs = UNKNOWN
    cdef int64_t turn = FIRST_STEPS
    while True:
        if ours == UNKNOWN:
            ours = take_turn(attack, turn, steps)
        if ours == ATTACKER_WINS:
            return 1, attack.move
        if theirs == UNKNOWN:
            theirs = take_turn(defence, turn, steps)
        if theirs == ATTACKER_WINS or ours == theirs == DEFENDER_HOLDS:
            return -(theirs == ATTACKER_WINS), cell_of(defence)
        turn += turn // 2


def wins_in_time(LinkedBoard board not None, Control control not None, bint mover_attacks,
                 int moves, table=None, int64_t steps=INT64_MAX):
    """Under gravity: (whether the attacker can win within so many moves of both sides, a cell).

    If the mover gets their way, the cell does so, or is None where any will do.
    """
    if not 2 - mover_attacks <= moves <= board.empty_count or moves % 2 != mover_attacks:
        raise ValueError("the attacker does not make that move")
    cdef Prover prover = search_for(board, control, table, mover_attacks, board.empty_count - moves)
    cdef Outcome outcome = UNKNOWN
    cdef int64_t turn = FIRST_STEPS
    while outcome == UNKNOWN:
        outcome = take_turn(prover, turn, steps)
        turn += turn // 2
    return outcome == ATTACKER_WINS, cell_of(prover)
