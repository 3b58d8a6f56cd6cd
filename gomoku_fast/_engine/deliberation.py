"""One question to the engine: how the search and the solver share the time, and what they found."""

import math
import time
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import NamedTuple, Self

from gomoku_fast._common.needs import LASTING_LINES, PACKED, suits
from gomoku_fast._engine.evaluation import Candidate, Evaluation, Limit, proved_score
from gomoku_fast._engine.searcher import Searcher
from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._game.notation import Cell
from gomoku_fast._patterns.search import DECIDED_SCORE, SEEN_WIN_SCORE
from gomoku_fast._runtime.control import Control
from gomoku_fast._solving.provers import cells_that_matter
from gomoku_fast._solving.solver import ENDGAME, ENDLESS, PROMISING, Proof, ProofTask, Solver, after

_TRIVIAL = 9  # with so few cells in play a proof takes no time to speak of, and has no limit
_SMALL_WITH_GRAVITY, _SMALL_WITHOUT = 42, 49  # cells in play
_FIRST_SECONDS, _FIRST_NODES, _FIRST_SHARE = 0.03, 30_000, 0.1  # of the search before the solver
_LINE_STEPS = 100_000  # for the solver's line after one move
_FIRST_ROUND = 0.25  # seconds


class Question(NamedTuple):
    """The arguments of `Engine.analyse`."""

    limit: Limit
    top: int
    prove: bool
    report: Callable[[Evaluation], object] | None

    def for_part(self) -> Self:
        """The same about a part of a board, where nothing can be proved for the whole."""
        return self._replace(top=1, prove=False, report=None)


def cells_in_play(board: LinkedBoard) -> int:
    """The empty cells that the solver has to reckon with."""
    return cells_that_matter(board) if LASTING_LINES.is_met_by(board.rules) else board.empty_count


def is_small(board: LinkedBoard) -> bool:
    """Whether a proof is likely to take seconds, however quiet the position."""
    if not suits(board.rules, [PACKED, LASTING_LINES]):
        return PACKED.is_met_by(board.rules) and board.empty_count <= ENDGAME
    return cells_in_play(board) <= (_SMALL_WITH_GRAVITY if board.gravity else _SMALL_WITHOUT)


def _solver_share(board: LinkedBoard, cells: int, prove: bool) -> float:
    """The solver's share of the time, with so many cells in play."""
    if not LASTING_LINES.is_met_by(board.rules):
        return 0.5 if cells <= ENDGAME else 0.3 * prove
    if cells <= PROMISING:
        return 0.75 if board.gravity else 0.5
    # A shorter line is soon won, and a longer line or a narrow board may be blocked by a pairing.
    is_open = not board.gravity and 5 <= board.in_a_row <= 7 < min(board.rows, board.cols)
    return 0.3 * prove if is_open else 0.1


