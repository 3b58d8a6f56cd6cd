"""The library's `solve`, `solve_moves` and `best_line`."""

import os
from collections.abc import Callable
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
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT, new_control, thread_count
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter
from gomoku_fast._solving.solver import PROMISING, Proof, ProofTask, Result, Solver, after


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
    threads: int | None = 1,
    checkpoint: str | os.PathLike[str] | None = None,
    proof: str | os.PathLike[str] | None = None,
) -> Solution:
    """Prove who wins `board` under perfect play, or raise BudgetExceeded; never a guess.

    `time_limit` is in seconds, and `memory` in bytes or a size such as "500M". A long proof
    resumes from the folder `checkpoint`, and tells `progress` the share of the first defences that
    it has refuted. The file `proof` gets the proof of a win, for `gomoku_fast.check_proof`.
    """
    with SolvingJob(board, time_limit, memory, progress, threads, checkpoint) as job:
        if proof is not None:
            job.prepare_proof(proof)
        solution = job.solution()
        if proof is not None:
            job.write_proof(proof, solution)
        return solution


def solve_moves(
    board: LinkedBoard | Position,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory: int | str | None = None,
    progress: Progress | None = None,
    threads: int | None = 1,
) -> SolvedMoves:
    """As `solve`, for every legal move. `progress` gets the share of the moves that is done.

    Under gravity the best move is the fastest win or the longest defence.
    """
    with SolvingJob(board, time_limit, memory, progress, threads) as job:
        return job.moves()


def best_line(
    board: LinkedBoard | Position,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory: int | str | None = None,
    progress: Progress | None = None,
    threads: int | None = 1,
) -> tuple[tuple[int, int], ...]:
    """As `solve`, but it gives perfect play by both sides, to the end of the game.

    Under gravity the winner hurries and the loser holds out.
    """
    with SolvingJob(board, time_limit, memory, progress, threads) as job:
        return job.line()


class SolvingJob:
    """Any mix of three questions about one position, within one budget."""

    def __init__(
        self,
        board: LinkedBoard | Position,
        time_limit: float | None,
        memory: int | str | None,
        progress: Progress | None,
        threads: int | None = 1,
        checkpoint: str | os.PathLike[str] | None = None,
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
        stages: list[Callable[[], float]] = []  # how far a long proof is, and how far its file

        def tick() -> None:
            report(max(len(proofs) / (moves + 1), sum(0.99 * s() / len(stages) for s in stages)))

        self._solver, self._stages = Solver(self._control, tick, thread_count(threads)), stages
        self._save: ProofTask = lambda: None
        if checkpoint is not None and not board.is_over:
            self._resume(checkpoint)

    def _resume(self, folder: str | os.PathLike[str]) -> None:
        """Take what a checkpoint holds, and keep that up to date."""
        from gomoku_fast._solving.files import ProofCheckpoint

        checkpoint = ProofCheckpoint(folder, self._board.rules)
        tables = self._solver.threat_search(self._board).tables
        checkpoint.load(tables)
        self._save = partial(checkpoint.save, tables)
        self._solver.between_turns = partial(checkpoint.save, tables, only_if_due=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._save()
        if failure is None:
            self._report(1.0)

    def solution(self) -> Solution:
        """The result, and a move that keeps it."""
        if self._board.empty_count > PROMISING and not self._board.is_over:
            search = self._solver.threat_search(self._board)
            self._stages.append(lambda: search.progress)
        proof = self._solver.prove(self._board)
        return Solution(proof.result, proof.move)

    def prepare_proof(self, path: str | os.PathLike[str]) -> None:
        """Refuse a file of a proof that cannot be written, before any work is spent."""
        if self._board.gravity or self._board.is_over:
            raise BudgetExceeded(tr("a proof file needs a game without gravity that is not over"))
        os.scandir(os.path.dirname(path) or ".").close()
        search = self._solver.threat_search(self._board)
        self._stages.append(lambda: search.written)

    def write_proof(self, path: str | os.PathLike[str], solution: Solution) -> None:
        """Write the threat prover's proof of a win."""
        from gomoku_fast._solving.files import ProofText

        board, solver, winner = self._board, self._solver, solution.winner
        if winner is None:
            raise BudgetExceeded(tr("it is a draw, and only the proof of a win can be written"))
        solver.force(board, winner)
        text, search = ProofText(board, winner), solver.threat_search(board)
        solver.on_worker(partial(search.write, board, winner, text.add))
        write_atomically(path, bytes(text.data))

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
        proof = None
        while move := (proof := self._solver.next_proof(board, proof)).move:
            self._control.check()
            board.play(*move)
        return board.moves[self._board.move_count :]


def _off_centre(board: LinkedBoard, move: Cell) -> float:
    """How far a move is from the centre, or under gravity from the central column."""
    up = 0 if board.gravity else move[0] - (board.rows - 1) / 2
    return abs(complex(up, move[1] - (board.cols - 1) / 2))
