"""Piskvork's files, with a move a line as x,y,milliseconds from the top left.

A .psq has a header with width x height, and counts from 1. The older .rec has two lines of names
instead, and counts from 0.
"""

import re
from collections.abc import Iterator

from gomoku_fast._game.notation import cell_name
from gomoku_fast._game.rules import RULE_NAMES, Facts
from gomoku_fast._records.record import Record, RecordError, move_error, new_board, replay
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr

HEADER_START = re.compile(r"^[^\S\n]*+\"?pi\S{1,2}kvorky\b", re.IGNORECASE | re.MULTILINE)
LOOKS_LIKE_REC = re.compile(
    r"\A(?:[^\n,]*+\n){2}\s*+[0-9]++,[0-9]++,[0-9]++[^\S\n]*+$", re.MULTILINE
)

_SIZE = re.compile(r"\s*+([0-9]{1,9})\s*+x\s*+([0-9]{1,9})(?![0-9])", re.IGNORECASE)
_MOVE = re.compile(r"(-?[0-9]++)\s*+,\s*+(-?[0-9]++)(?:\s*+,\s*+-?[0-9.]*+)?[\s,]*+")
_LEAGUE = re.compile(rf"[0-9]\s*,\s*({'|'.join(RULE_NAMES)})", re.IGNORECASE)  # ends a Gomocup game
_LONGEST_COORDINATE = 9
_REC_BOARD = {"rows": 20, "cols": 20}


def read_psq(text: str, wanted: Facts, game: int) -> Record:
    """Replay game number `game`; there are several if files were joined."""
    headers = list(HEADER_START.finditer(text))
    if not headers:
        raise RecordError(tr("a .psq file starts with a header such as Piskvorky 15x15"), line=1)
    index = min(game, len(headers)) - 1
    end = headers[index + 1].start() if index + 1 < len(headers) else len(text)
    first_line = text.count("\n", 0, headers[index].end()) + 1
    header, *body = map(str.strip, text[headers[index].end() : end].split("\n"))
    if not (size := _SIZE.match(header)):
        raise RecordError(tr("the header has no size such as Piskvorky 15x15"), line=first_line)
    rule = next((league[1].lower() for line in body if (league := _LEAGUE.match(line))), None)
    board = new_board(
        {"rows": int(size[2]), "cols": int(size[1]), "rule": rule}, wanted, first_line
    )
    return _play_lines(Record(board, len(headers)), enumerate(body, first_line + 1), origin=1)


def read_rec(text: str, wanted: Facts, game: int) -> Record:
    """Replay the one game, on 20x20 unless the caller gives a size."""
    black, white, *body = map(str.strip, f"{text}\n".split("\n"))
    if _MOVE.fullmatch(black) or _MOVE.fullmatch(white):
        raise RecordError(tr("a .rec file starts with two lines of names"), line=1)
    record = Record(new_board({}, {**_REC_BOARD, **wanted}), players=(black, white))
    return _play_lines(record, enumerate(body, 3), origin=0)


def _play_lines(record: Record, lines: Iterator[tuple[int, str]], origin: int) -> Record:
    """Play up to the first line of another shape, with a note if that leaves moves unread."""
    moves = []
    for number, line in lines:
        if move := _MOVE.fullmatch(line):
            moves.append((number, move))
        elif line.strip(", \t") and any(_MOVE.fullmatch(later) for _, later in lines):
            note = tr(
                "the moves end at line {number}, {line}; later ones are not read",
                number=number,
                line=brief(line),
            )
            record.notes.append(note)
    for number, move in moves:
        _play(record, move, number, origin, is_last=number == moves[-1][0])
    return record


def _play(record: Record, move: re.Match[str], line: int, origin: int, is_last: bool) -> None:
    """Play one x,y. A last move onto an occupied cell is how a forfeit is recorded."""
    board = record.board
    x, y = (
        int(part) - origin if len(part) <= _LONGEST_COORDINATE else -1 for part in move.groups()
    )
    if not (0 <= x < board.cols and 0 <= y < board.rows):
        reason = tr(
            "{typed} is off the {rows}x{cols} board",
            typed=brief(f"{move[1]},{move[2]}"),
            rows=board.rows,
            cols=board.cols,
        )
        raise move_error(board, reason, line)
    row = board.rows - 1 - y
    if is_last and board[row, x] is not None:
        where = tr(
            "move {number} is onto the occupied cell {cell}",
            number=board.move_count + 1,
            cell=cell_name(row, x),
        )
        record.notes.append(tr("{where}, which records a forfeit; it is left out", where=where))
    else:
        replay(board, row, x, line)
