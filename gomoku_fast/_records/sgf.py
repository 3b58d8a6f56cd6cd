"""Games in SGF. A point is a column letter and a row letter, with aa top left."""

import re
from collections.abc import Iterator
from itertools import product
from string import ascii_letters

from gomoku_fast._game.notation import Cell
from gomoku_fast._game.rules import RULE_NUMBERS, Facts, Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._records.record import FoundMove, Record, RecordError, Request
from gomoku_fast._records.sgf_syntax import MAX_PROPERTIES, Parse, Property
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import IllegalMove
from gomoku_fast._runtime.language import phrase, tr

MAX_SIDE = len(ascii_letters)

# Our own properties: their version, the line length, and gravity as 0 or 1.
VERSION, IN_A_ROW, GRAVITY = "XV", "XK", "XG"
CURRENT_VERSION = 3  # 2 added a start position and the tournament rules, and 3 free-caro
GOMOKU = 4
MOVERS = {"B": Stone.BLACK, "W": Stone.WHITE}
_SET_UP = ("AB", "AW", "AE")
_SETTINGS = ("GM", "SZ", "RU", VERSION, IN_A_ROW, GRAVITY)
DETAILS = ("GN", "EV", "RO", "PC", "BR", "WR", "TM", "SO", "US", "AN", "CP", "GC", "RE")
_PRIVATE_STONES = ("QPR", "QSLW")  # in which Gomoku Quest seems to keep its opening
_VITAL = frozenset({*MOVERS, *_SET_UP, *_SETTINGS, *_PRIVATE_STONES, "PB", "PW", "DT", "RE", "PL"})
_RENJU_KINDS = (1, 5, 11)  # what renju programs write in GM
_RULES = {key: name for name, number in RULE_NUMBERS.items() for key in (name, str(number))}
_RESULTS = {"black": r"b\b|black|黑胜", "white": r"w\b|white|白胜", "draw": r"0$|draw|jigo|和"}
_SIZE = re.compile(r"([0-9]{1,9})(?:\s*[:xX]\s*([0-9]{1,9}))?")
LONGEST_NUMBER = 100


def read_sgf(text: str, request: Request) -> Record:
    """Replay the main line of the chosen game."""
    found = Parse(text, request.game, _VITAL)
    if found.games == 0:
        raise RecordError(tr("this is not SGF, in which a game starts with (;"), line=1)
    items = sorted(found.main_line, key=lambda item: (item.node, item.name == "C"))
    settings = _settings(items)
    has_rule = "rule" in request.wanted or _rule(settings) is not None
    _check_kind(settings, has_rule)
    if private := [item for item in items if item.name in _PRIVATE_STONES and item.value]:
        names = " and ".join(dict.fromkeys(item.name for item in private))
        reason = phrase("{names} may hold opening stones, in a private form that cannot be read")
        raise RecordError(tr(reason, names=names), line=private[0].line)
    first_move = next((n for n, item in enumerate(items) if item.name in MOVERS), len(items))
    record = _start(_facts(settings), request, items[: first_move + 1])
    record.games_in_file = found.games
    record.replay(_moves(record, items))
    _describe(record, {item.name: _unescaped(item.value) for item in items if item.value})
    if "RU" in settings and not has_rule:
        note = phrase("its rule {unknown} is unknown, so freestyle is used; --rule gives another")
        record.notes.append(tr(note, unknown=brief(settings["RU"].value)))
    return record


def _moves(record: Record, items: list[Property]) -> Iterator[FoundMove]:
    """The moves. The record gets the comments between them."""
    board = record.board
    for item in items:
        if item.name in MOVERS:
            yield *_move(record, item), item.line
        elif item.name == "C":
            record.add_comment(_unescaped(item.value))
        elif not board.move_count:  # the start position is on the board already
            continue
        elif item.name in _SET_UP and item.value:
            reason = phrase("{name} sets up stones, which can be done only before the first move")
            raise RecordError(tr(reason, name=item.name), line=item.line)
        elif item.name == "PL" and MOVERS.get(item.value.upper()) is board.turn.opponent:
            raise record.refusal(tr("PL gives the turn to the other colour"), item.line)


def _unescaped(value: str) -> str:
    """The text in a value. A backslash protects the next character, or removes a line end."""
    return re.sub(r"\\(?:\n|(.))", r"\1", value)


def _describe(record: Record, texts: dict[str, str]) -> None:
    """Give the record the players, the date, the result and the other details."""
    record.players, record.date = (texts.get("PB"), texts.get("PW")), texts.get("DT")
    record.details = {name: texts[name] for name in DETAILS if name in texts}
    result = texts.get("RE", "").lower()
    record.result = next((name for name, form in _RESULTS.items() if re.match(form, result)), None)


def _rule(settings: dict[str, Property]) -> str | None:
    """The rule that RU gives by its name or its number."""
    return _RULES.get(settings["RU"].value.lower()) if "RU" in settings else None


