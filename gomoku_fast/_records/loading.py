"""Reads a game file of any format that we know."""

import os
import re

from gomoku_fast._board import Board
from gomoku_fast._game.position import position_from
from gomoku_fast._game.rules import Facts
from gomoku_fast._game.stone import Stone
from gomoku_fast._records.move_list import read_move_list
from gomoku_fast._records.psq import HEADER_START, read_psq
from gomoku_fast._records.record import Record, RecordError
from gomoku_fast._records.sgf import read_sgf
from gomoku_fast._records.sgf_syntax import GAME_START
from gomoku_fast._runtime.checks import whole_number

MAX_FILE_SIZE = 4 << 20

_LOOKS_LIKE_SGF = re.compile(r"\s*+[(;]")
_NOT_TEXT = "this is not a text file in a known encoding; SGF, .psq and move lists can be read"
_LINE_END = re.compile(r"\r+\n?")
_INVISIBLE = re.compile("[\ufeff\u200b]")


def load(
    path: str | os.PathLike[str],
    *,
    game: int = 1,
    rows: int | None = None,
    cols: int | None = None,
    in_a_row: int | None = None,
    gravity: bool | None = None,
    turn: Stone | str | None = None,
) -> Board:
    """The board after the moves in an SGF file, a Piskvork .psq file or a move list.

    `game` chooses among a file's games, from 1. The other options supply what the file does not
    say. A broken file, or an option that contradicts it, raises RecordError.
    """
    wanted = {"rows": rows, "cols": cols, "in_a_row": in_a_row, "gravity": gravity, "turn": turn}
    return read_record(path, wanted, game).board


def read_record(path: str | os.PathLike[str], wanted: Facts, game: int = 1) -> Record:
    """As `load`, with what else a front end should say about the file."""
    name = os.fsdecode(path)
    wanted, game = _checked(wanted), whole_number("game", game, 1)
    with open(name, "rb") as file:
        data = file.read(MAX_FILE_SIZE + 1)
    try:
        return read_bytes(data, os.path.splitext(name)[1].lower(), wanted, game)
    except RecordError as error:
        raise RecordError(error.reason, name, error.line) from None


def _checked(wanted: Facts) -> Facts:
    """The caller's facts as plain values, so that a bad one is not blamed on the file."""
    given = {name: value for name, value in wanted.items() if value is not None}
    start = position_from(given)
    return {name: getattr(start if name == "turn" else start.rules, name) for name in given}


def read_bytes(data: bytes, suffix: str, wanted: Facts, game: int) -> Record:
    """Game number `game` of a file with this content."""
    if len(data) > MAX_FILE_SIZE:
        raise RecordError(f"the file is larger than {MAX_FILE_SIZE >> 20} MiB, the limit")
    record = _read_any_format(_as_text(data), suffix, wanted, game)
    if game > record.games_in_file:
        held = "1 game" if record.games_in_file == 1 else f"{record.games_in_file:,} games"
        raise RecordError(f"the file holds only {held}")
    return record


def _as_text(data: bytes) -> str:
    """A file's text, with \\n for each line end."""
    from charset_normalizer import from_bytes

    text = from_bytes(data).best()
    if text is None:
        raise RecordError(_NOT_TEXT)
    return _LINE_END.sub("\n", _INVISIBLE.sub("", str(text))).rstrip("\0\x1a")


def _read_any_format(text: str, suffix: str, wanted: Facts, game: int) -> Record:
    """Choose the reader by the content. The suffix decides only for an unmarked file."""
    if not text.strip():
        raise RecordError("the file is empty")
    sgf, psq = GAME_START.search(text), HEADER_START.search(text)
    if psq and not (sgf and sgf.start() < psq.start()):
        return read_psq(text, wanted, game)
    if sgf or _LOOKS_LIKE_SGF.match(text):
        return read_sgf(text, wanted, game)
    if "\0" in text:
        raise RecordError(_NOT_TEXT)
    if suffix == ".psq":  # without its header, x,y would be misread as row,column
        return read_psq(text, wanted, game)
    return read_move_list(text, wanted)
