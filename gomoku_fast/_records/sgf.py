"""Games in SGF. A point is a column letter and a row letter, with aa top left."""

import re
from collections.abc import Iterator
from itertools import cycle, product
from string import ascii_letters

from gomoku_fast._board import Board
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import Position
from gomoku_fast._game.rules import Facts, Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._records.record import Record, RecordError, move_error, new_board, replay
from gomoku_fast._records.sgf_syntax import Parse, Property
from gomoku_fast._runtime.checks import brief

MAX_SIDE = len(ascii_letters)

# Our own properties: their version, the line length, and gravity as 0 or 1.
_VERSION, _IN_A_ROW, _GRAVITY = "XV", "XK", "XG"
_CURRENT_VERSION = 2  # adds a start position; a game without one is written as version 1
_GOMOKU = 4
_MOVERS = {"B": Stone.BLACK, "W": Stone.WHITE}
_LETTERS = {stone: letter for letter, stone in _MOVERS.items()}
_SET_UP = ("AB", "AW", "AE")
_SETTINGS = ("GM", "SZ", _VERSION, _IN_A_ROW, _GRAVITY)
_WANTED = frozenset({*_MOVERS, *_SET_UP, *_SETTINGS, "PL"})
_SIZE = re.compile(r"([0-9]{1,9})(?:\s*[:xX]\s*([0-9]{1,9}))?")
_MOVES_PER_LINE = 12
_LONGEST_NUMBER = 100


def read_sgf(text: str, wanted: Facts, game: int) -> Record:
    """Replay the main line of game number `game`."""
    found = Parse(text, game, _WANTED)
    if found.games == 0:
        raise RecordError("this is not SGF, in which a game starts with (;", line=1)
    settings = _settings(found.main_line)
    _check_kind(settings)
    items = found.main_line
    first_move = next((n for n, item in enumerate(items) if item.name in _MOVERS), len(items))
    board = _start(_facts(settings), wanted, items[: first_move + 1])
    for item in items[first_move:]:
        if item.name in _MOVERS:
            _play(board, item)
        elif item.name in _SET_UP and item.value:
            reason = f"{item.name} sets up stones, which can be done only before the first move"
            raise RecordError(reason, line=item.line)
        elif item.name == "PL" and _MOVERS.get(item.value.upper(), board.turn) is not board.turn:
            raise move_error(board, "PL gives the turn to the other colour", item.line)
    return Record(board, found.games)


def _start(stated: Facts, wanted: Facts, items: list[Property]) -> Board:
    """The board after the set-up properties among `items`, which end with the first move."""
    rules, turn, line = new_board(stated, wanted).rules, None, None
    owners: dict[Cell, str] = {}
    for item in items:
        if item.name in _SET_UP and item.value:
            owners |= dict.fromkeys(_set_up_cells(rules, item), item.name)
            line = item.line
        elif item.name == "PL" or (item.name in _MOVERS and turn is None):
            turn = _MOVERS.get(item.value.upper() if item.name == "PL" else item.name)
    black, white = ([cell for cell in owners if owners[cell] == name] for name in ("AB", "AW"))
    return new_board({**stated, "turn": turn}, wanted, line, (black, white))


def _set_up_cells(rules: Rules, item: Property) -> Iterator[Cell]:
    """The cells of AB, AW or AE. A value such as aa:cc is a rectangle."""
    try:
        for value in re.split(r"\s*\]\s*\[\s*", item.value):
            rows, cols = zip(*(_cell(rules, item, end) for end in value.split(":", 1)), strict=True)
            yield from product(range(min(rows), max(rows) + 1), range(min(cols), max(cols) + 1))
    except ValueError as error:
        raise RecordError(str(error), line=item.line) from None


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


def _facts(settings: dict[str, Property]) -> Facts:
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
    return {"rows": rows, "cols": cols, "in_a_row": in_a_row, "gravity": gravity}


def _cell(rules: Rules, item: Property, value: str) -> Cell:
    """The cell of one point of a property."""
    point = value.lower() if max(rules.rows, rules.cols) <= 26 else value  # A counts on from z
    if len(point) != 2 or not value.isascii() or not point.isalpha():
        raise ValueError(f"{brief(value)} is not a point such as hh")
    col, from_top = map(ascii_letters.index, point)
    if col >= rules.cols or from_top >= rules.rows:
        raise ValueError(f"{item.name}[{value}] is off the {rules.rows}x{rules.cols} board")
    return rules.rows - 1 - from_top, col


def _play(board: Board, move: Property) -> None:
    """Play a B or W property."""
    if move.value == "" or (move.value.lower() == "tt" and max(board.rows, board.cols) < 20):
        raise move_error(board, "a pass, which this game does not allow", move.line)
    try:
        row, col = _cell(board.rules, move, move.value)
    except ValueError as error:
        raise move_error(board, str(error), move.line) from None
    if _MOVERS[move.name] is not board.turn and not board.is_over:
        mover, due = _MOVERS[move.name].value.title(), board.turn.value.title()
        raise move_error(board, f"{mover} moves, but it is {due}'s turn", move.line)
    replay(board, row, col, move.line)


def write_sgf(board: Board) -> str:
    """The game as the text of an SGF file."""
    rows, cols = board.rows, board.cols
    if max(rows, cols) > MAX_SIDE:
        raise RecordError(f"SGF holds boards of up to {MAX_SIDE} a side, not {rows}x{cols}")
    if board.in_a_row >= 10**_LONGEST_NUMBER:
        raise RecordError(f"a line length of over {_LONGEST_NUMBER} digits cannot be saved")
    root = f"(;FF[4]GM[{_GOMOKU}]CA[UTF-8]SZ[{cols if rows == cols else f'{cols}:{rows}'}]"
    start = board.start
    is_plain = start == Position(start.rules)
    root += f"{_VERSION}[{1 if is_plain else _CURRENT_VERSION}]{_IN_A_ROW}[{board.in_a_row}]"
    root += f"{_GRAVITY}[{board.gravity:d}]" + ("" if is_plain else _set_up_text(start))
    if board.is_over:
        root += f"RE[{_LETTERS[board.winner]}+]" if board.winner else "RE[0]"
    movers = cycle((start.turn, start.turn.opponent))
    nodes = [f";{_LETTERS[next(movers)]}{_point(start.rules, move)}" for move in board.moves]
    starts = range(0, len(nodes), _MOVES_PER_LINE)
    return "\n".join([root, *("".join(nodes[at : at + _MOVES_PER_LINE]) for at in starts)]) + ")\n"


def _set_up_text(start: Position) -> str:
    """The properties for a start position."""
    lists = {"AB": start.black, "AW": start.white}
    points = {name: [_point(start.rules, cell) for cell in sorted(lists[name])] for name in lists}
    stones = "".join(name + "".join(each) for name, each in points.items() if each)
    return f"{stones}PL[{_LETTERS[start.turn]}]"


def _point(rules: Rules, cell: Cell) -> str:
    """Such as [hh]."""
    return f"[{ascii_letters[cell[1]]}{ascii_letters[rules.rows - 1 - cell[0]]}]"
