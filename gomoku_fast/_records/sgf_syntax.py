"""SGF's grammar: finds the properties on the main line of one game, without recursion."""

import re
from typing import NamedTuple

from gomoku_fast._records.record import RecordError
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr

MAX_NESTING = 3000  # some programs nest every move, and the largest board has 52 x 52
MAX_PROPERTIES = 100_000  # on the main line

GAME_START = re.compile(r"\(\s*+;")
_VALUE = r"\[(?:[^\\\]]++|\\.)*+\]"
_TOKEN = re.compile(
    rf"(?P<name>[A-Za-z0-9]++)\s*+(?P<values>(?:{_VALUE}\s*+)*+)|;[;\s]*+|\S", re.DOTALL
)
_STRAY_MOVE = re.compile(r";\s*+[BW]\s*+\[", re.IGNORECASE)
# In the wrong encoding a ] is lost after a foreign letter, and its value takes in the next one.
_SWALLOWED = re.compile(r"[^\x00-\x7f](?:\\\])?[\s;()]*+([A-Z]{1,2})\[[^\\\[\]]*+\]", re.ASCII)
_UNESCAPED = re.compile(r"[^\[\];()]*+\]")
_LOWER_CASE = re.compile("[a-z]+")


class Property(NamedTuple):
    """Such as B[hh]. Several values stay joined by their `][`."""

    name: str
    value: str
    line: int
    node: int  # its number on the main line


class Parse:
    """One pass over a file. `main_line` holds the properties of game number `game`.

    The file is refused if one of the `vital` properties seems to be lost in another's value.
    """

    def __init__(self, text: str, game: int, vital: frozenset[str]) -> None:
        self.main_line: list[Property] = []
        self.games = 0
        self._text, self._vital, self._nodes = text, vital, 0
        self._line, self._counted_to = 1, 0
        end = 0
        while start := self._next_game(end):
            self.games += 1
            end = self._read_game(start.start(), keep=self.games == game)

    def _next_game(self, offset: int) -> re.Match[str] | None:
        """Skip the text between games, such as a mail's header, unless moves would be lost."""
        start = GAME_START.search(self._text, offset)
        stray = _STRAY_MOVE.search(self._text, offset, start.start() if start else len(self._text))
        if stray:
            raise self._error(tr("this move is outside any game; check the ( and )"), stray.start())
        return start

    def _read_game(self, start: int, keep: bool) -> int:
        """Read the game whose ( is at `start`, and return where it ends."""
        depth, in_node = 0, False
        for token in _TOKEN.finditer(self._text, start):
            symbol = token[0][0]
            if token["values"] and in_node:
                if keep:
                    self._keep(token)
            elif symbol == ";" and (in_node or self._follows_open(token.start())):
                in_node, self._nodes = True, self._nodes + keep
            elif symbol == "(":
                depth, in_node = depth + 1, False
                if depth > MAX_NESTING:
                    reason = tr("variations are nested more than {most:,} deep", most=MAX_NESTING)
                    raise self._error(reason, token.start())
            elif symbol == ")":  # the first ) ends the main line
                depth, in_node, keep = depth - 1, False, False
                if depth == 0:
                    return token.end()
            else:
                raise self._error(self._explain(token), token.start())
        raise self._error(tr("the file ends before the game's closing )"), len(self._text.rstrip()))

    def _follows_open(self, offset: int) -> bool:
        """Whether the last symbol before `offset` is a (."""
        offset -= 1
        while self._text[offset].isspace():
            offset -= 1
        return self._text[offset] == "("

    def _keep(self, token: re.Match[str]) -> None:
        """Add a property to the main line."""
        if (lost := _SWALLOWED.search(token["values"])) and lost[1] in self._vital:
            reason = tr(
                "a ] is missing before {lost}; if it is there, save the file as UTF-8", lost=lost[1]
            )
            raise self._error(reason, token.start())
        name = token["name"]
        if len(name) > 2 and not name.islower():  # older SGF spells AB as AddBlack
            name = _LOWER_CASE.sub("", name)
        value, line = token["values"].rstrip()[1:-1].strip(), self._line_at(token.start())
        self.main_line.append(Property(name.upper(), value, line, self._nodes))
        if len(self.main_line) > MAX_PROPERTIES:
            reason = tr("the game has more than {most:,} properties", most=MAX_PROPERTIES)
            raise RecordError(reason, line=line)

    def _explain(self, token: re.Match[str]) -> str:
        """Why a token cannot stand where it does."""
        if token["values"] or token[0][0] == ";":
            return tr("a variation must start with (;")
        if token[0] == "[" or (token["name"] and self._text.startswith("[", token.end())):
            closed = re.compile(_VALUE, re.DOTALL).match(self._text, token.end() - 1)
            return (
                tr("a [value] has no property name") if closed else tr("a [ is never closed by a ]")
            )
        if _UNESCAPED.match(self._text, token.start()):
            return tr("a ] inside a name or a comment ends it too soon; write that bracket as \\]")
        return tr("expected a property such as B[hh], not {typed}", typed=brief(token[0].strip()))

    def _line_at(self, offset: int) -> int:
        """The line number of `offset`. Offsets only grow, so each line end is counted once."""
        self._line += self._text.count("\n", self._counted_to, offset)
        self._counted_to = offset
        return self._line

    def _error(self, reason: str, offset: int) -> RecordError:
        """An error with its column too, since a whole game is often one line."""
        column = offset - self._text.rfind("\n", 0, offset)
        return RecordError(
            tr("column {column}: {reason}", column=column, reason=reason),
            line=self._line_at(offset),
        )
