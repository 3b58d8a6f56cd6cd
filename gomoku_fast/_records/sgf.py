"""Games in SGF. A point is a column letter and a row letter, with aa top left."""

import re
from string import ascii_letters

from gomoku_fast._board import Board
from gomoku_fast._game.stone import Stone
from gomoku_fast._records.record import Record, RecordError, Rules, move_error, new_board, replay
from gomoku_fast._records.sgf_syntax import Parse, Property
from gomoku_fast._runtime.checks import brief

MAX_SIDE = len(ascii_letters)

# Our own properties: their version, the line length, and gravity as 0 or 1.
_VERSION, _IN_A_ROW, _GRAVITY = "XV", "XK", "XG"
_CURRENT_VERSION = 1
_GOMOKU = 4
_MOVERS = {"B": Stone.BLACK, "W": Stone.WHITE}
_LETTERS = {stone: letter for letter, stone in _MOVERS.items()}
_SET_UP = ("AB", "AW", "AE")
_SETTINGS = ("GM", "SZ", _VERSION, _IN_A_ROW, _GRAVITY)
_WANTED = frozenset({*_MOVERS, *_SET_UP, *_SETTINGS, "PL"})
_SIZE = re.compile(r"([0-9]{1,9})(?:\s*[:xX]\s*([0-9]{1,9}))?")
_MOVES_PER_LINE = 12
_LONGEST_NUMBER = 100


def read_sgf(text: str, wanted: Rules, game: int) -> Record:
    """Replay the main line of game number `game`."""
    found = Parse(text, game, _WANTED)
    if found.games == 0:
        raise RecordError("this is not SGF, in which a game starts with (;", line=1)
    settings = _settings(found.main_line)
    _check_kind(settings)
    board = new_board(_rules(settings), wanted)
    for item in found.main_line:
        if item.name in _MOVERS:
            _play(board, item)
        elif item.name in _SET_UP and item.value:
            reason = f"{item.name} sets up stones, but a game here consists of moves only"
            raise RecordError(reason, line=item.line)
        elif item.name == "PL" and _MOVERS.get(item.value.upper(), board.turn) is not board.turn:
            raise move_error(board, "PL gives the turn to the other colour", item.line)
    return Record(board, found.games)


def _settings(main_line: list[Property]) -> dict[str, Property]:
    """The properties that describe the game, by name."""
    settings: dict[str, Property] = {}
    for item in main_line:
        if item.name in _SETTINGS and settings.setdefault(item.name, item).value != item.value:
            raise RecordError(f"{item.name} is given twice, with different values", line=item.line)
    return settings


def _check_kind(settings: dict[str, Property]) -> None:
    """Refuse another game, or our own properties as a later release defines them."""
    if (kind := _number(settings, "GM", 0)) not in (None, _GOMOKU):
        reason = f"GM[{kind}] is {'Go' if kind == 1 else 'another game'}; Gomoku is GM[{_GOMOKU}]"
        raise RecordError(reason, line=settings["GM"].line)
    if (_number(settings, _VERSION, 1) or 0) > _CURRENT_VERSION:
        reason = "a later release of gomoku-fast wrote this game; upgrade to read it"
        raise RecordError(reason, line=settings[_VERSION].line)


def _number(settings: dict[str, Property], name: str, least: int) -> int | None:
    """The value of a numeric property, or None if the game lacks it."""
    if (item := settings.get(name)) is None:
        return None
    digits = item.value.isascii() and item.value.isdigit() and len(item.value) <= _LONGEST_NUMBER
    if not digits or int(item.value) < least:
        reason = f"{name} must be a whole number from {least}, not {brief(item.value)}"
        raise RecordError(reason, line=item.line)
    return int(item.value)


def _rules(settings: dict[str, Property]) -> Rules:
    """The rules that the game states."""
    rows = cols = None
    if item := settings.get("SZ"):
        if size := _SIZE.fullmatch(item.value):
            cols, rows = int(size[1]), int(size[2] or size[1])
        if not (rows and cols and max(rows, cols) <= MAX_SIDE):
            reason = f"SZ must be a size from 1 to {MAX_SIDE}, such as 15 or 7:6"
            raise RecordError(f"{reason}, not {brief(item.value)}", line=item.line)
    if (gravity := _number(settings, _GRAVITY, 0)) not in (None, 0, 1):
        raise RecordError(f"{_GRAVITY} must be 0 or 1", line=settings[_GRAVITY].line)
    in_a_row = _number(settings, _IN_A_ROW, 1)
    return Rules(rows, cols, in_a_row, None if gravity is None else bool(gravity))


def _play(board: Board, move: Property) -> None:
    """Play a B or W property."""
    side = max(board.rows, board.cols)
    point = move.value.lower() if side <= 26 else move.value  # capitals count on from z
    if point == "" or (point == "tt" and side < 20):
        raise move_error(board, "a pass, which this game does not allow", move.line)
    if len(point) != 2 or not move.value.isascii() or not point.isalpha():
        raise move_error(board, f"{brief(move.value)} is not a point such as hh", move.line)
    if _MOVERS[move.name] is not board.turn and not board.is_over:
        mover, due = _MOVERS[move.name].value.title(), board.turn.value.title()
        raise move_error(board, f"{mover} moves, but it is {due}'s turn", move.line)
    col, from_top = map(ascii_letters.index, point)
    if col >= board.cols or from_top >= board.rows:
        reason = f"{move.name}[{move.value}] is off the {board.rows}x{board.cols} board"
        raise move_error(board, reason, move.line)
    replay(board, board.rows - 1 - from_top, col, move.line)


def write_sgf(board: Board) -> str:
    """The game as the text of an SGF file."""
    rows, cols = board.rows, board.cols
    if max(rows, cols) > MAX_SIDE:
        raise RecordError(f"SGF holds boards of up to {MAX_SIDE} a side, not {rows}x{cols}")
    if board.in_a_row >= 10**_LONGEST_NUMBER:
        raise RecordError(f"a line length of over {_LONGEST_NUMBER} digits cannot be saved")
    root = f"(;FF[4]GM[{_GOMOKU}]CA[UTF-8]SZ[{cols if rows == cols else f'{cols}:{rows}'}]"
    root += f"{_VERSION}[{_CURRENT_VERSION}]{_IN_A_ROW}[{board.in_a_row}]"
    root += f"{_GRAVITY}[{board.gravity:d}]"
    if board.is_over:
        root += f"RE[{_LETTERS[board.winner]}+]" if board.winner else "RE[0]"
    nodes = [
        f";{'BW'[number % 2]}[{ascii_letters[col]}{ascii_letters[rows - 1 - row]}]"
        for number, (row, col) in enumerate(board.moves)
    ]
    starts = range(0, len(nodes), _MOVES_PER_LINE)
    return "\n".join([root, *("".join(nodes[at : at + _MOVES_PER_LINE]) for at in starts)]) + ")\n"
