"""Games in SGF. A point is a column letter and a row letter, with aa top left."""

import re
from collections.abc import Iterator
from itertools import product
from string import ascii_letters

from gomoku_fast._board import Board
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.rules import RULE_NUMBERS, Facts, Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._records.record import Record, RecordError, move_error, new_board, replay
from gomoku_fast._records.sgf_syntax import Parse, Property
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr

MAX_SIDE = len(ascii_letters)

# Our own properties: their version, the line length, and gravity as 0 or 1.
VERSION, IN_A_ROW, GRAVITY = "XV", "XK", "XG"
CURRENT_VERSION = 2  # adds a start position, and the rules other than freestyle
GOMOKU = 4
MOVERS = {"B": Stone.BLACK, "W": Stone.WHITE}
_SET_UP = ("AB", "AW", "AE")
_SETTINGS = ("GM", "SZ", "RU", VERSION, IN_A_ROW, GRAVITY)
_DETAILS = ("PB", "PW", "DT", "RE")
_PRIVATE_STONES = ("QPR", "QSLW")  # in which Gomoku Quest seems to keep its opening
_WANTED = frozenset({*MOVERS, *_SET_UP, *_SETTINGS, *_DETAILS, *_PRIVATE_STONES, "PL"})
_RENJU_KINDS = (1, 5, 11)  # what renju programs write in GM
_RULES = {key: name for name, number in RULE_NUMBERS.items() for key in (name, str(number))}
_RESULTS = {"black": r"b\b|black|黑胜", "white": r"w\b|white|白胜", "draw": r"0$|draw|jigo|和"}
_SIZE = re.compile(r"([0-9]{1,9})(?:\s*[:xX]\s*([0-9]{1,9}))?")
LONGEST_NUMBER = 100


def read_sgf(text: str, wanted: Facts, game: int) -> Record:
    """Replay the main line of game number `game`."""
    found = Parse(text, game, _WANTED)
    if found.games == 0:
        raise RecordError(tr("this is not SGF, in which a game starts with (;"), line=1)
    settings = _settings(found.main_line)
    _check_kind(settings, has_rule="rule" in wanted or _rule(settings) is not None)
    items = found.main_line
    if private := [item for item in items if item.name in _PRIVATE_STONES and item.value]:
        names = " and ".join(dict.fromkeys(item.name for item in private))
        reason = tr(
            "{names} may hold opening stones, in a private form that cannot be read", names=names
        )
        raise RecordError(reason, line=private[0].line)
    record = _described(Record(_replayed(items, _facts(settings), wanted), found.games), items)
    if "RU" in settings and _rule(settings) is None and "rule" not in wanted:
        unknown = brief(settings["RU"].value)
        record.notes.append(
            tr(
                "its rule {unknown} is unknown, so freestyle is used; --rule gives another",
                unknown=unknown,
            )
        )
    return record


def _replayed(items: list[Property], stated: Facts, wanted: Facts) -> Board:
    """The board after the set-up stones and the moves."""
    first_move = next((n for n, item in enumerate(items) if item.name in MOVERS), len(items))
    board = _start(stated, wanted, items[: first_move + 1])
    for item in items[first_move:]:
        if item.name in MOVERS:
            _play(board, item)
        elif item.name in _SET_UP and item.value:
            reason = tr(
                "{name} sets up stones, which can be done only before the first move",
                name=item.name,
            )
            raise RecordError(reason, line=item.line)
        elif item.name == "PL" and MOVERS.get(item.value.upper(), board.turn) is not board.turn:
            raise move_error(board, tr("PL gives the turn to the other colour"), item.line)
    return board


def _described(record: Record, items: list[Property]) -> Record:
    """The record with the players, the date and the result."""
    texts = {item.name: re.sub(r"\\(.)", r"\1", item.value) for item in items if item.value}
    record.players, record.date = (texts.get("PB"), texts.get("PW")), texts.get("DT")
    result = texts.get("RE", "").lower()
    record.result = next((name for name, form in _RESULTS.items() if re.match(form, result)), None)
    return record


def _rule(settings: dict[str, Property]) -> str | None:
    """The rule that RU gives by its name or its number."""
    return _RULES.get(settings["RU"].value.lower()) if "RU" in settings else None


