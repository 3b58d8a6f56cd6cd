"""Piskvork's files, with a move a line as x,y,milliseconds from the top left.

A .psq has a header with width x height, and counts from 1. The older .rec has two lines of names
instead, and counts from 0.
"""

import re
from collections.abc import Iterator

from gomoku_fast._game.notation import cell_name
from gomoku_fast._game.rules import RULE_NAMES
from gomoku_fast._records.record import FoundMove, GameText, Record, RecordError, Request
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import phrase, tr

HEADER_START = re.compile(r"^[^\S\n]*+\"?pi\S{1,2}kvorky\b", re.IGNORECASE | re.MULTILINE)
LOOKS_LIKE_REC = re.compile(
    r"\A(?:[^\n,]*+\n){2}\s*+[0-9]++,[0-9]++,[0-9]++[^\S\n]*+$", re.MULTILINE
)

_SIZE = re.compile(r"(?i)kvorky\s*+([0-9]{1,9})\s*+x\s*+([0-9]{1,9})(?![0-9])")
_MOVE = re.compile(r"(-?[0-9]++)\s*+,\s*+(-?[0-9]++)(?:\s*+,\s*+-?[0-9.]*+)?[\s,]*+")
_LEAGUE = re.compile(rf"(?im)^[ \t]*+[0-9][ \t]*+,[ \t]*+({'|'.join(RULE_NAMES)})")  # of Gomocup
_LONGEST_COORDINATE = 9


def read_psq(text: str, request: Request) -> Record:
    """Replay the chosen game; there are several if files were joined."""
    part = request.part(text, (header.start() for header in HEADER_START.finditer(text)))
    if not part.games:
        raise RecordError(tr("a .psq file starts with a header such as Piskvorky 15x15"), line=1)
    lines = part.lines()
    if not (size := _SIZE.search(next(lines)[1])):
        raise RecordError(tr("the header has no size such as Piskvorky 15x15"), line=part.line)
    rule = league[1].lower() if (league := _LEAGUE.search(part.text)) else None
    record = request.start({"rows": int(size[2]), "cols": int(size[1]), "rule": rule}, part.line)
    record.games_in_file = part.games
    record.replay(_moves(record, lines, origin=1))
    return record


def read_rec(text: str, request: Request) -> Record:
    """Replay the one game, on 20x20 unless the caller gives a size."""
    black, white, body = f"{text}\n\n".split("\n", 2)
    record = request.start({}, usual={"rows": 20, "cols": 20})
    record.players = black, white = black.strip(), white.strip()
    if _MOVE.fullmatch(black) or _MOVE.fullmatch(white):
        raise RecordError(tr("a .rec file starts with two lines of names"), line=1)
    record.replay(_moves(record, GameText(body, 3).lines(), origin=0))
    return record


def _move_lines(
    record: Record, lines: Iterator[tuple[int, str]]
) -> Iterator[tuple[int, re.Match[str]]]:
    """The lines up to the first of another shape, with a note if that leaves moves unread."""
    for number, line in lines:
        if move := _MOVE.fullmatch(line):
            yield number, move
        elif line.strip(", \t") and any(_MOVE.fullmatch(later) for _, later in lines):
            note = phrase("the moves end at line {number}, {line}; later ones are not read")
            record.notes.append(tr(note, number=number, line=brief(line)))


def _moves(record: Record, lines: Iterator[tuple[int, str]], origin: int) -> Iterator[FoundMove]:
    """The move on each line. A last move onto an occupied cell is how a forfeit is recorded."""
    moves = _move_lines(record, lines)
    following = next(moves, None)
    while following:
        (line, move), following = following, next(moves, None)
        x, y = (int(n) - origin if len(n) <= _LONGEST_COORDINATE else -1 for n in move.groups())
        row, col, _ = record.from_top(x, y, f"{move[1]},{move[2]}", line)
        if following or record.board[row, col] is None:
            yield row, col, line
        else:
            note = phrase(
                "move {n}, on the occupied cell {cell}, records a forfeit and is left out"
            )
            record.notes.append(tr(note, n=record.board.move_count + 1, cell=cell_name(row, col)))
