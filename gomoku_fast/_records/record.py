"""What every reader produces, and how it fails."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gomoku_fast._board import Board
from gomoku_fast._runtime.errors import IllegalMove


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
        place = ", ".join(filter(None, [self.path, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.reason}" if place else self.reason


class Rules(NamedTuple):
    """The arguments of a Board, as far as they are known."""

    rows: int | None = None
    cols: int | None = None
    in_a_row: int | None = None
    gravity: bool | None = None


@dataclass
class Record:
    """A game that was read: the board, and what its reader should be told about the file."""

    board: Board
    games_in_file: int = 1
    notes: list[str] = field(default_factory=list)


def new_board(stated: Rules, wanted: Rules, line: int | None = None) -> Board:
    """An empty board by the rules that a file states; the caller's fill in the rest."""
    arguments = {}
    for name, in_file, asked in zip(Rules._fields, stated, wanted, strict=True):
        if in_file is not None and asked is not None and in_file != asked:
            conflict = f"{_in_words(name, in_file)}, but you asked for {_in_words(name, asked)}"
            raise RecordError(f"the game has {conflict}", line=line)
        if (value := asked if in_file is None else in_file) is not None:
            arguments[name] = value
    try:
        return Board(**arguments)  # type: ignore[arg-type]
    except ValueError as error:
        raise RecordError(str(error), line=line) from None


def _in_words(name: str, value: int) -> str:
    """One rule, such as "15 columns"."""
    if name == "gravity":
        return "gravity" if value else "no gravity"
    return f"{value} " + {"rows": "rows", "cols": "columns", "in_a_row": "in a row"}[name]


def move_error(board: Board, reason: str, line: int) -> RecordError:
    """The error for the move that `board` is waiting for."""
    return RecordError(f"move {board.move_count + 1}: {reason}", line=line)


def replay(board: Board, row: int | None, col: int, line: int) -> None:
    """Play the move found on `line`. Under gravity a row of None means where the stone lands."""
    if board.winner is not None:
        won = f"{board.winner.value.title()} made {board.in_a_row} in a row"
        raise move_error(board, f"the game is over, since {won} on move {board.move_count}", line)
    try:
        board._play_all([(row, col)])
    except IllegalMove as error:
        raise move_error(board, error.reason, line) from None
