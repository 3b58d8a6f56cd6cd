"""Writes a game as SGF, whole or not at all."""

import datetime
import errno
import os
import re
from collections.abc import Mapping
from itertools import cycle
from string import ascii_letters

from gomoku_fast._board import Board
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import Position, position_of
from gomoku_fast._game.rules import RULE_NUMBERS, Rules
from gomoku_fast._game.stone import Stone, as_stone
from gomoku_fast._records import sgf
from gomoku_fast._records.record import RecordError
from gomoku_fast._runtime.checks import flag, instance, whole_number
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._runtime.language import tr

_LETTERS = {stone: letter for letter, stone in sgf.MOVERS.items()}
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
    name, replace, game = os.fsdecode(path), flag("overwrite", overwrite), board.copy()
    details = _details(black, white, date or datetime.date.today()) + _result(game, resigned)
    data = _game_text(game, details, _comments(game, comments)).encode(errors="replace")
    try:
        _check_target(name)
        write_atomically(os.path.realpath(name) if replace else name, data, replace)
    except OSError as error:  # name the user's file, not our temporary one
        raise OSError(error.errno, error.strerror, name) from None


def _check_target(name: str) -> None:
    """Refuse a name whose owner must never be replaced by a game, such as a folder or device."""
    if os.path.isdir(name) or not os.path.basename(name):
        raise OSError(errno.EISDIR, tr("That names a folder, not a file"))
    if os.path.exists(name) and not os.path.isfile(name):
        raise OSError(errno.EINVAL, tr("That is not a regular file"))


def _as_text(text: str) -> str:
    """A value in which no bracket or backslash has a meaning."""
    return "[" + re.sub(r"[\\\[\]]", r"\\\g<0>", text) + "]"


def _comments(board: Board, comments: Mapping[int, str] | None) -> dict[int, str]:
    """The property for each comment, by the number of its move."""
    if comments is None:
        return {}
    instance("comments", comments, Mapping)
    properties = {}
    for number, text in comments.items():
        instance("a comment", text, str)
        place = whole_number("a comment's move number", number, 0, board.move_count)
        properties[place] = "C" + _as_text("\n".join(text.splitlines()))
    return properties


def _details(black: str | None, white: str | None, date: datetime.date) -> str:
    """The properties for the players and the date. A name stays text, whatever it holds."""
    instance("date", date, datetime.date)
    text = ""
    for key, side, name in (("PB", "black", black), ("PW", "white", white)):
        if name is not None:
            instance(side, name, str)
            text += key + _as_text(" ".join(name.split()))
    return f"{text}DT[{date:%Y-%m-%d}]"


def _result(board: Board, resigned: Stone | str | None) -> str:
    """The property for the result, if the game has one."""
    if resigned is not None:
        if board.is_over:
            raise ValueError(tr("nobody can resign a game that is over"))
        return f"RE[{_LETTERS[as_stone('resigned', resigned).opponent]}+R]"
    return f"RE[{_LETTERS[board.winner]}+]" if board.winner else "RE[0]" * board.is_over


def check_fits(rules: Rules) -> None:
    """Refuse rules that an SGF file cannot hold."""
    if max(rules.rows, rules.cols) > sgf.MAX_SIDE:
        raise RecordError(
            tr(
                "SGF holds boards of up to {max_side} a side, not {size}",
                max_side=sgf.MAX_SIDE,
                size=f"{rules.rows}x{rules.cols}",
            )
        )
    if rules.in_a_row >= 10**sgf.LONGEST_NUMBER:
        raise RecordError(
            tr(
                "a line length of over {longest_number} digits cannot be saved",
                longest_number=sgf.LONGEST_NUMBER,
            )
        )


def _game_text(board: Board, details: str, comments: dict[int, str]) -> str:
    """The whole file. It has version 1 unless it holds what the first release would misread."""
    rules = (start := position_of(board, 0)).rules
    check_fits(rules)
    set_up = "" if start == Position(rules) else _set_up_text(start)
    version = sgf.CURRENT_VERSION if set_up or rules.rule != "freestyle" else 1
    size = f"{rules.cols}" if rules.rows == rules.cols else f"{rules.cols}:{rules.rows}"
    root = (
        f"(;FF[4]GM[{sgf.GOMOKU}]CA[UTF-8]SZ[{size}]RU[{RULE_NUMBERS[rules.rule]}]"
        f"{sgf.VERSION}[{version}]{sgf.IN_A_ROW}[{rules.in_a_row}]{sgf.GRAVITY}[{rules.gravity:d}]"
    )
    movers = cycle((start.turn, start.turn.opponent))
    nodes = [
        f";{_LETTERS[next(movers)]}{_point(rules, move)}{comments.get(number, '')}"
        for number, move in enumerate(board.moves, 1)
    ]
    lines = (
        "".join(nodes[at : at + _MOVES_PER_LINE]) for at in range(0, len(nodes), _MOVES_PER_LINE)
    )
    return "\n".join([root + set_up, details + comments.get(0, ""), *lines]) + ")\n"


def _set_up_text(start: Position) -> str:
    """The properties for a start position."""
    lists = {"AB": start.black, "AW": start.white}
    points = {name: [_point(start.rules, cell) for cell in sorted(lists[name])] for name in lists}
    stones = "".join(name + "".join(each) for name, each in points.items() if each)
    return f"{stones}PL[{_LETTERS[start.turn]}]"


def _point(rules: Rules, cell: Cell) -> str:
    """Such as [hh]."""
    return f"[{ascii_letters[cell[1]]}{ascii_letters[rules.rows - 1 - cell[0]]}]"