def _start(stated: Facts, request: Request, items: list[Property]) -> Record:
    """The game after the set-up properties among `items`, which end with the first move."""
    rules, turn, line, total = request.start(stated).board.rules, None, None, 0
    owners: dict[Cell, str] = {}
    for item in items:
        if item.name in _SET_UP and item.value:
            line = item.line
            for cell in _set_up_cells(rules, item):
                owners[cell], total = item.name, total + 1
                if total > MAX_PROPERTIES:  # a few bytes can name a whole board, over and over
                    reason = tr("the game sets up more than {most:,} cells", most=MAX_PROPERTIES)
                    raise RecordError(reason, line=line)
        elif item.name == "PL" or (item.name in MOVERS and turn is None):
            turn = MOVERS.get(item.value.upper() if item.name == "PL" else item.name)
    black, white = ([cell for cell in owners if owners[cell] == name] for name in ("AB", "AW"))
    return request.start({**stated, "turn": turn}, line, (black, white))


def _set_up_cells(rules: Rules, item: Property) -> Iterator[Cell]:
    """The cells of AB, AW or AE. A value such as aa:cc is a rectangle."""
    try:
        for value in re.split(r"\]\s*+\[", item.value, maxsplit=MAX_PROPERTIES):
            ends = (_cell(rules, item, end) for end in value.strip().split(":", 1))
            rows, cols = zip(*ends, strict=True)
            yield from product(range(min(rows), max(rows) + 1), range(min(cols), max(cols) + 1))
    except ValueError as error:
        raise RecordError(str(error), line=item.line) from None


def _settings(main_line: list[Property]) -> dict[str, Property]:
    """The properties that describe the game, by name."""
    settings: dict[str, Property] = {}
    for item in main_line:
        if item.name in _SETTINGS and settings.setdefault(item.name, item).value != item.value:
            reason = tr("{name} is given twice, with different values", name=item.name)
            raise RecordError(reason, line=item.line)
    return settings


def _check_kind(settings: dict[str, Property], has_rule: bool) -> None:
    """Refuse another game, or our own properties as a later release defines them."""
    if (kind := _number(settings, "GM", 0)) not in (None, GOMOKU, *_RENJU_KINDS * has_rule):
        game = "Go" if kind == 1 else tr("another game")
        reason = tr("GM[{kind}] is {game}; Gomoku is GM[{ours}]", kind=kind, game=game, ours=GOMOKU)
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
        reason = phrase("{name} must be a whole number of at least {least}, not {typed}")
        typed = brief(item.value)
        raise RecordError(tr(reason, name=name, least=least, typed=typed), line=item.line)
    return int(item.value)


def _facts(settings: dict[str, Property]) -> Facts:
    """The rules that the game states."""
    rows = cols = None
    if item := settings.get("SZ"):
        if size := _SIZE.fullmatch(item.value):
            cols, rows = int(size[1]), int(size[2] or size[1])
        if not (rows and cols and max(rows, cols) <= MAX_SIDE):
            reason = phrase("SZ must be a size from 1 to {most}, such as 15 or 7:6, not {typed}")
            raise RecordError(tr(reason, most=MAX_SIDE, typed=brief(item.value)), line=item.line)
    if (gravity := _number(settings, GRAVITY, 0)) not in (None, 0, 1):
        raise RecordError(tr("{name} must be 0 or 1", name=GRAVITY), line=settings[GRAVITY].line)
    in_a_row = _number(settings, IN_A_ROW, 1)
    rule = _rule(settings)
    return {"rows": rows, "cols": cols, "in_a_row": in_a_row, "gravity": gravity, "rule": rule}


def _cell(rules: Rules, item: Property, value: str) -> Cell:
    """The cell of one point of a property."""
    point = value.lower() if max(rules.rows, rules.cols) <= 26 else value  # A counts on from z
    if len(point) != 2 or not value.isascii() or not point.isalpha():
        reason = phrase("{typed} is not a cell; SGF writes a cell as two letters, such as hh")
        raise ValueError(tr(reason, typed=brief(value)))
    col, from_top = map(ascii_letters.index, point)
    if col >= rules.cols or from_top >= rules.rows:
        typed, size = f"{item.name}[{value}]", f"{rules.rows}x{rules.cols}"
        raise IllegalMove(tr("{typed} is off the {size} board", typed=typed, size=size))
    return rules.rows - 1 - from_top, col


def _move(record: Record, move: Property) -> Cell:
    """The cell of a B or W property."""
    board = record.board
    if move.value == "" or (move.value.lower() == "tt" and max(board.rows, board.cols) < 20):
        raise record.refusal(tr("this move is a pass, which the game does not allow"), move.line)
    try:
        cell = _cell(board.rules, move, move.value)
    except ValueError as error:
        raise record.refusal(
            str(error), move.line, "rows" * isinstance(error, IllegalMove)
        ) from None
    if MOVERS[move.name] is not board.turn and not board.is_over:
        mover, due = MOVERS[move.name].label, board.turn.label
        reason = tr("{mover} moves, but it is {due}'s turn", mover=mover, due=due)
        raise record.refusal(reason, move.line)
    return cell
