"""Writes a game as SGF, whole or not at all."""

import datetime
import errno
import os
import re
from collections.abc import Mapping
from itertools import cycle, starmap
from pathlib import Path
from string import ascii_letters

from gomoku_fast._board import Board
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import Position, position_of
from gomoku_fast._game.rules import RULE_NUMBERS, Rules
from gomoku_fast._game.stone import Stone, as_stone
from gomoku_fast._records import sgf
from gomoku_fast._records.record import Record, RecordError, replayed_result
from gomoku_fast._runtime.checks import flag, instance, whole_number
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._runtime.language import phrase, tr

_LETTERS = {stone: letter for letter, stone in sgf.MOVERS.items()}
RESULTS = {"black": "B+", "white": "W+", "draw": "0"}
_RULE_VERSIONS = {"freestyle": 1, "standard": 2, "caro": 2, "renju": 2}
_MOVES_PER_LINE = 12


def save(
    board: Board,
    path: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    black: str | None = None,
    white: str | None = None,
    date: datetime.date | None = None,
    resigned: Stone | str | None = None,
    comments: Mapping[int, str] | None = None,
) -> None:
    """Write the game as SGF, with the players' names, the `date` or today's, and the result.

    `comments` has a text for some moves by their number, from 1; number 0 is the whole game.
    An existing file raises FileExistsError, unless `overwrite` is set. A board of more than 52
    a side, which SGF cannot hold, raises RecordError.
    """
    instance("board", board, Board)
    game, day = board.copy(), date or datetime.date.today()
    for side, name in (("black", black), ("white", white)):
        instance(side, "" if name is None else name, str)
    instance("date", day, datetime.date)
    details = {"PB": black, "PW": white, "DT": f"{day:%Y-%m-%d}", "RE": _result(game, resigned)}
    _write(path, _game_text(game, details, _checked_comments(game, comments)), overwrite)


def save_annotated(
    record: Record, path: Path, comments: Mapping[int, str], *, overwrite: bool
) -> None:
    """As `save`, for `annotated_text`."""
    _write(path, annotated_text(record, comments), overwrite)


def annotated_text(record: Record, comments: Mapping[int, str]) -> str:
    """SGF with all that the record's own file said. The new comments follow its own."""
    game, (black, white) = record.board, record.players
    texts = {n: "\n\n".join(own) for n, own in record.comments.items() if n <= game.move_count}
    for number, text in _checked_comments(game, comments).items():
        if text not in (own := texts.get(number, "")):  # or else an earlier analysis wrote it
            texts[number] = f"{own}\n\n{text}" if own else text
    result = RESULTS.get(record.result or replayed_result(game))
    day = record.date or datetime.date.today().isoformat()
    details = {"PB": black, "PW": white, "DT": day, "RE": result, **record.details}
    return _game_text(game, details, texts)


def _write(path: str | os.PathLike[str], text: str, overwrite: bool) -> None:
    """Write the file. An error names it as the user did."""
    name, replace = os.fsdecode(path), flag("overwrite", overwrite)
    data = text.encode(errors="replace")
    try:
        _check_target(name)
        write_atomically(os.path.realpath(name) if replace else name, data, replace)
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None


def _check_target(name: str) -> None:
    """Refuse a name whose owner must never be replaced by a game, such as a folder or device."""
    if os.path.isdir(name) or not os.path.basename(name):
        raise OSError(errno.EISDIR, tr("That names a folder, not a file"))
    if os.path.exists(name) and not os.path.isfile(name):
        raise OSError(errno.EINVAL, tr("That is not a regular file"))


def _property(name: str, text: str | None) -> str:
    """A property in whose value no bracket or backslash has a meaning; nothing for None."""
    if text is None:
        return ""
    text = "\n".join(text.splitlines()) if name in ("C", "GC") else " ".join(text.split())
    return name + "[" + re.sub(r"[\\\[\]]", r"\\\g<0>", text) + "]"


def _checked_comments(board: Board, comments: Mapping[int, str] | None) -> dict[int, str]:
    """The comments, each a text for a move that was made."""
    instance("comments", {} if comments is None else comments, Mapping)
    texts = {}
    for number, text in (comments or {}).items():
        instance("a comment", text, str)
        texts[whole_number("a comment's move number", number, 0, board.move_count)] = text
    return texts


def _result(board: Board, resigned: Stone | str | None) -> str | None:
    """The value of RE, if the game has a result."""
    if resigned is None:
        return RESULTS.get(replayed_result(board))
    if board.is_over:
        raise ValueError(tr("nobody can resign a game that is over"))
    return RESULTS[as_stone("resigned", resigned).opponent.value] + "R"


def check_fits(rules: Rules) -> None:
    """Refuse rules that an SGF file cannot hold."""
    if max(rules.rows, rules.cols) > sgf.MAX_SIDE:
        reason = phrase("SGF holds boards of up to {most} a side, not {size}")
        raise RecordError(tr(reason, most=sgf.MAX_SIDE, size=f"{rules.rows}x{rules.cols}"))
    if rules.in_a_row >= 10**sgf.LONGEST_NUMBER:
        reason = phrase("a line length of over {most} digits cannot be saved")
        raise RecordError(tr(reason, most=sgf.LONGEST_NUMBER))


def _game_text(board: Board, details: Mapping[str, str | None], comments: dict[int, str]) -> str:
    """The whole file. Its version is the first whose readers do not misread it."""
    rules = (start := position_of(board, 0)).rules
    check_fits(rules)
    set_up = "" if start == Position(rules) else _set_up_text(start)
    version = max(_RULE_VERSIONS.get(rules.rule, sgf.CURRENT_VERSION), 2 if set_up else 1)
    size = f"{rules.cols}" if rules.rows == rules.cols else f"{rules.cols}:{rules.rows}"
    root = (
        f"(;FF[4]GM[{sgf.GOMOKU}]CA[UTF-8]SZ[{size}]RU[{RULE_NUMBERS[rules.rule]}]"
        f"{sgf.VERSION}[{version}]{sgf.IN_A_ROW}[{rules.in_a_row}]{sgf.GRAVITY}[{rules.gravity:d}]"
    )
    movers = cycle((start.turn, start.turn.opponent))
    nodes = [
        f";{_LETTERS[next(movers)]}{_point(rules, move)}" + _property("C", comments.get(number))
        for number, move in enumerate(board.moves, 1)
    ]
    lines = (
        "".join(nodes[at : at + _MOVES_PER_LINE]) for at in range(0, len(nodes), _MOVES_PER_LINE)
    )
    about = "".join(starmap(_property, {**details, "C": comments.get(0)}.items()))
    return "\n".join([root + set_up, about, *lines]) + ")\n"


def _set_up_text(start: Position) -> str:
    """The properties for a start position."""
    lists = {"AB": start.black, "AW": start.white}
    points = {name: [_point(start.rules, cell) for cell in sorted(lists[name])] for name in lists}
    stones = "".join(name + "".join(each) for name, each in points.items() if each)
    return f"{stones}PL[{_LETTERS[start.turn]}]"


def _point(rules: Rules, cell: Cell) -> str:
    """Such as [hh]."""
    return f"[{ascii_letters[cell[1]]}{ascii_letters[rules.rows - 1 - cell[0]]}]"