class Deliberation:
    """The search names and ranks the moves, and the solver proves the position and then them.

    The control holds the time that is left. `look_up` reads the opening book.
    """

    def __init__(
        self,
        board: LinkedBoard,
        question: Question,
        control: Control,
        searcher: Searcher,
        solver: Solver,
        look_up: Callable[[LinkedBoard], Proof | None],
    ) -> None:
        self._board, self._question, self._control = board, question, control
        self._searcher, self._solver, self._look_up = searcher, solver, look_up
        self._node_limit = solver.step_limit = min(question.limit.nodes or ENDLESS, ENDLESS)
        self._scores: dict[Cell, int] = {}  # the search's best moves, in order
        self._checked: set[tuple[Cell, int]] = set()  # its decided scores that the solver has seen
        self._proofs: dict[Cell, Proof] = {}  # of the position after a move
        self._lines: dict[Cell, tuple[Cell, ...]] = {}  # the solver's
        self._measured: set[Cell] = set()
        self._followed: dict[Cell, Proof | None] = {}  # the proof that a whole line belongs to
        self._proof: Proof | None = None  # of the position itself
        self._booked = look_up(board)  # its move keeps the result, but need not be the quickest
        self._reported: Evaluation | None = None

    def run(self, known: Proof | None) -> Evaluation:
        """Think until the limit, or until there is no more to learn. A proof may be `known`."""
        board, (_, top, prove, _) = self._board, self._question
        cells = cells_in_play(board)
        share = _solver_share(board, cells, prove)
        self._take_scores()
        if proof := self._booked or known:
            self._take_proof(proof._replace(length=None) if proof.winner else proof)
        self._search_briefly()
        if cells <= _TRIVIAL and not (board.gravity and cells and board.empty_count > _TRIVIAL):
            self._control.seconds_left, self._solver.step_limit = math.inf, ENDLESS
        elif self._searcher.main.is_final and not prove:
            share = 0.0
        self._take_turns(share, kept=share / 3 if top > 1 else 0.0)
        if share or proof:
            self._check_search()
            if self._searcher.main.is_final and not self._proof:
                self._solver.attempt(self._prove_position, 0.7)
            self._prove_moves()
        return self._publish(self._evaluation())

    def _search_briefly(self) -> None:
        """Get a first opinion. It may also order the moves that a proof finds equal."""
        searcher, seconds = self._searcher, _FIRST_SHARE * self._control.seconds_left
        nodes = min(_FIRST_NODES, _FIRST_SHARE * self._node_limit)
        end = time.monotonic() + min(_FIRST_SECONDS, seconds)
        while searcher.nodes < nodes and (self._question.limit.nodes or time.monotonic() < end):
            if not self._deepen():
                return

    def _take_turns(self, share: float, kept: float) -> None:
        """Let the solver and the search work in rounds of growing length, until proofs settle it.

        The share `kept` of the time is left over, for proofs of the single moves.
        """
        control, is_timed = self._control, self._node_limit == ENDLESS
        length = _FIRST_ROUND if share and is_timed else math.inf
        deadline = time.monotonic() + control.seconds_left
        end = time.monotonic() + (1 - kept) * control.seconds_left
        while not control.must_stop:
            control.seconds_left = min(length, left := end - time.monotonic())
            if share and not self._is_settled():
                self._solver.attempt(self._prove_more, share)
            while not (share and self._is_settled()) and self._deepen():
                pass
            control.seconds_left = deadline - time.monotonic()
            if left <= length or (share and self._is_settled()) or self._searcher.main.is_final:
                return
            length *= 4

    def _is_settled(self) -> bool:
        """Whether the position is proved, and none of the best moves will stay a guess."""
        if not self._proof or self._question.top == 1 or is_small(self._board):
            return bool(self._proof)
        return all(map(self._proof_of, self._ranked()))

    def _prove_more(self) -> None:
        """The solver's part of a round."""
        self._check_search()
        if not self._proof:
            self._prove_position()
        if not self._is_settled():
            self._prove_moves()

    def _deepen(self) -> bool:
        """Search one move deeper, and say whether that was done."""
        if self._searcher.main.is_final:
            return False
        is_done = self._searcher.deepen(self._node_limit)
        if is_done or self._question.top == 1:
            self._take_scores()
        if is_done:
            self._report()
        return is_done

    def _take_scores(self) -> None:
        """Note the search's moves. Its only proofs are of moves that end the game."""
        self._scores = self._searcher.main.scored_moves()
        for move, score in self._scores.items():
            if abs(score) == SEEN_WIN_SCORE - 1:
                self._take_move_proof(move, self._solver.prove(after(self._board, move)))

    def _take_move_proof(self, move: Cell, proof: Proof) -> None:
        """Note the proof of a move. If it wins, so does the position."""
        self._proofs[move] = proof
        if proof.winner is self._board.turn and not self._proof:
            self._proof = Proof(proof.winner, move)

    def _check_search(self) -> None:
        """Let the solver prove the wins and losses that the search sees, and their lengths."""
        seen = [each for each in self._scores.items() if abs(each[1]) >= DECIDED_SCORE]
        self._for_each(self._check, [each[0] for each in seen if each not in self._checked], 0.5)
        self._checked.update(seen)

    def _check(self, move: Cell) -> None:
        """Prove that a move is as the search sees it, unless more is known."""
        board, known, score = self._board, self._proofs.get(move), self._scores[move]
        moves = SEEN_WIN_SCORE - abs(score)
        if known and (board.gravity or (known.length or ENDLESS) <= board.stone_count + moves):
            return
        winner = board.turn if score > 0 else board.turn.opponent
        self._take_move_proof(move, self._solver.force(after(board, move), winner, moves - 1))
        if board.gravity:
            self._measure_move(move)

    def _take_proof(self, proof: Proof) -> None:
        """Note a proof of the position, and with it that of its move unless any other will do."""
        assert proof.move is not None
        self._proof = proof
        known = self._proofs.get(proof.move)
        is_quicker = (proof.length or ENDLESS) < ((known and known.length) or ENDLESS)
        if is_quicker or not (known or self._is_lost(proof)):
            self._proofs[proof.move] = Proof(proof.winner, None, proof.length)

    def _prove_position(self) -> None:
        """Prove the position, or else find its length and the quickest win or longest defence."""
        board, solver = self._board, self._solver
        self._take_proof(solver.measure(board, self._proof) if self._proof else solver.prove(board))

    def _prove_moves(self) -> None:
        """Let the solver find the results of the best moves, their lengths and their lines."""
        board, proof, (_, top, prove, _) = self._board, self._proof, self._question
        self._report()
        if self._booked and self._booked.move:
            for move in board.legal_moves() if top > 1 else [self._booked.move]:
                if known := self._look_up(after(board, move)):
                    self._take_move_proof(move, known)
        elif proof and (board.gravity or prove):
            self._solver.attempt(self._prove_position, 0.8 if top == 1 else 0.4)
        self._solver.attempt(self._complete_moves, 0.5 if top > 1 else 1.0)
        if top > 1 or (proof and proof.winner is None and not self._booked):
            self._for_each(self._prove_move, list(self._scores), 0.8)
        if top > 1 and proof and is_small(board):
            self._for_each(self._prove_if_needed, board.legal_moves(), 0.8)
        self._complete_moves()

    def _complete_moves(self) -> None:
        """Add the lengths and the lines of the proved moves that do not have them yet."""
        board, (_, top, prove, _) = self._board, self._question
        if top > 1 and (board.gravity or prove):
            moves = self._proofs.keys() & (self._proofs if board.gravity else self._ranked())
            self._for_each(self._measure_move, sorted(moves - self._measured), 0.8)
        for move in self._ranked() if prove else ():
            if (proof := self._proof_of(move)) and self._followed.get(move) != proof:
                self._solver.attempt(partial(self._follow, move), 0.5, _LINE_STEPS)

    def _for_each(self, work: Callable[[Cell], None], moves: list[Cell], share: float) -> None:
        """Divide a share of what is left among some moves."""
        tasks: list[ProofTask] = [partial(work, move) for move in moves]
        if tasks:
            self._solver.attempt(partial(self._solver.attempt_all, tasks), share)
            self._report()

    def _prove_move(self, move: Cell) -> None:
        """Prove the position after a move."""
        following = after(self._board, move)
        if proof := self._look_up(following):
            self._proofs[move] = proof
        elif move not in self._proofs:
            self._take_move_proof(move, self._solver.prove(following))

    def _prove_if_needed(self, move: Cell) -> None:
        """Prove a move that the search passed over, unless enough are known to be as good."""
        assert self._proof is not None
        equals = sum(proof.winner is self._proof.winner for proof in self._proofs.values())
        if equals < self._question.top or (self._board.gravity and self._proof.winner):
            self._prove_move(move)

    def _measure_move(self, move: Cell) -> None:
        """Find the length of the game after a proved move."""
        self._proofs[move] = self._solver.measure(after(self._board, move), self._proofs[move])
        self._measured.add(move)

    def _follow(self, move: Cell) -> None:
        """Note perfect play after a move, as far as the solver gets."""
        board, proof = after(self._board, move), self._proof_of(move)
        while reply := (
            proof := self._look_up(board) or self._solver.next_proof(board, proof)
        ).move:
            board.play(*reply)
            self._lines[move] = board.moves[self._board.move_count :]
        self._followed[move] = self._proof_of(move)

    def _proof_of(self, move: Cell) -> Proof | None:
        """What is proved about a move. In a lost position every move loses."""
        if move not in self._proofs and self._proof:
            length = None if self._board.gravity else self._proof.length
            return self._proof._replace(length=length) if self._is_lost(self._proof) else None
        return self._proofs.get(move)

    def _is_lost(self, proof: Proof) -> bool:
        """Whether the mover loses by a proof."""
        return proof.winner is self._board.turn.opponent

    def _score_of(self, move: Cell) -> int:
        """A move's score. Only a proved win or loss reaches PROVED_SCORE."""
        if (proof := self._proof_of(move)) is None:
            score = self._scores[move]
            return min(score, 0) if self._proof and self._proof.winner is None else score
        moves = proof.length and proof.length - self._board.stone_count
        return proved_score(proof.result, self._board.turn, moves)

    def _ranked(self) -> list[Cell]:
        """The best moves. The search's order decides between equals."""
        proof, top = self._proof, self._question.top
        if top == 1 and self._booked and self._booked.move:  # others leave the book too early
            return [self._booked.move]
        is_exact = proof and proof.winner and proof.length and self._board.gravity
        quickest = proof.move if proof and is_exact else None
        drawing = {move for move, each in self._proofs.items() if each.winner is None}
        ranks = {
            move: (move == quickest, self._score_of(move), move in drawing)
            for move in self._scores | self._proofs
        }
        return sorted(ranks, key=ranks.__getitem__, reverse=True)[:top]

    def _evaluation(self) -> Evaluation:
        """All that is known now."""
        board, moves = self._board, self._ranked()
        scores = accumulate(map(self._score_of, moves), min)
        candidates = tuple(map(self._candidate, moves, scores))
        proved, best = self._proof and self._proof.result, candidates[0].proved
        if best == board.turn.value or len(self._proofs) == len(board.legal_moves()):
            proved = best
        return Evaluation(candidates, self._searcher.main.depth, self._searcher.nodes, proved)

    def _candidate(self, move: Cell, score: int) -> Candidate:
        """One move. A proved one has the solver's line, and any other that of the search.

        So does one from the book of Gomoku, whose line would take the solver minutes.
        """
        proof, line = self._proof_of(move), self._lines.get(move, (move,))
        if proof is None or (self._booked and len(line) == 1 and not self._board.gravity):
            line = self._searcher.main.line_from(*move, self._score_of(move))
        return Candidate(move, score, proof and proof.result, proof and proof.length, line)

    def _report(self) -> None:
        """Tell the caller what is known now, if they listen."""
        if self._question.report is not None:
            self._publish(self._evaluation())

    def _publish(self, found: Evaluation) -> Evaluation:
        """Report an evaluation, unless it is the same as the last."""
        if self._question.report is not None and found != self._reported:
            self._reported = found
            self._question.report(found)
        return found
