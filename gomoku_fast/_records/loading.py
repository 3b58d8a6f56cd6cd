"""Reads a game file of any format that we know."""

import os
import re
from collections.abc import Callable

from gomoku_fast._board import Board
from gomoku_fast._game.diagram import LOOKS_LIKE_A_DIAGRAM, diagram_starts, read_diagram
from gomoku_fast._game.position import position_from
from gomoku_fast._game.rules import Facts
from gomoku_fast._game.stone import Stone
from gomoku_fast._records import FORMATS, databases, move_list, psq
from gomoku_fast._records.record import Record, RecordError, Request
from gomoku_fast._records.sgf import read_sgf
from gomoku_fast._records.sgf_syntax import GAME_START
from gomoku_fast._runtime.checks import brief, whole_number
from gomoku_fast._runtime.language import phrase, tr, tr_plural

MAX_FILE_SIZE = 4 << 20
MAX_DATABASE_SIZE = 128 << 20  # a .lib or a .rif holds thousands of games
LOOKS_BINARY = re.compile("[\x01-\x08\x0e-\x1a]")

_KNOWN = phrase(
    "this file is not in a known format; the program reads SGF, .psq, .rec, .rif, .lib,"
    " diagrams, and lists of moves or of openings"
)
_LOOKS_LIKE_SGF = re.compile(r"\s*+;|\s*+\((?!\s*+[0-9]|[xzow]\))", re.IGNORECASE)
_SGF_CHARSET = re.compile(rb"\bCA\s*+\[\s*+([\w-]{1,40})\s*+\]")


def _read_diagram(text: str, request: Request) -> Record:
    """A position without moves."""
    part = request.part(text, diagram_starts(text))
    line = part.line if part.games > 1 else None
    try:
        record = request.start_at(read_diagram(part.text))
    except ValueError as error:
        raise RecordError(str(error), line=line) from None
    record.games_in_file = part.games
    return record


_TEXT_READERS: dict[str, Callable[[str, Request], Record]] = {
    "sgf": read_sgf,
    "psq": psq.read_psq,
    "rec": psq.read_rec,
    "rif": databases.read_rif,
    "diagram": _read_diagram,
    "moves": move_list.read_move_list,
    "games": move_list.read_game_lines,
    "openings": move_list.read_openings,
    "offsets": move_list.read_offsets,
    "scores": move_list.read_scored,
}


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
    path: str | os.PathLike[str],
    wanted: Facts,
    game: int = 1,
    kind: str | None = None,
    memory: int | str | None = None,
) -> Record:
    """As `load`, with what else a front end should say about the file."""
    name = os.fsdecode(path)
    request = Request(_checked(wanted), whole_number("game", game, 1), memory)
    if kind not in (None, *FORMATS):
        names, kind = ", ".join(FORMATS), brief(kind)
        raise ValueError(tr("format must be one of {names}, not {kind}", names=names, kind=kind))
    return read_named(name, file_content(name, size_limit(name, kind)), request, kind)


def size_limit(name: str, kind: str | None = None) -> int:
    """The most bytes that a file of this name may have."""
    is_database = name.lower().endswith((".lib", ".rif")) or kind in ("lib", "rif")
    return MAX_DATABASE_SIZE if is_database else MAX_FILE_SIZE


def read_named(name: str, data: bytes, request: Request, kind: str | None = None) -> Record:
    """As `read_bytes`, for the content of a file that an error should name."""
    try:
        check_size(data, size_limit(name, kind))
        return read_bytes(data, os.path.splitext(name)[1].lower(), request, kind)
    except RecordError as error:
        raise RecordError(error.reason, name, error.line) from None


def _checked(wanted: Facts) -> Facts:
    """The caller's facts as plain values, so that a bad one is not blamed on the file."""
    given = {name: value for name, value in wanted.items() if value is not None}
    start = position_from(given)
    return {name: getattr(start if name == "turn" else start.rules, name) for name in given}


def file_content(name: str, limit: int = MAX_FILE_SIZE) -> bytes:
    """The bytes of a file that has no more than `limit`."""
    with open(name, "rb") as file:
        data = file.read(limit + 1)
    check_size(data, limit, name)
    return data


def check_size(data: bytes, limit: int, name: str | None = None) -> None:
    """Refuse more than `limit` bytes."""
    if len(data) > limit:
        reason = tr("the file is larger than {limit} MiB, the limit", limit=limit >> 20)
        raise RecordError(reason, name)


def as_text(data: bytes) -> str:
    """A file's text, with \\n for each line end, and without the characters that have no width."""
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns about an empty file
    declared = [found[1].decode()] if (found := _SGF_CHARSET.search(data)) else []
    text = UnicodeDammit(data, user_encodings=["utf-8", *declared]).unicode_markup or ""
    for invisible in "\0\ufeff\u200b":
        text = text.replace(invisible, "")
    for line_end in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(line_end, "\n")
    return text.rstrip("\x1a")


def read_bytes(data: bytes, suffix: str, request: Request, kind: str | None = None) -> Record:
    """The chosen game of a file with this content."""
    if kind == "lib" or (kind is None and data.startswith(databases.RENLIB_MARK)):
        record = databases.read_renlib(data, request)
    elif not (text := as_text(data)) or text.isspace():
        raise RecordError(tr("the file is empty"))
    else:
        kind = kind or marked_kind(text, suffix)
        check_size(data, MAX_DATABASE_SIZE if kind == "rif" else MAX_FILE_SIZE)
        record = _TEXT_READERS[kind](text, request) if kind else _read_unmarked(text, request)
    if request.game > (games := record.games_in_file):
        reason = tr_plural(
            "the file holds only {number:,} game", "the file holds only {number:,} games", games
        )
        raise RecordError(reason)
    record.compare_result()
    return record


def marked_kind(text: str, suffix: str) -> str | None:
    """The format that the content gives away. The suffix decides only if it does not."""
    sgf, header = GAME_START.search(text), psq.HEADER_START.search(text)
    marks = {
        "rif": databases.RIF_START.match(text),
        "psq": header and not (sgf and sgf.start() < header.start()),
        "sgf": sgf or _LOOKS_LIKE_SGF.match(text),
        "offsets": move_list.LOOKS_LIKE_OFFSETS.match(text),
        "scores": move_list.LOOKS_SCORED.match(text),
    }
    by_suffix = suffix[1:] if suffix in (".psq", ".rec") else None  # or x,y would be row,column
    return next((kind for kind, mark in marks.items() if mark), by_suffix)


def _read_unmarked(text: str, request: Request) -> Record:
    """Read a list of moves, and failing that whatever else the text looks like."""
    if LOOKS_BINARY.search(text):
        raise RecordError(tr(_KNOWN))
    advice = move_list.other_readings(text, position_from(request.wanted).rules)
    try:
        record = move_list.read_move_list(text, request)
    except RecordError as error:
        if psq.LOOKS_LIKE_REC.match(text):
            return psq.read_rec(text, request)
        if LOOKS_LIKE_A_DIAGRAM.search(text):
            return _read_diagram(text, request)
        is_unknown = isinstance(error, move_list.NoMoveList)
        reason = f"{tr(_KNOWN)} ({error.reason})" if is_unknown else error.reason
        raise RecordError("; ".join([reason, *advice]), line=error.line) from None
    record.notes += advice
    return record
