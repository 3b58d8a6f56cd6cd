"""Reads a game file of any format that we know."""

import os
import re
from collections.abc import Callable

from gomoku_fast._board import Board
from gomoku_fast._game.diagram import LOOKS_LIKE_A_ROW
from gomoku_fast._game.position import diagram_position, position_from
from gomoku_fast._game.rules import Facts
from gomoku_fast._game.stone import Stone
from gomoku_fast._records import openings, psq, renlib, rif
from gomoku_fast._records.move_list import read_move_list
from gomoku_fast._records.record import Record, RecordError, UnknownKind
from gomoku_fast._records.sgf import read_sgf
from gomoku_fast._records.sgf_syntax import GAME_START
from gomoku_fast._runtime.checks import brief, whole_number
from gomoku_fast._runtime.language import phrase, tr, tr_plural

MAX_FILE_SIZE = 4 << 20
MAX_DATABASE_SIZE = 128 << 20  # a .lib or a .rif holds thousands of games

_KNOWN = phrase(
    "this file is not in a known format; the program reads SGF, .psq, .rec, .rif, .lib,"
    " diagrams, and lists of moves or of openings"
)
_LOOKS_LIKE_SGF = re.compile(r"\s*+;|\s*+\((?!\s*+[0-9])")
_LINE_END = re.compile(r"\r+\n?")
_INVISIBLE = re.compile("[\ufeff\u200b]")


def _read_diagram(text: str, wanted: Facts, game: int) -> Record:
    """A position without moves."""
    try:
        return Record(Board.from_position(diagram_position(text, wanted)))
    except ValueError as error:
        raise RecordError(str(error)) from None


_TEXT_READERS: dict[str, Callable[[str, Facts, int], Record]] = {
    "sgf": read_sgf,
    "psq": psq.read_psq,
    "rec": psq.read_rec,
    "rif": rif.read_rif,
    "diagram": _read_diagram,
    "moves": read_move_list,
    "openings": openings.read_openings,
    "offsets": openings.read_offsets,
    "scores": openings.read_scored,
}
FORMATS = (*_TEXT_READERS, "lib")


def load(
    path: str | os.PathLike[str],
    *,
    game: int = 1,
    rows: int | None = None,
    cols: int | None = None,
    in_a_row: int | None = None,
    gravity: bool | None = None,
    rule: str | None = None,
    turn: Stone | str | None = None,
    format: str | None = None,
) -> Board:
    """The board after the moves in a game file. Its content tells its `format`, if none is given.

    `game` chooses among a file's games, from 1. The other options supply what the file does not
    say. A broken file, or an option that contradicts it, raises RecordError.
    """
    rules = {"rows": rows, "cols": cols, "in_a_row": in_a_row, "gravity": gravity, "rule": rule}
    return read_record(path, {**rules, "turn": turn}, game, format).board


def read_record(
    path: str | os.PathLike[str], wanted: Facts, game: int = 1, kind: str | None = None
) -> Record:
    """As `load`, with what else a front end should say about the file."""
    name = os.fsdecode(path)
    wanted, game = _checked(wanted), whole_number("game", game, 1)
    if kind not in (None, *FORMATS):
        raise ValueError(
            tr(
                "format must be one of {names}, not {kind}",
                names=", ".join(FORMATS),
                kind=brief(kind),
            )
        )
    suffix = os.path.splitext(name)[1].lower()
    is_database = suffix in (".lib", ".rif") or kind in ("lib", "rif")
    limit = MAX_DATABASE_SIZE if is_database else MAX_FILE_SIZE
    with open(name, "rb") as file:
        data = file.read(limit + 1)
    try:
        if len(data) > limit:
            raise RecordError(
                tr("the file is larger than {limit} MiB, the limit", limit=limit >> 20)
            )
        return read_bytes(data, suffix, wanted, game, kind)
    except RecordError as error:
        raise RecordError(error.reason, name, error.line) from None


def _checked(wanted: Facts) -> Facts:
    """The caller's facts as plain values, so that a bad one is not blamed on the file."""
    given = {name: value for name, value in wanted.items() if value is not None}
    start = position_from(given)
    return {name: getattr(start if name == "turn" else start.rules, name) for name in given}


def read_bytes(
    data: bytes, suffix: str, wanted: Facts, game: int, kind: str | None = None
) -> Record:
    """Game number `game` of a file with this content."""
    if kind == "lib" or (kind is None and data.startswith(renlib.MARK)):
        record = renlib.read_renlib(data, wanted)
    elif not (text := _as_text(data)).strip():
        raise RecordError(tr("the file is empty"))
    elif kind := kind or _marked_kind(text, suffix):
        record = _TEXT_READERS[kind](text, wanted, game)
    else:
        record = _read_unmarked(text, wanted)
    if game > record.games_in_file:
        raise RecordError(
            tr_plural(
                "the file holds only {number:,} game",
                "the file holds only {number:,} games",
                record.games_in_file,
            )
        )
    record.compare_result()
    return record


def _as_text(data: bytes) -> str:
    """A file's text, with \\n for each line end."""
    from charset_normalizer import from_bytes

    text = from_bytes(data).best()
    if text is None:
        raise RecordError(tr(_KNOWN))
    return _LINE_END.sub("\n", _INVISIBLE.sub("", str(text))).rstrip("\0\x1a")


def _marked_kind(text: str, suffix: str) -> str | None:
    """The format that the content gives away. The suffix decides only if it does not."""
    sgf, header = GAME_START.search(text), psq.HEADER_START.search(text)
    marks = {
        "rif": rif.START.match(text),
        "psq": header and not (sgf and sgf.start() < header.start()),
        "sgf": sgf or _LOOKS_LIKE_SGF.match(text),
        "offsets": openings.LOOKS_LIKE_OFFSETS.match(text),
        "scores": openings.LOOKS_SCORED.match(text),
    }
    by_suffix = suffix[1:] if suffix in (".psq", ".rec") else None  # or x,y would be row,column
    return next((kind for kind, mark in marks.items() if mark), by_suffix)


def _read_unmarked(text: str, wanted: Facts) -> Record:
    """Read a list of moves, and failing that whatever else the text looks like."""
    if "\0" in text:
        raise RecordError(tr(_KNOWN))
    advice = openings.other_reading(text)
    try:
        record = read_move_list(text, wanted, 1)
    except RecordError as error:
        if psq.LOOKS_LIKE_REC.match(text):
            return psq.read_rec(text, wanted, 1)
        if LOOKS_LIKE_A_ROW.search(text):
            return _read_diagram(text, wanted, 1)
        reason = (
            f"{tr(_KNOWN)} ({error.reason})" if isinstance(error, UnknownKind) else error.reason
        )
        raise RecordError("; ".join([reason, *advice]), line=error.line) from None
    record.notes += advice
    return record
