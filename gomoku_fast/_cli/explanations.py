"""Hints and the analysis of a game as text. A proof and a guess never share their words."""

import textwrap
from collections.abc import Iterable

from gomoku_fast._board import Board
from gomoku_fast._game.notation import Cell, cell_name
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.language import phrase, tr, tr_plural
from gomoku_fast.players._adviser import SURE_SCORE
from gomoku_fast.players._analysis import AnalysedMove, Analysis
from gomoku_fast.players._hints import Hint, Suggestion

_WIDTH = 79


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


def hint_text(hint: Hint, side: Stone) -> str:
    """The best move and what is proved, and then a row for each suggestion."""
    proofs = {
        side.value: tr("It is a proved win for you."),
        side.opponent.value: tr("It is a proved loss for you, if your opponent plays well."),
        "draw": tr("It is a proved draw, if both sides play well."),
    }
    first = tr("Hint: {cell}.", cell=cell_name(*hint.suggestions[0].line[0]))
    rows = [[tr("Move"), tr("Outlook"), tr("Expected play")]]
    for each in hint.suggestions:
        line = names_of(each.line)
        rows.append([line[0], _outlook(each, side), " ".join(line)])
    lines = [f"{first} {proofs[hint.proved]}" if hint.proved else first, columns(rows)]
    if any(each.proved is None and abs(each.score) < SURE_SCORE for each in hint.suggestions):
        lines.append(tr("A score above 0 is good for you, and 200 is a clear lead."))
    return "\n".join(lines)


def _outlook(suggestion: Suggestion, side: Stone) -> str:
    """The proved result of one move, or the guess."""
    _, proved, score, length = suggestion
    if proved is None and abs(score) < SURE_SCORE:
        return tr("guess: a score of {score:+}", score=score)
    if proved is None:
        return tr("guess: you win") if score > 0 else tr("guess: you lose")
    if proved == "draw":
        return tr("proved: a draw")
    if length is None:
        return tr("proved: you win") if proved == side.value else tr("proved: you lose")
    if proved == side.value:
        return tr("proved: you win on move {length}", length=length)
    return tr("proved: you lose on move {length}", length=length)


def mistake_comments(analysis: Analysis, board: Board) -> dict[int, str]:
    """What went wrong with each mistake, by the number of its move."""
    sides = board.start.turn.opponent, board.start.turn
    return {
        number: f"{_harm(each, sides[number % 2])} {_remedy(each, sides[number % 2])}"
        for number, each in enumerate(analysis.moves, 1)
        if each.mistake
    }


def _harm(mistake: AnalysedMove, side: Stone) -> str:
    """What a mistake did to the result."""
    had_win = mistake.proved_before == side.value
    if mistake.proved_after is None:
        sentence = phrase("{side} had a proved win, and no win was found after {move}.")
    elif mistake.proved_after == "draw":
        sentence = phrase("{side} had a proved win, and {move} turned it into a draw.")
    elif had_win:
        sentence = phrase("{side} had a proved win, but after {move} {other} can force a win.")
    else:
        sentence = phrase("{side} played {move}, after which {other} can force a win.")
    return tr(sentence, side=side.label, other=side.opponent.label, move=cell_name(*mistake.move))


def _remedy(mistake: AnalysedMove, side: Stone) -> str:
    """The better move, and how sure that is."""
    sentences = {
        side.value: phrase("The move {better} would have won."),
        "draw": phrase("The move {better} would have kept the draw."),
        None: phrase("The move {better} looks better, although that is only a guess."),
    }
    return tr(sentences[mistake.proved_before], better=cell_name(*mistake.best_move))


def analysis_text(analysis: Analysis, board: Board) -> str:
    """A paragraph for each mistake, and the conclusion."""
    if not analysis.moves:
        return tr("No moves have been made.")
    lines = [
        wrapped(tr("Move {number}: {comment}", number=number, comment=comment), "  ")
        for number, comment in mistake_comments(analysis, board).items()
    ]
    return "\n".join([*lines, wrapped(conclusion(analysis, board))])


def conclusion(analysis: Analysis, board: Board) -> str:
    """The move that decided the game, and how much of the game is not proved."""
    moves = analysis.moves
    mistakes = [number for number, each in enumerate(moves, 1) if each.mistake]
    result = moves[-1].proved_after if moves else None
    sentences = [] if mistakes else [tr("No mistake was found.")]
    if result in ("black", "white"):
        winner = Stone(result)
        if all(each.proved_before == result for each in moves):
            sentences.append(tr("{winner} could force a win from the start.", winner=winner.label))
        elif mistakes and moves[mistakes[-1] - 1].proved_after == result:
            ending = phrase("{loser} lost the game with move {number}, {move}.")
            if not board.is_over:
                ending = phrase("{loser} has had a lost position since move {number}, {move}.")
            number, move = mistakes[-1], cell_name(*moves[mistakes[-1] - 1].move)
            sentences.append(tr(ending, loser=winner.opponent.label, number=number, move=move))
    if unproved := sum(each.proved_after is None for each in moves):
        sentences.append(
            tr_plural(
                "Nothing was proved after {number:,} move, which may be a mistake as well.",
                "Nothing was proved after {number:,} of the moves, so those may hide mistakes.",
                unproved,
            )
        )
    return " ".join(sentences or [tr("The result was proved after every move.")])


def sgf_comments(analysis: Analysis, board: Board) -> dict[int, str]:
    """The comments for `save`: the conclusion at the start, and one on each mistake."""
    return {0: conclusion(analysis, board), **mistake_comments(analysis, board)}
