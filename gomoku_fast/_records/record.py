"""What every reader is asked, what it produces, and how it fails."""

import io
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple, TypeAlias

from gomoku_fast._board import Board
from gomoku_fast._game.diagram import Diagram
from gomoku_fast._game.drawing import winning_reason
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import charge_boards, position_from
from gomoku_fast._game.rules import Facts, combine_facts
from gomoku_fast._runtime.budget import new_control
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import IllegalMove
from gomoku_fast._runtime.language import phrase, tr

FoundMove: TypeAlias = tuple[int | None, int, int | None]
"""A row, which under gravity may be None, a column, and the line of the file that has them."""

RESULT_WORDS = {
    "black": phrase("a win for Black"),
    "white": phrase("a win for White"),
    "draw": phrase("a draw"),
    "unfinished": phrase("no result"),
}
_ADVICE = {
    "rows": phrase("if the board is larger, give its size, as in --board 20x20"),
    "rule": phrase("if the game has other rules, give them with --rule or -k"),
    "gravity": phrase("add --gravity, or --board connect-four"),
}


class RecordError(ValueError):
    """A game file that is broken, or a game that the file or a Board cannot represent.

    `reason` is the cause. `path` and `line`, counted from 1, are None where they do not apply.
    """

    def __init__(self, reason: str, path: str | None = None, line: int | None = None) -> None:
        super().__init__(reason, path, line)
        self.reason = reason
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(
            filter(None, [self.path, tr("line {line}", line=self.line) if self.line else ""])
        )
        return f"{place}: {self.reason}" if place else self.reason


@dataclass
class Record:
    """A game that was read: the board, and what its reader should be told about the file."""

    board: Board
    games_in_file: int = 1
    notes: list[str] = field(default_factory=list)
    result: str | None = None  # "black", "white" or "draw", as the file records it
    players: tuple[str | None, str | None] = (None, None)  # Black's name and White's
    date: str | None = None
    details: dict[str, str] = field(default_factory=dict)  # SGF's RE, EV and so on, as written
    comments: dict[int, list[str]] = field(default_factory=dict)  # by the moves before them
    known: Collection[str] = ()  # the facts that the file or the caller gave

    def replay(self, moves: Iterable[FoundMove]) -> None:
        """Play the moves, each before the next is read. A foul ends the game, claimed or not."""
        board = self.board
        for row, col, line in moves:
            if board.winner is not None:
                won = tr(
                    "{winner} won on move {number}: {reason}",
                    winner=board.winner.label,
                    number=board.move_count,
                    reason=winning_reason(board),
                )
                if board.winning_cells:
                    raise self.refusal(tr("the game is over, since {won}", won=won), line, "rule")
                self.notes.append(tr("{won}; the file plays on, and that is not read", won=won))
                return
            try:
                board._play_all([(row, col)])
            except IllegalMove as error:
                is_outside = col >= board.cols or (row or 0) not in range(board.rows)
                raise self.refusal(error.reason, line, "rows" * is_outside) from None

    def refusal(self, reason: str, line: int | None, fact: str = "", ahead: int = 1) -> RecordError:
        """The error for a coming move. If it rests on a `fact` that nobody gave, it says how to."""
        if fact and fact not in self.known:
            reason = f"{reason}; {tr(_ADVICE[fact])}"
        number = self.board.move_count + ahead
        return RecordError(tr("move {number}: {reason}", number=number, reason=reason), line=line)

    def from_top(self, x: int, y: int, typed: str, line: int) -> tuple[int, int, int]:
        """The coming move, `x` cells from the left and `y` from the top. The file has `typed`."""
        rows, cols = self.board.rows, self.board.cols
        if not (0 <= x < cols and 0 <= y < rows):
            reason = tr(
                "{typed} is off the {size} board", typed=brief(typed), size=f"{rows}x{cols}"
            )
            raise self.refusal(reason, line, "rows")
        return rows - 1 - y, x, line

    def add_comment(self, text: str) -> None:
        """Keep a comment on the game as it stands now."""
        if text := text.strip():
            self.comments.setdefault(self.board.move_count, []).append(text)

    def compare_result(self) -> None:
        """Add a note if the moves do not lead to the recorded result."""
        replayed = replayed_result(self.board)
        if self.result is None or self.result == replayed:
            return
        recorded, result = tr(RESULT_WORDS[self.result]), tr(RESULT_WORDS[replayed])
        ours = tr(
            "under the {rule} rule its moves give {result}", rule=self.board.rule, result=result
        )
        if replayed == "unfinished":
            ours = tr("its moves stop before the end, as after a resignation")
        self.notes.append(tr("it records {result}, but {ours}", result=recorded, ours=ours))


def replayed_result(board: Board) -> str:
    """One of "black", "white", "draw" and "unfinished"."""
    return board.winner.value if board.winner else "draw" if board.is_over else "unfinished"


class GameText(NamedTuple):
    """The text of one game, the number of its first line, and how many games its file has."""

    text: str
    line: int = 1
    games: int = 1

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        lines = enumerate(map(str.strip, io.StringIO(self.text)), self.line)
        return ((number, line) for number, line in lines if line)


class Request(NamedTuple):
    """The facts that the caller gives, the number of the game to read, and a memory budget."""

    wanted: Facts
    game: int = 1
    memory: int | str | None = None

    def part(self, text: str, starts: Iterable[int]) -> GameText:
        """The chosen game, or else the last, of a text in which games begin at `starts`."""
        start = end = games = 0
        for games, span in enumerate(pairwise(chain(starts, [len(text)])), 1):
            if games <= self.game:
                start, end = span
        return GameText(text[start:end], text.count("\n", 0, start) + 1, games)

    def start(
        self,
        stated: Facts,
        line: int | None = None,
        stones: tuple[Iterable[Cell], Iterable[Cell]] = ((), ()),
        usual: Facts | None = None,
    ) -> Record:
        """A record without moves. What neither the file nor the caller says is as `usual`."""
        try:
            known = combine_facts(tr("the game"), stated, self.wanted)
            facts = {**(usual or {}), **known}
            if self.memory is not None:  # before a huge board breaks the budget
                charge_boards(new_control(memory=self.memory), position_from(facts).rules, 1)
            return Record(Board.from_position(position_from(facts, *stones)), known=known)
        except ValueError as error:
            raise RecordError(str(error), line=line) from None

    def start_at(self, diagram: Diagram) -> Record:
        """A record of a diagram. A marked last move tells the turn if nothing else does."""
        stones = diagram.black, diagram.white
        facts = combine_facts(tr("the position"), diagram.facts, self.wanted)
        return self.start(facts, stones=stones, usual={"turn": diagram.turn_by_mark})
