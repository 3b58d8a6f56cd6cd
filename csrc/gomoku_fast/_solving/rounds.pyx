"""Finds the result of a position by asking, for each colour, whether it can force a line."""
from libc.stdint cimport int64_t

from gomoku_fast._engines.packed cimport NO_CELL, Packed, pack
from gomoku_fast._game.linked_board cimport LinkedBoard
from gomoku_fast._runtime.control cimport Control
from gomoku_fast._solving.columns cimport fits_word
from gomoku_fast._solving.effort cimport ATTACKER_WINS, DEFENDER_HOLDS, UNKNOWN, Outcome
from gomoku_fast._solving.search cimport Prover
from gomoku_fast._solving.table cimport ProofTable

from gomoku_fast._solving.gravity import GravityProver
from gomoku_fast._solving.proof import ProofNumberProver

cdef enum:
    FIRST_STEPS = 256


cdef tuple searches_for(LinkedBoard board, Control control, bint general):
    """The searches in which the mover attacks and defends."""
    cdef Packed packed
    pack(&packed, board.ready())
    if packed.gravity and fits_word(&packed) and not general:
        table = ProofTable(control, 0, 0)
        return (GravityProver(control, board, True, table),
                GravityProver(control, board, False, table))
    return ProofNumberProver(control, board, True), ProofNumberProver(control, board, False)


def prove(LinkedBoard board not None, Control control not None, *, bint general=False):
    """(1, 0 or -1 for the mover's win, draw or loss, a best cell or None if any will do).

    The two questions take turns of growing length, since a win for either side settles both and
    is often far easier than the other's failure. `general` passes over the one-word search.
    """
    cdef Prover attack, defence
    cdef Outcome ours = UNKNOWN, theirs = UNKNOWN
    cdef int64_t steps = FIRST_STEPS
    if board.is_over:
        raise ValueError("the game is over")
    attack, defence = searches_for(board, control, general)
    while True:
        if ours == UNKNOWN:
            ours = attack.advance(steps)
        if ours == ATTACKER_WINS:
            return 1, attack.move
        if theirs == UNKNOWN:
            theirs = defence.advance(steps)
        if theirs == ATTACKER_WINS or ours == theirs == DEFENDER_HOLDS:
            return -(theirs == ATTACKER_WINS), None if defence.move == NO_CELL else defence.move
        control.check()
        steps += steps // 2
