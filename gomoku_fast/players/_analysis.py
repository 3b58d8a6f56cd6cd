"""The library's `analyse`, which finds the mistakes in a game."""

from dataclasses import dataclass

from gomoku_fast._board import Board
from gomoku_fast._engines.needs import PACKED, suits
from gomoku_fast._game.linked_board import LinkedBoard, rules_of
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import Position, charge_boards, checked_source, private_board
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT, new_control
from gomoku_fast._runtime.checks import seconds, whole_number
from gomoku_fast._runtime.notebook import Tabular
from gomoku_fast._runtime.workers import Progress, reporter
from gomoku_fast._solving.solver import Proof, Result, after
from gomoku_fast.players._adviser import SURE_SCORE, Adviser, Allowance, Opinion
from gomoku_fast.players._reach import is_small
from gomoku_fast.players._search import DEFAULT_MOVE_TIME, table_budgets
from gomoku_fast.players._thinker import Thinker

_PATIENCE = 10  # times the usual effort, for the solver on a small board
_ALTERNATIVES = 4  # that are tried in place of a losing move


@dataclass(frozen=True)
class AnalysedMove(Tabular):
    """A move of the game, and the result under perfect play before and after it, where proved.

    It is a `mistake` if it threw away a proved win or allowed a proved loss. `best_move` keeps
    `proved_before`; where that is None, it is only the search's choice.
    """

    move: tuple[int, int]
    best_move: tuple[int, int]
    proved_before: Result | None
    proved_after: Result | None
    mistake: bool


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
) -> Analysis:
    """Judge each move that was made on `board`, under any rule.

    A position gets `move_time` seconds, or a repeatable number of `nodes`, and on a small board
    up to ten times that. `time_limit` and `memory` are for the whole job, as in `solve`.
    """
    nodes = None if nodes is None else whole_number("nodes", nodes, 1)
    effort = seconds("move_time", move_time), nodes
    report = reporter(progress)
    review = _Review(board, effort, time_limit, memory, report)
    analysis = Analysis(review.moves())
    report(1.0)
    return analysis


class _Review:
    """Goes through a game backwards, since each proof helps with the position before it."""

    def __init__(
        self,
        board: Board | Position,
        effort: tuple[float, int | None],
        time_limit: float | None,
        memory: int | str | None,
        report: Progress,
    ) -> None:
        self._control, self._effort, self._report = new_control(time_limit, memory), effort, report
        charge_boards(self._control, rules_of(checked_source(board)), 4)
        self._board, self._share = private_board(board), 0.0
        for_search, for_solver = table_budgets(memory, self._control.memory_used)
        thinker = Thinker(0, for_search, self._tick)
        self._adviser = Adviser(self._board, thinker, for_solver, book=True, tick=self._tick)

    def moves(self) -> tuple[AnalysedMove, ...]:
        """The judgement of each move."""
        board, played = self._board, self._board.moves
        if not played:
            return ()
        ending = Opinion(played[-1], Proof(board.winner, None).result)
        opinions = [ending if board.is_over else self._opinion(board)]
        for move in reversed(played):
            self._share = len(opinions) / (len(played) + 1)
            self._tick()
            board.undo()
            opinion = self._before(move, opinions[-1].proved)
            if opinion.move == move and opinions[-1].proved is None:
                opinions[-1] = opinions[-1]._replace(proved=opinion.proved)
            opinions.append(opinion)
        opinions.reverse()
        sides = board.turn, board.turn.opponent
        return tuple(
            _judged(move, sides[number % 2], *opinions[number : number + 2])
            for number, move in enumerate(played)
        )

    def _tick(self) -> bool:
        """Report the progress, and end the job at its time limit. It never asks for a hurry."""
        self._control.check()
        self._report(self._share)
        return False

    def _allowance(self, times: int = 1) -> Allowance:
        """The effort for one position."""
        move_time, nodes = self._effort
        return Allowance(times * move_time, nodes and times * nodes)

    def _opinion(self, board: LinkedBoard) -> Opinion:
        """The best move and the result of an unfinished position."""
        if is_small(board) and (proof := self._adviser.prove(board, self._allowance(_PATIENCE))):
            return Opinion(self._adviser.best_move(board, proof, self._allowance()), proof.result)
        return self._adviser.opinion(board, self._allowance())

    def _before(self, move: Cell, proved_after: Result | None) -> Opinion:
        """The opinion of the position in which `move` was played."""
        board = self._board
        is_lost = proved_after == board.turn.opponent.value
        if proved_after == board.turn.value or (proved_after and _was_forced(board, move)):
            return Opinion(move, proved_after)
        opinion = self._opinion(board)
        return self._escape(move, opinion) if is_lost and opinion.proved is None else opinion

    def _escape(self, losing: Cell, opinion: Opinion) -> Opinion:
        """Another move than a losing one: if possible, one that is not proved to lose as well."""
        board = self._board
        found = self._adviser.search(board, _ALTERNATIVES, self._allowance())
        moves = dict.fromkeys([opinion.move, *(each.choice.move for each in found)])
        others = [move for move in moves if move != losing]
        for move in others:
            following = after(board, move)
            ending = Proof(following.winner, None).result
            proved = ending if following.is_over else self._opinion(following).proved
            if proved != board.turn.opponent.value:
                return Opinion(move, proved if proved == board.turn.value else None)
        untried = [move for move in board.legal_moves() if move != losing and move not in moves]
        if not untried:
            return Opinion(losing, board.turn.opponent.value)
        nearest = min(untried, key=lambda move: abs(complex(*move) - complex(*losing)))
        return Opinion(others[0] if others else nearest, None)


def _was_forced(board: LinkedBoard, move: Cell) -> bool:
    """Whether every other move loses at once, or lets the opponent win on this move's cell."""
    opponent = board.turn.opponent
    if not suits(board.rules, [PACKED]):
        return False
    others = (after(board, other) for other in board.legal_moves() if other != move)
    return all(
        (each.winner if each.is_over else each._winner_after(*move, opponent)) is opponent
        for each in others
    )


def _judged(move: Cell, side: Stone, before: Opinion, following: Opinion) -> AnalysedMove:
    """Compare the two positions. A win that the search still sees is not called thrown away."""
    mover = side.value
    still_wins = following.proved is None and following.score <= -SURE_SCORE
    threw_away = before.proved == mover and following.proved != mover and not still_wins
    lost = following.proved not in (None, "draw", mover) and before.proved != following.proved
    return AnalysedMove(move, before.move, before.proved, following.proved, threw_away or lost)
