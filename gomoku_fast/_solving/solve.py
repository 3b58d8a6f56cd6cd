"""The library's `solve`, `solve_moves` and `best_line`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from gomoku_fast._board import Board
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
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter, run_workers
from gomoku_fast._solving.solver import Proof, Result, Solver, after

T = TypeVar("T")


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
    board: Board | Position,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> Solution:
    """Prove who wins `board` under perfect play, or raise BudgetExceeded; never a guess.

    `time_limit` is in seconds, and `memory` in bytes or a size such as "500M". The length of a
    proof is not known beforehand, so `progress` gets 0.0 while it runs and 1.0 at the end.
    """
    job = SolvingJob(board, time_limit, memory, progress)
    return job.run(job.solution)


def solve_moves(
    board: Board | Position,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> SolvedMoves:
    """As `solve`, for every legal move. `progress` gets the share of the moves that is done.

    Under gravity the best move is the fastest win or the longest defence.
    """
    job = SolvingJob(board, time_limit, memory, progress)
    return job.run(job.moves)


def best_line(
    board: Board | Position,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory: int | str | None = None,
    progress: Progress | None = None,
) -> tuple[tuple[int, int], ...]:
    """As `solve`, but it gives perfect play by both sides, to the end of the game.

    Under gravity the winner hurries and the loser holds out.
    """
    job = SolvingJob(board, time_limit, memory, progress)
    return job.run(job.line)


class SolvingJob:
    """One position and one budget. Pass any mix of its three questions to `run`."""

    def __init__(
        self,
        board: Board | Position,
        time_limit: float | None,
        memory: int | str | None,
        progress: Progress | None,
    ) -> None:
        self._report, self._control = reporter(progress), new_control(time_limit, memory)
        charge_boards(self._control, rules_of(checked_source(board)), 3)
        self._board, self._share = private_board(board), 0.0
        if not self._board.is_over:  # a finished game may be of any size
            self._solver = Solver(self._board, self._control)

    def run(self, question: Callable[[], T]) -> T:
        """The answer, found on a worker thread."""
        [answer] = run_workers(
            self._control, lambda _: question(), tick=lambda: self._report(self._share)
        )
        self._report(1.0)
        return answer

    def solution(self) -> Solution:
        """The result, and a move that keeps it."""
        board = self._board
        proof = Proof(board.winner, None) if board.is_over else self._solver.prove(board)
        return Solution(proof.result, proof.move)

    def moves(self) -> SolvedMoves:
        """The result of each move. Of moves that mirror each other, only one is searched."""
        board, proofs = self._board, dict[Cell, Proof]()
        if board.is_over:
            return SolvedMoves(self.solution().result, None, ())
        legal, symmetries = board.legal_moves(), symmetries_of(position_of(board))
        for move in sorted(legal, key=lambda move: _off_centre(board, move)):
            if move not in proofs:
                self._control.check()
                self._share = len(proofs) / len(legal)
                proof = self._solver.prove_fully(after(board, move))
                proofs[move] = proof if board.gravity else proof._replace(length=None)
                proofs |= {each.image(move, board.rules): proofs[move] for each in symmetries}
        best = max(proofs, key=lambda move: worth(proofs[move], board.turn))
        moves = (SolvedMove(move, proofs[move].result, proofs[move].length) for move in legal)
        return SolvedMoves(proofs[best].result, best, tuple(moves))

    def line(self, first: Cell | None = None) -> tuple[Cell, ...]:
        """Best moves until the game is over, starting with `first` if that is given."""
        board = private_board(self._board) if first is None else after(self._board, first)
        while not board.is_over and (move := self._solver.prove_fully(board).move):
            self._control.check()
            board.play(*move)
        return board.moves[self._board.move_count :]


def worth(proof: Proof, side: Stone) -> tuple[int, int]:
    """Sorts proofs from the quickest loss for one side to its quickest win."""
    sign = 0 if proof.winner is None else 1 if proof.winner is side else -1
    return sign, -sign * (proof.length or 0)


def _off_centre(board: LinkedBoard, move: Cell) -> float:
    """How far a move is from the centre, or under gravity from the central column."""
    up = 0 if board.gravity else move[0] - (board.rows - 1) / 2
    return abs(complex(up, move[1] - (board.cols - 1) / 2))
