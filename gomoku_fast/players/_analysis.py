"""The library's `analyse`, which finds the mistakes in a game."""

import math
from dataclasses import dataclass, replace

from gomoku_fast._board import Board
from gomoku_fast._engine.deliberation import is_small
from gomoku_fast._engine.engine import Engine
from gomoku_fast._engine.evaluation import (
    CLEAR_LEAD,
    DEFAULT_MOVE_TIME,
    Candidate,
    Evaluation,
    Limit,
    move_limit,
    proved_score,
)
from gomoku_fast._engine.oversize import is_oversize
from gomoku_fast._game.linked_board import LinkedBoard, rules_of
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import Position, charge_boards, checked_source, private_board
from gomoku_fast._patterns.search import DECIDED_SCORE
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT, new_control, parse_memory
from gomoku_fast._runtime.checks import seconds
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter
from gomoku_fast._solving.solver import Result, after

_PATIENCE = 10  # times the usual effort, on a board that is small enough to solve
_LARGE_DROP = 0.3  # in the chance of winning
_MUCH_SOONER = 6  # moves, if the rest of the game is also halved


@dataclass(frozen=True)
class AnalysedMove(Tabular):
    """A move of the game, and the result under perfect play before and after it, where proved.

    It is a `mistake` if both are proved and differ. It is `doubtful` if it only looks bad: its
    `score` for the mover is far below the `best_score`, or it loses much sooner than it had to.
    Either has a `refutation`: the play that is expected after it, and a `best_line` that begins
    with `best_move`. That move keeps `proved_before`; where that is None, it is only a guess.
    """

    move: tuple[int, int]
    best_move: tuple[int, int]
    proved_before: Result | None
    proved_after: Result | None
    mistake: bool
    score: int | None = None  # None only in an analysis that release 1.1.0 stored
    best_score: int | None = None
    refutation: tuple[tuple[int, int], ...] = ()
    doubtful: bool = False
    best_line: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Analysis(Tabular):
    """Every move of a game, in the order of play."""

    moves: tuple[AnalysedMove, ...]


def analyse(
    board: Board | Position,
    *,
    move_time: float = DEFAULT_MOVE_TIME,
    nodes: int | None = None,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory: int | str | None = None,
    progress: Progress | None = None,
    threads: int | None = 1,
) -> Analysis:
    """Judge each move that was made on `board`, under any rule.

    A position gets `move_time` seconds, or a repeatable number of `nodes`, and on a small board
    up to ten times that. `time_limit` and `memory` are for the whole job, as in `solve`.
    """
    limit, report = move_limit(seconds("move_time", move_time), nodes), reporter(progress)
    analysis = Analysis(_Review(board, limit, time_limit, memory, report, threads).moves())
    report(1.0)
    return analysis


class _Review:
    """Goes through a game backwards, since the engine's tables then know what came of each move."""

    def __init__(
        self,
        board: Board | Position,
        limit: Limit,
        time_limit: float | None,
        memory: int | str | None,
        report: Progress,
        threads: int | None,
    ) -> None:
        self._control, self._limit, self._report = new_control(time_limit, memory), limit, report
        charge_boards(self._control, rules_of(checked_source(board)), 4)
        self._engine = Engine(memory and parse_memory(memory) - self._control.memory_used, threads)
        self._board = private_board(board)

    def moves(self) -> tuple[AnalysedMove, ...]:
        """The judgement of each move."""
        board, played, steps = self._board, self._board.moves, []
        following = self._evaluate(1) if played else None
        for number, move in enumerate(reversed(played), 1):
            assert following is not None
            self._report(number / (len(played) + 1))
            board.undo()
            own = _candidate(board, move, following)
            following = self._before(own)
            steps.append((own, following))
        judged: list[AnalysedMove] = []
        for own, before in reversed(steps):
            known = judged[-1].proved_after if judged else None
            judged.append(_judged(board, own, replace(before, proved=before.proved or known)))
            board.play(*own.move)
        return tuple(judged)

    def _evaluate(self, top: int) -> Evaluation:
        """What the engine finds in the present position, unless the job is out of time."""
        self._control.check()
        times = _PATIENCE if not self._board.is_over and is_small(self._board) else 1
        allowed = min(times * (self._limit.seconds or math.inf), self._control.seconds_left)
        limit = Limit(max(allowed, 1e-9), self._limit.nodes and times * self._limit.nodes)
        found = self._engine.analyse(self._board, limit, top)
        self._control.check()
        return found

    def _before(self, own: Candidate) -> Evaluation:
        """The present position, in which a move was played that is known to be like `own`."""
        board = self._board
        if own.proved == board.turn.value or (own.proved and _was_forced(board, own.move)):
            return Evaluation((own,), 0, 0, own.proved)
        found = self._evaluate(1)
        is_refuted = own.proved == board.turn.opponent.value and found.proved is None
        if is_refuted and found.candidates[0].move == own.move:
            others = tuple(each for each in self._evaluate(2).candidates if each.move != own.move)
            return replace(found, candidates=others or (own,))
        return found


