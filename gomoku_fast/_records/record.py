"""What every reader produces, and how it fails."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from gomoku_fast._board import Board
from gomoku_fast._game.drawing import winning_reason
from gomoku_fast._game.notation import Cell
from gomoku_fast._game.position import position_from
from gomoku_fast._game.rules import Facts, combine_facts
from gomoku_fast._runtime.errors import IllegalMove
from gomoku_fast._runtime.language import phrase, tr

RESULT_WORDS = {
    "black": phrase("a win for Black"),
    "white": phrase("a win for White"),
    "draw": phrase("a draw"),
    "unfinished": phrase("no result"),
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


class UnknownKind(RecordError):
    """A file that fails as a list of moves from its very first word."""


@dataclass
class Record:
    """A game that was read: the board, and what its reader should be told about the file."""

    board: Board
    games_in_file: int = 1
    notes: list[str] = field(default_factory=list)
    result: str | None = None  # "black", "white" or "draw", as the file records it
    players: tuple[str | None, str | None] = (None, None)  # Black's name and White's
    date: str | None = None

    def compare_result(self) -> None:
        """Add a note if the moves do not lead to the recorded result."""
        replayed = replayed_result(self.board)
        if self.result not in (None, replayed):
            ours = tr(
                "under the {rule} rule its moves give {result}",
                rule=self.board.rule,
                result=tr(RESULT_WORDS[replayed]),
            )
            if replayed == "unfinished":
                ours = tr("its moves stop before the end, as after a resignation")
            self.notes.append(
                tr(
                    "it records {result}, but {ours}",
                    result=tr(RESULT_WORDS[str(self.result)]),
                    ours=ours,
                )
            )


def replayed_result(board: Board) -> str:
    """One of "black", "white", "draw" and "unfinished"."""
    return board.winner.value if board.winner else "draw" if board.is_over else "unfinished"


def new_board(
    stated: Facts,
    wanted: Facts,
    line: int | None = None,
    stones: tuple[Iterable[Cell], Iterable[Cell]] = ((), ()),
) -> Board:
    """The board at the start that a file states; the caller's facts fill in the rest."""
    try:
        facts = combine_facts(tr("the game"), stated, wanted)
        return Board.from_position(position_from(facts, *stones))
    except ValueError as error:
        raise RecordError(str(error), line=line) from None


def move_error(board: Board, reason: str, line: int | None) -> RecordError:
    """The error for the move that `board` is waiting for."""
    return RecordError(
        tr("move {number}: {reason}", number=board.move_count + 1, reason=reason), line=line
    )


def replay(board: Board, row: int | None, col: int, line: int | None) -> None:
    """Play the move found on `line`. Under gravity a row of None means where the stone lands."""
    if board.winner is not None:
        won = tr(
            "{winner} won on move {number}", winner=board.winner.label, number=board.move_count
        )
        raise move_error(
            board,
            tr("the game is over, since {won}: {reason}", won=won, reason=winning_reason(board)),
            line,
        )
    try:
        board._play_all([(row, col)])
    except IllegalMove as error:
        raise move_error(board, error.reason, line) from None
