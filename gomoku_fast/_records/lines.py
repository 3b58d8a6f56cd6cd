"""A file or a pipe of any length, with a position on each line."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from functools import partial

from gomoku_fast._board import Board
from gomoku_fast._game.diagram import LOOKS_LIKE_A_DIAGRAM, read_diagram
from gomoku_fast._game.notation import may_be_two_columns, two_columns_note
from gomoku_fast._game.rules import Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._records.loading import MAX_FILE_SIZE, marked_kind, read_bytes
from gomoku_fast._records.move_list import MOVE_COMMENT
from gomoku_fast._records.record import Record, RecordError, Request
from gomoku_fast._runtime.errors import MoveError

_CHUNK = 1 << 17  # bytes
_AROUND = ' \t,;"'  # what a spreadsheet puts around a cell
_INVISIBLE = re.compile("[\0\x1a\ufeff\u200b]")


def arriving_lines(file: io.BufferedReader) -> Iterator[list[str]]:
    """The lines that have arrived, without blank ones and comments. It waits only for the first."""
    from bs4.dammit import EncodingDetector

    encoding = EncodingDetector.strip_byte_order_mark(file.peek(4))[1] or "utf-8"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)
    rest, data = "", b"?"
    while data:
        data = file.read1(_CHUNK)
        text = _INVISIBLE.sub("", decoder.decode(data, final=not data)) + ("" if data else "\n")
        *lines, rest = (rest[: MAX_FILE_SIZE + 1] + text).split("\n")  # more is refused anyway
        bare = (line.strip().strip(_AROUND) for line in lines)
        if lines := [line for line in bare if line and not MOVE_COMMENT.match(line)]:
            yield lines


def line_reader(start: Board, request: Request, kind: str | None) -> Callable[[str], Record]:
    """Reads the game on one line, in any format of a game file. Plain moves go on from `start`.

    Whatever sets that board apart from the usual one holds for the other formats too.
    """
    usual = vars(Rules()) | {"turn": Stone.BLACK}
    facts = vars(start.rules) | {"turn": start.turn}
    unusual = {name: value for name, value in facts.items() if value != usual[name]}
    return partial(_read_line, start, request._replace(wanted={**request.wanted, **unusual}), kind)


def _read_line(start: Board, request: Request, kind: str | None, line: str) -> Record:
    """The game on one line."""
    kind = kind or marked_kind(line, "")
    if "/" in line and not (kind or start.stone_count) and LOOKS_LIKE_A_DIAGRAM.search(line):
        return request.start_at(read_diagram(line))
    if start.stone_count or not (kind or may_be_two_columns(line, start.rules)):
        try:
            (board := start.copy()).play_text(line)
        except MoveError:
            if start.stone_count:
                raise
        else:
            is_doubtful = board.move_count == start.move_count + 1
            if is_doubtful and may_be_two_columns(line, start.rules):
                return Record(board, notes=[two_columns_note(line)])
            return Record(board)
    try:
        kind = kind or ("diagram" if LOOKS_LIKE_A_DIAGRAM.search(line) else "moves")
        return read_bytes(line.encode(), "", request, kind)
    except RecordError as error:
        raise RecordError(error.reason) from None