def _candidate(board: LinkedBoard, move: Cell, following: Evaluation) -> Candidate:
    """A move on a board, as the evaluation of the next position tells of it."""
    if not following.candidates:
        score = proved_score(following.proved, board.turn, 1)
        return Candidate(move, score, following.proved, board.stone_count + 1, (move,))
    reply = following.candidates[0]
    score, length = -reply.score, reply.length if following.proved else None
    if following.proved:
        score = proved_score(following.proved, board.turn, length and length - board.stone_count)
    return Candidate(move, score, following.proved, length, (move, *reply.line))


def _was_forced(board: LinkedBoard, move: Cell) -> bool:
    """Whether every other move loses at once, or lets the opponent win on this move's cell."""
    opponent = board.turn.opponent
    others = (after(board, other) for other in board.legal_moves() if other != move)
    return not is_oversize(board) and all(
        (each.winner if each.is_over else each._winner_after(*move, opponent)) is opponent
        for each in others
    )


def _judged(board: LinkedBoard, own: Candidate, before: Evaluation) -> AnalysedMove:
    """Compare the move that was played with the best one."""
    best, is_lost = before.candidates[0], before.proved == board.turn.opponent.value
    if is_lost and not own.proved:
        own = replace(own, score=proved_score(before.proved, board.turn))
    elif best.move == own.move and best.proved == board.turn.value and not own.proved:
        own = best
    if is_lost and not best.proved:
        best = replace(best, score=proved_score(before.proved, board.turn))
    if best.move == own.move or (own.score >= best.score and before.proved in (None, own.proved)):
        best = own
    mistake = None not in (before.proved, own.proved) and before.proved != own.proved
    doubtful = not mistake and best is not own and _looks_bad(board, own, best)
    refutation, best_line = (own.line[1:], best.line) if mistake or doubtful else ((), ())
    proofs, scores = (before.proved, own.proved), (own.score, max(best.score, own.score))
    return AnalysedMove(
        own.move, best.move, *proofs, mistake, *scores, refutation, doubtful, best_line
    )


def _looks_bad(board: LinkedBoard, own: Candidate, best: Candidate) -> bool:
    """Whether a move seems to lose a win, to lose, to lose much sooner, or to lose much ground."""
    if best.proved == board.turn.value:
        return own.score < DECIDED_SCORE
    if own.proved != board.turn.opponent.value:
        return chance(best.score) - chance(own.score) >= _LARGE_DROP
    lasts, could_last = ((each.length or 0) - board.stone_count for each in (own, best))
    is_hasty = 0 < lasts <= min(could_last // 2, could_last - _MUCH_SOONER)
    return is_hasty or best.score > -DECIDED_SCORE


def chance(score: int) -> float:
    """The chance of winning that a score stands for."""
    return (1 + math.tanh(score / CLEAR_LEAD / 2)) / 2
