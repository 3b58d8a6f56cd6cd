"""The library's `solve`, `solve_moves` and `best_line`."""

from dataclasses import dataclass
from functools import partial
from typing import Self

from gomoku_fast._common.needs import PACKED, require
from gomoku_fast._game.linked_board import LinkedBoard, rules_of
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import (
    Position,
    charge_boards,
    checked_source,
    position_of,
    private_board,
)
from gomoku_fast._game.stone import Stone
from gomoku_fast._game.symmetry import symmetries_of
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT, new_control
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter
from gomoku_fast._solving.solver import Proof, ProofTask, Result, Solver, after


@dataclass(frozen=True)
class Solution(Tabular):
    """The result under perfect play, and a move that keeps it: None once the game is over."""

    result: Result
    best_move: tuple[int, int] | None

    @property
    def winner(self) -> Stone | None:
        """The result as `Board.winner` would give it."""
        return None if self.result == "draw" else Stone(self.result)


@dataclass(frozen=True)
class SolvedMove(Tabular):
    """A legal move, and the result under perfect play after it.

    Under gravity, `length` is the number of moves in the whole game, set-up stones included, if
    the winner hurries and the loser holds out. Without gravity it is None.
    """

    move: tuple[int, int]
    result: Result
    length: int | None


@dataclass(frozen=True)
class SolvedMoves(Solution):
    """A Solution with every legal move, in the order of `Board.legal_moves`."""

    moves: tuple[SolvedMove, ...]


def solve(
    board: LinkedBoard | Position,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Solution:
    """Prove who wins `board` under perfect play, or raise BudgetExceeded; never a guess.

    `time_limit` is in seconds, and `memory` in bytes or a size such as "500M". The length of a
    proof is not known beforehand, so `progress` gets 0.0 while it runs and 1.0 at the end.
    """
    with SolvingJob(board, time_limit, memory, progress) as job:
        return job.solution()


def solve_moves(
    board: LinkedBoard | Position,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> SolvedMoves:
    """As `solve`, for every legal move. `progress` gets the share of the moves that is done.

    Under gravity the best move is the fastest win or the longest defence.
    """
    with SolvingJob(board, time_limit, memory, progress) as job:
        return job.moves()


def best_line(
    board: LinkedBoard | Position,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> tuple[tuple[int, int], ...]:
    """As `solve`, but it gives perfect play by both sides, to the end of the game.

    Under gravity the winner hurries and the loser holds out.
    """
    with SolvingJob(board, time_limit, memory, progress) as job:
        return job.line()


class SolvingJob:
    """Any mix of three questions about one position, within one budget."""

    def __init__(
        self,
        board: LinkedBoard | Position,
        time_limit: float | None,
        memory: int | str | None,
        progress: Progress | None,
    ) -> None:
        self._report = report = reporter(progress)
        self._control = new_control(time_limit, memory, instant=True)
        charge_boards(self._control, rules_of(checked_source(board)), 3)
        self._board = board = private_board(board)
        if not board.is_over:  # a finished game may be of any size
            require(tr("the solver"), board.rules, [PACKED])
        proofs: dict[Cell, Proof] = {}
        self.proofs = proofs  # of the moves so far, some still without their length
        moves = board.cols if board.gravity else board.empty_count
        self._solver = Solver(self._control, lambda: report(len(proofs) / (moves + 1)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self._report(1.0)

    def solution(self) -> Solution:
        """The result, and a move that keeps it."""
        proof = self._solver.prove(self._board)
        return Solution(proof.result, proof.move)

    def moves(self) -> SolvedMoves:
        """The result of each move, and only then the lengths."""
        board, proofs = self._board, self.proofs
        if board.is_over:
            return SolvedMoves(self.solution().result, None, ())
        symmetries, twins = symmetries_of(position_of(board)), dict[Cell, set[Cell]]()
        for move in sorted(board.legal_moves(), key=lambda move: _off_centre(board, move)):
            if twins.keys().isdisjoint(images := {s.image(move, board.rules) for s in symmetries}):
                twins[move] = images
        for measured in (False, True) if board.gravity else (False,):
            tasks: list[ProofTask] = [
                partial(self._prove, *each, measured) for each in twins.items()
            ]
            for task in self._solver.attempt_all(tasks):
                self._control.check()
                task()  # which now says why it fails
        solution = self.solution_so_far()
        assert solution is not None
        moves = (SolvedMove(m, proofs[m].result, proofs[m].length) for m in board.legal_moves())
        return SolvedMoves(solution.result, solution.best_move, tuple(moves))

    def solution_so_far(self) -> Solution | None:
        """What follows from the proofs of the moves: one that wins is enough."""
        board, proofs = self._board, self.proofs
        best = max(proofs, key=lambda move: proofs[move].worth_to(board.turn), default=None)
        if best and (proofs[best].winner is board.turn or len(proofs) == len(board.legal_moves())):
            return Solution(proofs[best].result, best)
        return None

    def _prove(self, move: Cell, images: set[Cell], measured: bool) -> None:
        """Prove or measure one move, which stands for its mirror images too."""
        following = after(self._board, move)
        proof = self.proofs.get(move) or self._solver.prove(following)
        proof = self._solver.measure(following, proof) if measured else proof
        proof = proof if following.gravity else proof._replace(length=None)
        self.proofs.update(dict.fromkeys([move, *images], proof))

    def line(self, first: Cell | None = None) -> tuple[Cell, ...]:
        """Best moves until the game is over, starting with `first` if that is given."""
        board = private_board(self._board) if first is None else after(self._board, first)
        while move := self._solver.prove_fully(board).move:
            self._control.check()
            board.play(*move)
        return board.moves[self._board.move_count :]


def _off_centre(board: LinkedBoard, move: Cell) -> float:
    """How far a move is from the centre, or under gravity from the central column."""
    up = 0 if board.gravity else move[0] - (board.rows - 1) / 2
    return abs(complex(up, move[1] - (board.cols - 1) / 2))
