"""The best few moves of a position, each with a proof or else a guess."""

from typing import NamedTuple

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._solving.solver import Proof, Result, Solver, after
from gomoku_fast.players._adviser import Adviser, Allowance, result_of
from gomoku_fast.players._reach import solver_share

CANDIDATES = 3
LONGEST_LINE = 7  # moves


class Suggestion(NamedTuple):
    """A move, with the result after it if that is proved, and otherwise the search's score."""

    line: tuple[Cell, ...]  # the move, and the play that is expected after it
    proved: Result | None
    score: int = 0
    length: int | None = None  # of the whole game, where the solver has proved that too


class Hint(NamedTuple):
    """The result of a position if it is proved, and some moves with the best first."""

    proved: Result | None
    suggestions: list[Suggestion]


def find_hint(adviser: Adviser, board: LinkedBoard, allowance: Allowance) -> Hint:
    """Let the solver try the position, the search name moves, and the solver check those."""
    share = solver_share(board, True)
    proof = adviser.prove(board, allowance.take(share)) if share else None
    best = proof and adviser.best_move(board, proof, allowance.take(0.3))
    searching = allowance.take(0.3, brief=True) if proof else allowance.take(1 - share / 2)
    found = {
        line[0]: Suggestion(line[:LONGEST_LINE], result_of(board, choice), choice.score)
        for choice, line in adviser.search(board, CANDIDATES, searching)
    }
    proved = proof.result if proof else next(iter(found.values())).proved
    if proof and best:
        found.pop(best, None)
        found = {best: Suggestion((best,), proved), **found}
    moves = list(found.values())[:CANDIDATES]
    if proved == board.turn.opponent.value:
        moves = [each._replace(proved=proved) for each in moves]
    for number, each in enumerate(moves if share else ()):
        moves[number] = _checked(adviser, board, each, allowance.take(1 / (len(moves) - number)))
    order = {board.turn.value: 0, board.turn.opponent.value: 2}
    moves.sort(key=lambda each: order.get(each.proved or "", 1))
    return Hint(board.turn.value if moves[0].proved == board.turn.value else proved, moves)


def _checked(
    adviser: Adviser, board: LinkedBoard, suggestion: Suggestion, allowance: Allowance
) -> Suggestion:
    """The suggestion with the solver's result, length and line, as far as it finds them."""
    move = suggestion.line[0]
    following = after(board, move)
    proof = adviser.prove(following, allowance.take(0.5))
    if proof is None:
        return suggestion
    line = [move]

    def follow(solver: Solver) -> None:
        nonlocal proof
        assert proof is not None
        step: Proof = (proof := solver.measure(following, proof))
        while step.move and len(line) < LONGEST_LINE:
            line.append(step.move)
            following.play(*step.move)
            step = solver.prove_fully(following)

    adviser.attempt(follow, allowance)
    return Suggestion(tuple(line), proof.result, length=proof.length if board.gravity else None)
