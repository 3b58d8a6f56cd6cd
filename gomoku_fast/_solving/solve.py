"""The library's `solve`."""

from dataclasses import dataclass
from typing import Literal

from gomoku_fast._board import Board
from gomoku_fast._engines.needs import LASTING_LINES, PACKED, require, suits
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.position import (
    Position,
    charge_boards,
    checked_source,
    loses_at_once,
    private_board,
)
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT, new_control
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter, run_workers
from gomoku_fast._solving.any_rule import prove_under_any_rule
from gomoku_fast._solving.rounds import prove


@dataclass(frozen=True)
class Solution(Tabular):
    """The result under perfect play, and a move that keeps it: None once the game is over."""

    result: Literal["black", "white", "draw"]
    best_move: tuple[int, int] | None

    @property
    def winner(self) -> Stone | None:
        """The result as `Board.winner` would give it."""
        return None if self.result == "draw" else Stone(self.result)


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
    report, control = reporter(progress), new_control(time_limit, memory)
    charge_boards(control, checked_source(board).rules, 2)
    own = private_board(board)
    winner, move = own.winner, None
    if not own.is_over:
        require(tr("the solver"), own.rules, [PACKED])
        prover = prove if suits(own.rules, [LASTING_LINES]) else prove_under_any_rule
        [(score, cell)] = run_workers(
            control, lambda _: prover(own, control), tick=lambda: report(0.0)
        )
        winner = {1: own.turn, 0: None, -1: own.turn.opponent}[score]
        move = _most_central_move(own) if cell is None else divmod(cell, own.cols)
    report(1.0)
    return Solution("draw" if winner is None else winner.value, move)


def _most_central_move(board: LinkedBoard) -> tuple[int, int]:
    """A natural choice where all moves have the same result."""
    centre = complex(board.rows - 1, board.cols - 1) / 2
    moves = sorted(board.legal_moves(), key=lambda move: abs(complex(*move) - centre))
    return next((move for move in moves if not loses_at_once(board, move)), moves[0])
