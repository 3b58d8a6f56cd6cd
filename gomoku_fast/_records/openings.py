"""Lists with one position a line: engines' openings, and Connect Four's test sets."""

import re

from gomoku_fast._board import Board
from gomoku_fast._game.notation import Move, read_moves
from gomoku_fast._game.rules import READY_BOARDS, Facts
from gomoku_fast._records.record import Record, RecordError, move_error, new_board, replay
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import MoveError
from gomoku_fast._runtime.language import phrase, tr

_OFFSET = r"-?[0-9]{1,4}+[ \t]*+,[ \t]*+-?[0-9]{1,4}+"
_OFFSETS = re.compile(rf"{_OFFSET}(?:[ \t]*+,[ \t]*+{_OFFSET})*+[ \t,]*+")
_SCORED = re.compile(r"([1-9]++)[ \t]++(-?[0-9]{1,2})")

# Without a 0 or a minus, offsets could be rows and columns. Few digits could be columns alone.
LOOKS_LIKE_OFFSETS = re.compile(rf"\A(?=\s*+{_OFFSET},[ \t]*+{_OFFSET})[^a-zA-Z]*?(?:-|\b0\b)")
LOOKS_SCORED = re.compile(r"\A\s*+[1-9]{3,}+[ \t]++-?[0-9]{1,2}[ \t]*+$", re.MULTILINE)
_OTHER_READINGS = {
    phrase("the lines were read as one game; --format openings reads a game from each"): re.compile(
        r"(?im)(?:^[ \t]*+(?:[a-z][0-9]{1,2}){3,}+[ \t]*+$\n*+){2}"
    ),
    phrase(
        "the numbers were read as rows and columns; --format offsets counts them from the centre"
    ): (re.compile(r"\A\s*+[0-9]++,[0-9]++, [0-9]++,[0-9]")),
}


def other_reading(text: str) -> list[str]:
    """A note for a list of moves that looks like a list of openings too."""
    return [tr(note) for note, look in _OTHER_READINGS.items() if look.search(text)]


def read_openings(text: str, wanted: Facts, game: int) -> Record:
    """Moves such as d3e5f6, with row 1 at the top, as in c-gomoku-cli's `pos` form."""
    board, (number, line, games) = new_board({}, wanted), _chosen_line(text, game)
    for row, col in _moves_of(line, board, number):
        replay(board, None if row is None else board.rows - 1 - row, col, number)
    return Record(board, games)


def read_offsets(text: str, wanted: Facts, game: int) -> Record:
    """Moves such as 0,0, 1,-1: how far right of the centre and how far down, as in Gomocup."""
    board, (number, line, games) = new_board({}, wanted), _chosen_line(text, game)
    if not _OFFSETS.fullmatch(line):
        raise RecordError(
            tr("{line} is not a list of offsets such as 0,0, 1,-1", line=brief(line)), line=number
        )
    size = f"{board.rows}x{board.cols}"
    for offset in re.findall(_OFFSET, line):
        right, down = map(int, offset.split(","))
        row, col = board.rows - 1 - (board.rows // 2 + down), board.cols // 2 + right
        if not (0 <= row < board.rows and 0 <= col < board.cols):
            raise move_error(
                board, tr("{offset} is off the {size} board", offset=offset, size=size), number
            )
        replay(board, row, col, number)
    return Record(
        board, games, [tr("the numbers were read as offsets from the centre of {size}", size=size)]
    )


def read_scored(text: str, wanted: Facts, game: int) -> Record:
    """Columns such as 4453, and then the mover's score, as in Pascal Pons's test sets."""
    board = new_board({"gravity": True}, {**READY_BOARDS["connect-four"], **wanted})
    number, line, games = _chosen_line(text, game)
    if not (scored := _SCORED.fullmatch(line)):
        raise RecordError(
            tr("{line} is not columns and a score, such as 4453 -1", line=brief(line)), line=number
        )
    for row, col in _moves_of(scored[1], board, number):
        replay(board, row, col, number)
    winner = (board.turn if int(scored[2]) > 0 else board.turn.opponent).label
    value = tr("a win for {winner}", winner=winner) if int(scored[2]) else tr("a draw")
    note = tr(
        "the last number, {scored}, was read as a score and not as a move; it means "
        "{value} with best play",
        scored=scored[2],
        value=value,
    )
    return Record(board, games, [note])


def _chosen_line(text: str, game: int) -> tuple[int, str, int]:
    """The number and the text of a game's line, or of the last, and how many games there are."""
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    games = [(number, line) for number, line in lines if line]
    return *games[min(game, len(games)) - 1], len(games)


def _moves_of(line: str, board: Board, number: int) -> list[Move]:
    """The moves on one line."""
    try:
        return read_moves(line, board.rules)
    except MoveError as error:
        raise RecordError(str(error), line=number) from None
