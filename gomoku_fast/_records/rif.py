"""renju.net's .rif: XML with tables of rules and players, and games on 15x15."""

import re
from typing import TYPE_CHECKING

from gomoku_fast._game.notation import read_moves
from gomoku_fast._game.rules import Facts
from gomoku_fast._records.record import Record, RecordError, new_board, replay
from gomoku_fast._runtime.errors import MoveError
from gomoku_fast._runtime.language import tr

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

START = re.compile(r"\A\s*+<(?:\?xml|database)")

_RESULTS = {"1": "black", "0.5": "draw", "0": "white"}  # Black's points


def read_rif(text: str, wanted: Facts, game: int) -> Record:
    """Replay game number `game`."""
    from xml.etree import ElementTree  # slow to load, and only this format needs it

    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise RecordError(tr("the XML is broken: {error}", error=error)) from None
    if not (games := root.findall("games/game")):
        raise RecordError(tr("this XML has no <game> under <games>, as a .rif file does"))
    chosen = games[min(game, len(games)) - 1]
    table = _entry(root, "rules/rule", chosen.get("rule"))
    rule = (
        None if not table else "standard" if "gomoku" in table.get("name", "").lower() else "renju"
    )
    board = new_board({"rows": 15, "cols": 15, "rule": rule}, wanted)
    try:
        moves = read_moves(chosen.findtext("move", ""), board.rules)
    except MoveError as error:
        raise RecordError(str(error)) from None
    for row, col in moves:
        replay(board, row, col, None)
    people = (_entry(root, "players/player", chosen.get(side)) for side in ("black", "white"))
    black, white = (f"{each.get('name', '')} {each.get('surname', '')}".strip() for each in people)
    notes = (
        []
        if rule or "rule" in wanted
        else [tr("it does not name the game's rule; --rule gives it")]
    )
    result = _RESULTS.get(chosen.get("bresult", ""))
    return Record(board, len(games), notes, result, (black or None, white or None))


def _entry(root: "Element", table: str, key: str | None) -> dict[str, str]:
    """The attributes of the entry with this id; empty if there is none."""
    return next((each.attrib for each in root.iterfind(table) if each.get("id") == key), {})
