"""The jobs that ask the engine: a computer's move, the candidates, and the review of a game."""

from gomoku_fast._board import Board
from gomoku_fast._cli.explanations import conclusion, move_comments, sgf_comments
from gomoku_fast._engine.evaluation import Candidate, Evaluation, Limit, moves_to_go
from gomoku_fast._game.notation import cell_name, cell_names
from gomoku_fast._game.picture import Picture, in_colours_of
from gomoku_fast._game.stone import Stone
from gomoku_fast._patterns.search import DECIDED_SCORE
from gomoku_fast._runtime.language import tr
from gomoku_fast._web.address import Address
from gomoku_fast._web.jobs import Job
from gomoku_fast._web.view import Fields
from gomoku_fast.players._analysis import AnalysedMove, analyse, chance
from gomoku_fast.players._game import Phase
from gomoku_fast.players._names import make_player

_TOP = 5
_ALL_UP_TO = 12  # legal moves
_LONGEST_LINE = 15  # moves on the board
_REVIEW_SECONDS = 0.25  # for each position


def computer_move(address: Address, job: Job) -> None:
    """Let the computer move, or do its part of a swap2 opening."""
    game = address.game()
    if game.phase is Phase.MOVE:
        game.play(make_player(address.seats[game.actor is game.second]).choose(game.board))
    else:
        game.let_computer_act()
    job.tell(next=str(address.after(game)))


def candidates(seconds: float, address: Address, job: Job) -> None:
    """Tell the best moves whenever the engine knows more."""
    assert job.engine is not None
    board = address.board()
    picture, top = Picture(board), None if len(board.legal_moves()) <= _ALL_UP_TO else _TOP

    def report(found: Evaluation) -> None:
        effort = tr("Depth: {depth}\nPositions: {nodes:,}", depth=found.depth, nodes=found.nodes)
        rows = [_candidate_row(each, picture) for each in found.candidates]
        job.tell(candidates=rows, marks=picture.marks(found.candidates), effort=effort)

    job.engine.analyse(board, Limit(seconds), top, report)


def _candidate_row(candidate: Candidate, picture: Picture) -> Fields:
    """One candidate in the list, with its line to draw when it is pointed at."""
    score, moves = candidate.score, moves_to_go(candidate.score)
    if not candidate.proved:
        verdict, sign = "guess", tr("seems to win") if score > 0 else tr("seems to lose")
        outlook = f"{score:+}" if abs(score) < DECIDED_SCORE else sign
    elif score > 0:
        verdict, outlook = "win", tr("wins in {moves}", moves=moves) if moves else tr("wins")
    elif score < 0:
        verdict, outlook = "loss", tr("loses in {moves}", moves=moves) if moves else tr("loses")
    else:
        verdict, outlook = "draw", tr("draw")
    return {
        "move": cell_name(*candidate.move),
        "verdict": verdict,
        "outlook": outlook,
        "certainty": tr("proved") if candidate.proved else tr("guess"),
        "continuation": cell_names(candidate.line[1:]),
        "line": picture.line(candidate.line[:_LONGEST_LINE]),
    }


def review(address: Address, job: Job) -> None:
    """Judge each move of the game."""
    if not address.moves:
        return job.tell(conclusion=tr("No moves have been made."))
    whole, board = address.board(address.moves), address.board(())
    analysis = analyse(whole, move_time=_REVIEW_SECONDS, memory=job.memory, progress=job.progress)
    comments, judged, curve = move_comments(analysis, whole), [], []
    for ply, move in enumerate(analysis.moves, 1):
        for score in (move.best_score, move.score)[ply > 1 :]:
            curve.append(chance((score or 0) * (1 if board.turn is Stone.BLACK else -1)))
        board.play(*move.move)
        judged.append(_judgement(move, board, comments[ply]) if ply in comments else {})
    job.tell(
        judged=judged,
        graph=_graph(curve, judged),
        conclusion=in_colours_of(whole, conclusion(analysis, whole)),
        comments={f"C{ply}": text for ply, text in sgf_comments(analysis, whole).items()},
    )


def _judgement(move: AnalysedMove, after: Board, comment: str) -> Fields:
    """A mistake or a doubtful move, with its refutation and the better move drawn."""
    picture, fault = Picture(after), "mistake" if move.mistake else "doubtful"
    lesson = {
        "title": tr("A proved mistake") if move.mistake else tr("A doubtful move"),
        "level": fault,
        "criticism": in_colours_of(after, comment),
        "remedy": picture.line(move.refutation[:_LONGEST_LINE]) + picture.ring(move.best_move),
        "before": after.move_count - 1,
    }
    return {"sign": "??" if move.mistake else "?", "fault": fault, "lesson": lesson}


def _graph(chances: list[float], judged: list[Fields]) -> str:
    """Black's chance of winning after each move, as an area of 300 by 100 with the faults on it."""
    step = 300 / len(judged)
    points = [(round(ply * step, 1), round(96 - 92 * each, 1)) for ply, each in enumerate(chances)]
    outline = "".join(f"L{x} {y}" for x, y in points)
    dots = (
        f'<circle cx="{x}" cy="{y}" r="4.5" data-is="{row["fault"]}"/>'
        for (x, y), row in zip(points[1:], judged, strict=True)
        if row
    )
    return f'<path d="M0 100{outline}V100z"/><line x2="300" y1="50" y2="50"/>{"".join(dots)}'