def _start(stated: Facts, wanted: Facts, items: list[Property]) -> Board:
    """The board after the set-up properties among `items`, which end with the first move."""
    rules, turn, line = new_board(stated, wanted).rules, None, None
    owners: dict[Cell, str] = {}
    for item in items:
        if item.name in _SET_UP and item.value:
            owners |= dict.fromkeys(_set_up_cells(rules, item), item.name)
            line = item.line
        elif item.name == "PL" or (item.name in MOVERS and turn is None):
            turn = MOVERS.get(item.value.upper() if item.name == "PL" else item.name)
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
            raise RecordError(
                tr("{name} is given twice, with different values", name=item.name), line=item.line
            )
    return settings


def _check_kind(settings: dict[str, Property], has_rule: bool) -> None:
    """Refuse another game, or our own properties as a later release defines them."""
    if (kind := _number(settings, "GM", 0)) not in (None, GOMOKU, *_RENJU_KINDS * has_rule):
        reason = tr(
            "GM[{kind}] is {value}; Gomoku is GM[{gomoku}]",
            kind=kind,
            value="Go" if kind == 1 else tr("another game"),
            gomoku=GOMOKU,
        )
        advice = tr(". If this is five in a row after all, give its rule with --rule")
        raise RecordError(reason + advice * (kind in _RENJU_KINDS), line=settings["GM"].line)
    if (_number(settings, VERSION, 1) or 0) > CURRENT_VERSION:
        reason = tr("a later release of gomoku-fast wrote this game; upgrade to read it")
        raise RecordError(reason, line=settings[VERSION].line)


def _number(settings: dict[str, Property], name: str, least: int) -> int | None:
    """The value of a numeric property, or None if the game lacks it."""
    if (item := settings.get(name)) is None:
        return None
    digits = item.value.isascii() and item.value.isdigit() and len(item.value) <= LONGEST_NUMBER
    if not digits or int(item.value) < least:
        reason = tr(
            "{name} must be a whole number of at least {least}, not {typed}",
            name=name,
            least=least,
            typed=brief(item.value),
        )
        raise RecordError(reason, line=item.line)
    return int(item.value)


def _facts(settings: dict[str, Property]) -> Facts:
    """The rules that the game states."""
    rows = cols = None
    if item := settings.get("SZ"):
        if size := _SIZE.fullmatch(item.value):
            cols, rows = int(size[1]), int(size[2] or size[1])
        if not (rows and cols and max(rows, cols) <= MAX_SIDE):
            reason = tr(
                "SZ must be a size from 1 to {max_side}, such as 15 or 7:6", max_side=MAX_SIDE
            )
            raise RecordError(
                tr("{reason}, not {typed}", reason=reason, typed=brief(item.value)), line=item.line
            )
    if (gravity := _number(settings, GRAVITY, 0)) not in (None, 0, 1):
        raise RecordError(
            tr("{gravity} must be 0 or 1", gravity=GRAVITY), line=settings[GRAVITY].line
        )
    in_a_row = _number(settings, IN_A_ROW, 1)
    rule = _rule(settings)
    return {"rows": rows, "cols": cols, "in_a_row": in_a_row, "gravity": gravity, "rule": rule}


def _cell(rules: Rules, item: Property, value: str) -> Cell:
    """The cell of one point of a property."""
    point = value.lower() if max(rules.rows, rules.cols) <= 26 else value  # A counts on from z
    if len(point) != 2 or not value.isascii() or not point.isalpha():
        raise ValueError(
            tr(
                "{typed} is not a cell; SGF writes a cell as two letters, such as hh",
                typed=brief(value),
            )
        )
    col, from_top = map(ascii_letters.index, point)
    if col >= rules.cols or from_top >= rules.rows:
        raise ValueError(
            tr(
                "{name}[{value}] is off the {rows}x{cols} board",
                name=item.name,
                value=value,
                rows=rules.rows,
                cols=rules.cols,
            )
        )
    return rules.rows - 1 - from_top, col


def _play(board: Board, move: Property) -> None:
    """Play a B or W property."""
    if move.value == "" or (move.value.lower() == "tt" and max(board.rows, board.cols) < 20):
        raise move_error(board, tr("this move is a pass, which the game does not allow"), move.line)
    try:
        row, col = _cell(board.rules, move, move.value)
    except ValueError as error:
        raise move_error(board, str(error), move.line) from None
    if MOVERS[move.name] is not board.turn and not board.is_over:
        mover, due = MOVERS[move.name].label, board.turn.label
        raise move_error(
            board, tr("{mover} moves, but it is {due}'s turn", mover=mover, due=due), move.line
        )
    replay(board, row, col, move.line)
