"""Hints and the analysis of a game as text. A proof and a guess never share their words."""

import textwrap
from collections.abc import Iterable, Iterator

from gomoku_fast._board import Board
from gomoku_fast._cli.display import board_text, state_text
from gomoku_fast._engine.evaluation import Candidate, Evaluation, moves_to_go
from gomoku_fast._game.notation import Cell, cell_name, cell_names
from gomoku_fast._game.stone import Stone
from gomoku_fast._patterns.search import DECIDED_SCORE
from gomoku_fast._runtime.language import phrase, tr, tr_plural
from gomoku_fast.players._analysis import AnalysedMove, Analysis

_WIDTH = 79
_MOST_LABELS = 9
_MOVES_A_LINE = 4  # in the scores of a game
_SHOWN_SCORE = 9999  # stands for any win that is seen but not proved
_LONGEST_REFUTATION = 9  # moves


def names_of(moves: Iterable[Cell]) -> list[str]:
    """Such as ["h8", "i9"]."""
    return [cell_name(*move) for move in moves]


def wrapped(text: str, indent: str = "") -> str:
    """A paragraph that fits the screen."""
    return textwrap.fill(text, _WIDTH, subsequent_indent=indent)


def columns(rows: list[list[str]]) -> str:
    """Rows of words in indented, left-aligned columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def hint_text(found: Evaluation, board: Board) -> str:
    """The board with the candidates numbered, what is proved, and a row for each candidate."""
    if not found.candidates:
        return f"{board_text(board)}\n{state_text(board)}"
    proofs = {
        board.turn.value: tr("It is a proved win for you."),
        board.turn.opponent.value: tr("It is a proved loss for you, if your opponent plays well."),
        "draw": tr("It is a proved draw, if both sides play well."),
    }
    first = tr("Hint: {cell}.", cell=cell_name(*found.candidates[0].move))
    ranks = {each.move: rank for rank, each in enumerate(found.candidates, 1)}
    rows = [["", tr("Move"), tr("Outlook"), tr("Expected play")]]
    for each in found.candidates:
        line = names_of(each.line)
        rows.append([str(ranks[each.move]), line[0], _outlook(each, board), " ".join(line)])
    lines = [
        board_text(board, {move: rank for move, rank in ranks.items() if rank <= _MOST_LABELS}),
        f"{first} {proofs[found.proved]}" if found.proved else first,
        *(row[: (row + " ").rindex(" ", 0, _WIDTH + 1)] for row in columns(rows).split("\n")),
    ]
    if any(not each.proved and abs(each.score) < DECIDED_SCORE for each in found.candidates):
        lines.append(tr("A score above 0 is good for you, and 200 is a clear lead."))
    elif not board.gravity and any(moves_to_go(each.score) for each in found.candidates):
        lines.append(tr("A win in 3 takes the winner at most 3 more moves."))
    return "\n".join(lines)


def _outlook(candidate: Candidate, board: Board) -> str:
    """The proved result of one move, or the guess. Only under gravity is a length exact."""
    score, length = candidate.score, candidate.length
    if candidate.proved is None and abs(score) < DECIDED_SCORE:
        return tr("guess: a score of {score:+}", score=score)
    if candidate.proved is None:
        return tr("guess: you win") if score > 0 else tr("guess: you lose")
    if candidate.proved == "draw":
        return tr("proved: a draw")
    if length is None:
        return tr("proved: you win") if score > 0 else tr("proved: you lose")
    if board.gravity:
        sentences = phrase("proved: you win on move {n}"), phrase("proved: you lose on move {n}")
        return tr(sentences[score < 0], n=length)
    sentences = phrase("proved: wins in {n}"), phrase("proved: loses in {n}")
    return tr(sentences[score < 0], n=(length - board.stone_count + 1) // 2)


def move_comments(analysis: Analysis, board: Board) -> dict[int, str]:
    """What went wrong with each mistake or doubtful move, by its number."""
    sides = board.start.turn.opponent, board.start.turn
    return {
        number: " ".join(_comment(each, sides[number % 2]))
        for number, each in enumerate(analysis.moves, 1)
        if each.mistake or each.doubtful
    }


def _comment(move: AnalysedMove, side: Stone) -> Iterator[str]:
    """The harm that a move did, how it is refuted, and the better move with how sure that is."""
    names = {"side": side.label, "other": side.opponent.label, "move": cell_name(*move.move)}
    yield tr(_harm(move, side), score=move.score, best=move.best_score, **names)
    if line := cell_names(move.refutation[:_LONGEST_REFUTATION]):
        yield tr("The answer to it is {line}.", line=line)
    if move.proved_after == side.opponent.value and (moves := moves_to_go(move.score)):
        yield tr("{other} then wins in {n}.", n=moves, **names)
    if move.proved_before == side.value and (moves := moves_to_go(move.best_score)):
        line = cell_names(move.best_line[:_LONGEST_REFUTATION])
        better = cell_name(*move.best_move)
        yield tr("The move {better} wins in {n}: {line}.", better=better, n=moves, line=line)
        return
    remedies = {
        side.value: phrase("The move {better} would have won."),
        "draw": phrase("The move {better} would have kept the draw."),
        side.opponent.value: phrase("The move {better} looks more stubborn."),
        None: phrase("The move {better} looks better, although that is only a guess."),
    }
    yield tr(remedies[move.proved_before], better=cell_name(*move.best_move))


def _harm(move: AnalysedMove, side: Stone) -> str:
    """The sentence for what a move did to the result, or else to the score."""
    other = side.opponent.value
    if move.proved_before == side.value:
        return {
            None: phrase("{side} had a proved win, and no win was found after {move}."),
            "draw": phrase("{side} had a proved win, and {move} turned it into a draw."),
            other: phrase("{side} had a proved win, but after {move} {other} can force a win."),
        }[move.proved_after]
    if move.proved_before == other:
        return phrase("{side} was lost already, but after {move} the end comes much sooner.")
    if move.proved_after == other:
        return phrase("{side} played {move}, after which {other} can force a win.")
    if max(abs(move.score or 0), abs(move.best_score or 0)) >= DECIDED_SCORE:
        return phrase("{side} played {move}, which looks like a serious slip.")
    return phrase("{side} played {move}, and the score fell from {best:+} to {score:+}.")


def analysis_text(analysis: Analysis, board: Board) -> str:
    """The score of every move, a paragraph for each marked one, and the conclusion."""
    if not analysis.moves:
        return tr("No moves have been made.")
    lines = [tr("The score of each move, for its player. ?? is a proved mistake, ? is doubtful.")]
    lines.append(_score_table(analysis))
    for number, comment in move_comments(analysis, board).items():
        is_proved = analysis.moves[number - 1].mistake
        form = phrase("Move {n}: {text}") if is_proved else phrase("Move {n}, doubtful: {text}")
        lines.append(wrapped(tr(form, n=number, text=comment), "  "))
    return "\n".join([*lines, wrapped(conclusion(analysis, board))])


def _score_table(analysis: Analysis) -> str:
    """The numbered moves, each with its mark and with its score or proved result."""
    cells = []
    for number, each in enumerate(analysis.moves, 1):
        score, mark = each.score or 0, "??" if each.mistake else "?" * each.doubtful
        if each.proved_after:
            outlook = tr("draw") if score == 0 else tr("wins") if score > 0 else tr("loses")
        else:
            outlook = f"{max(-_SHOWN_SCORE, min(score, _SHOWN_SCORE)):+}"
        cells += [f"{number:>3}. {cell_name(*each.move)}{mark}", outlook]
    width = 2 * _MOVES_A_LINE
    cells += [""] * (-len(cells) % width)
    return columns([cells[start : start + width] for start in range(0, len(cells), width)])


def conclusion(analysis: Analysis, board: Board) -> str:
    """The move that decided the game, and how much of the game is not proved."""
    moves = analysis.moves
    sentences = [] if any(each.mistake for each in moves) else [tr("No mistake was proved.")]
    if moves and moves[-1].proved_after in ("black", "white"):
        sentences.append(_turning_point(moves, Stone(moves[-1].proved_after), board.is_over))
    if unproved := sum(None in (each.proved_before, each.proved_after) for each in moves):
        sentences.append(
            tr_plural(
                "For {number:,} move it is not proved whether it was a mistake.",
                "For {number:,} moves it is not proved whether they were mistakes.",
                unproved,
            )
        )
    return " ".join(sentences or [tr("The result was proved after every move.")])


def _turning_point(moves: tuple[AnalysedMove, ...], winner: Stone, is_over: bool) -> str:
    """From where on the winner had a proved win. Only a proved mistake gets the blame."""
    number = max((n for n, m in enumerate(moves, 1) if m.proved_before != winner.value), default=0)
    if not number:
        return tr("{winner} could force a win from the start.", winner=winner.label)
    if not moves[number - 1].mistake:
        sentence = phrase("{loser} was lost after move {number}, {move}, and perhaps earlier.")
    elif is_over:
        sentence = phrase("{loser} lost the game with move {number}, {move}.")
    else:
        sentence = phrase("{loser} has had a lost position since move {number}, {move}.")
    move = cell_name(*moves[number - 1].move)
    return tr(sentence, loser=winner.opponent.label, number=number, move=move)


def sgf_comments(analysis: Analysis, board: Board) -> dict[int, str]:
    """The comments for `save`: the conclusion at the start, and one on each marked move."""
    return {0: conclusion(analysis, board), **move_comments(analysis, board)}
