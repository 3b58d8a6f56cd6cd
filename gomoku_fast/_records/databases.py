"""The databases of renju players, always on 15x15: RenLib's .lib, and renju.net's .rif."""

import re
from collections.abc import Iterator
from typing import NoReturn

from gomoku_fast._game.notation import read_moves
from gomoku_fast._records.record import FoundMove, Record, RecordError, Request
from gomoku_fast._runtime.errors import MoveError
from gomoku_fast._runtime.language import tr

RENLIB_MARK = b"\xffRenLib\xff"
RIF_START = re.compile(r"\A\s*+<(?:\?xml|database)")

_SIDE = 15
_HEADER_BYTES = 20
_HAS_SIBLING, _HAS_NO_CHILD, _IS_NO_MOVE = 0x80, 0x40, 0x02
_HAS_OLD_COMMENT, _HAS_COMMENT, _HAS_MORE_FLAGS = 0x20, 0x08, 0x01
_HAS_LABEL = 0x01  # in the second of the further flag bytes
_TEXT = re.compile(rb"(?:[^\0]{2})*+..", re.DOTALL)  # up to a pair of bytes that holds a 0
_OLD_TEXT = re.compile(rb"(?:[\0-\x7f]{2})*+..", re.DOTALL)  # or a byte with its top bit set

_RULES = {"1": "renju", "2": "standard"}  # by the category of a .rif's rule
_RESULTS = {"1": "black", "0.5": "draw", "0": "white"}  # by Black's points
_MAX_DEPTH = 100


def read_renlib(data: bytes, request: Request) -> Record:
    """Replay the main line of a tree of moves."""
    if not data.startswith(RENLIB_MARK):
        raise RecordError(tr("this is not a RenLib library, which starts with the word RenLib"))
    record = request.start({"rows": _SIDE, "cols": _SIDE})
    record.replay(_main_line(_nodes(data), record))
    return record


def _nodes(data: bytes) -> Iterator[tuple[int, int]]:
    """The point and the flags of each node, depth first. The texts between them are skipped."""
    at = _HEADER_BYTES
    while at + 2 <= len(data):
        point, flags = data[at : at + 2]
        at += 4 if flags & _HAS_MORE_FLAGS else 2
        has_label = flags & _HAS_MORE_FLAGS and at <= len(data) and data[at - 1] & _HAS_LABEL
        if flags & (_HAS_OLD_COMMENT | _HAS_COMMENT):
            at = _end_of(_OLD_TEXT if flags & _HAS_OLD_COMMENT else _TEXT, data, at)
        at = _end_of(_TEXT, data, at) if has_label else at
        yield point, flags
    raise RecordError(tr("the library ends before its main line does"))


def _end_of(text: re.Pattern[bytes], data: bytes, at: int) -> int:
    """Where a text that starts `at` ends, or else the data."""
    return found.end() if (found := text.match(data, at)) else len(data)


def _main_line(nodes: Iterator[tuple[int, int]], record: Record) -> Iterator[FoundMove]:
    """Of each node the first child that is a move, and not just a label on an empty point."""
    branches = tr("it has other variations or labels too; only the main line is read")
    for number, (point, flags) in enumerate(nodes):
        is_root = number == point == 0
        if flags & _IS_NO_MOVE and not is_root:
            if not flags & _HAS_SIBLING:
                return
            below = 0 if flags & _HAS_NO_CHILD else 1  # its descendants that are still to come
            while below:
                links = next(nodes)[1]
                below += bool(links & _HAS_SIBLING) - bool(links & _HAS_NO_CHILD)
            continue
        if flags & _HAS_SIBLING and branches not in record.notes:
            record.notes.append(branches)
        if point:
            yield _SIDE - 1 - (point >> 4), (point & 15) - 1, None
        elif not is_root:
            move = record.board.move_count + 1
            record.notes.append(
                tr("move {move} is a pass, so the game is read up to there", move=move)
            )
            return
        if flags & _HAS_NO_CHILD:
            return


class _Rif:
    """One pass over the XML. It keeps the rules, the players' names, and only the chosen game."""

    def __init__(self, text: str, chosen: int) -> None:
        from xml.parsers import expat

        self.games, self._chosen = 0, chosen
        self.game: dict[str, str] = {}
        self.texts: dict[str, list[str]] = {"move": [], "info": []}
        self.rules: dict[str | None, str | None] = {}
        self.players: dict[str | None, str] = {}
        self._path: list[str] = []
        self._parser = parser = expat.ParserCreate(intern=None)
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.buffer_text = True
        parser.EntityDeclHandler = self._refuse  # an entity can make a small file huge
        try:
            parser.Parse(text.lstrip(), True)
        except expat.ExpatError as error:
            raise RecordError(tr("the XML is broken: {error}", error=error)) from None

    def _open(self, name: str, fields: dict[str, str]) -> None:
        """Note what a tag says, and collect the text in it if that is of the chosen game."""
        self._path.append(name)
        place = self._path[1:4]
        if place == ["games", "game"]:
            self.games += 1
            self.game = fields if self.games == self._chosen else self.game
        elif place == ["rules", "rule"]:
            self.rules[fields.get("id")] = _RULES.get(fields.get("category", ""))
        elif place == ["players", "player"]:
            self.players[fields.get("id")] = f"{fields.get('name', '')} {fields.get('surname', '')}"
        elif self.games == self._chosen and place == ["games", "game", name] and name in self.texts:
            self._parser.CharacterDataHandler = self.texts[name].append
        if len(self._path) > _MAX_DEPTH:
            self._refuse()

    def _close(self, _name: str) -> None:
        """Leave the innermost tag."""
        self._path.pop()
        self._parser.CharacterDataHandler = None

    def _refuse(self, *_: object) -> NoReturn:
        """Stop at something that no .rif has."""
        raise RecordError(tr("this XML has entities or deeply nested tags, unlike a .rif file"))


def read_rif(text: str, request: Request) -> Record:
    """Replay the chosen game."""
    found = _Rif(text, request.game)
    if not found.games:
        raise RecordError(tr("this XML has no <game> under <games>, as a .rif file does"))
    game = found.game
    record = request.start(
        {"rows": _SIDE, "cols": _SIDE, "rule": found.rules.get(game.get("rule"))}
    )
    record.add_comment("".join(found.texts["info"]))
    try:
        moves = read_moves("".join(found.texts["move"]), record.board.rules)
    except MoveError as error:
        raise RecordError(str(error)) from None
    record.replay((*move, None) for move in moves)
    black, white = (found.players.get(game.get(side), "").strip() for side in ("black", "white"))
    record.games_in_file, record.players = found.games, (black or None, white or None)
    record.result = _RESULTS.get(game.get("bresult", ""))
    if "rule" not in record.known:
        record.notes.append(tr("it does not name the game's rule; --rule gives it"))
    return record
