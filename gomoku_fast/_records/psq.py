"""Piskvork's .psq: a header with width x height, then x,y,milliseconds with 1,1 top left."""

import re
from collections.abc import Iterator

from gomoku_fast._board import Board
from gomoku_fast._game.rules import Facts
from gomoku_fast._records.record import Record, RecordError, move_error, new_board, replay
from gomoku_fast._runtime.checks import brief

HEADER_START = re.compile(r"^[^\S\n]*+\"?pi\S{1,2}kvorky\b", re.IGNORECASE | re.MULTILINE)
_SIZE = re.compile(r"\s*+([0-9]{1,9})\s*+x\s*+([0-9]{1,9})(?![0-9])", re.IGNORECASE)
_MOVE = re.compile(r"(-?[0-9]++)\s*+,\s*+(-?[0-9]++)(?:\s*+,\s*+-?[0-9.]*+)?[\s,]*+")
_LONGEST_COORDINATE = 9


def read_psq(text: str, wanted: Facts, game: int) -> Record:
    """Replay game number `game`; there are several if files were joined."""
    headers = list(HEADER_START.finditer(text))
    if not headers:
        raise RecordError("a .psq file starts with a header such as Piskvorky 15x15", line=1)
    index = min(game, len(headers)) - 1
    end = headers[index + 1].start() if index + 1 < len(headers) else len(text)
    first_line = text.count("\n", 0, headers[index].end()) + 1
    header, *body = text[headers[index].end() : end].split("\n")
    if not (size := _SIZE.match(header)):
        raise RecordError("the header has no size such as Piskvorky 15x15", line=first_line)
    board = new_board({"rows": int(size[2]), "cols": int(size[1])}, wanted, first_line)
    lines = ((number, line.strip()) for number, line in enumerate(body, first_line + 1))
    return Record(board, len(headers), _play_lines(board, lines))


def _play_lines(board: Board, lines: Iterator[tuple[int, str]]) -> list[str]:
    """Play up to the first line of another shape. Returns a note if that leaves moves unread."""
    for number, line in lines:
        if move := _MOVE.fullmatch(line):
            _play(board, move, number)
        elif line.strip(", \t") and any(_MOVE.fullmatch(later) for _, later in lines):
            return [f"the moves end at line {number}, {brief(line)}; later ones are not read"]
    return []


def _play(board: Board, move: re.Match[str], line: int) -> None:
    """Play one x,y."""
    x, y = (int(part) if len(part) <= _LONGEST_COORDINATE else 0 for part in move.groups())
    if not (1 <= x <= board.cols and 1 <= y <= board.rows):
        reason = f"{brief(f'{move[1]},{move[2]}')} is off the {board.rows}x{board.cols} board"
        raise move_error(board, reason, line)
    replay(board, board.rows - y, x - 1, line)
