"""Plain move lists, such as h8i9j10 or a move a line, and games pasted from a website."""

import re
from contextlib import suppress

from gomoku_fast._game.notation import may_be_two_columns, read_moves, two_columns_note
from gomoku_fast._game.rules import Facts
from gomoku_fast._records.record import Record, RecordError, UnknownKind, new_board, replay
from gomoku_fast._runtime.errors import MoveError, UnreadableMove
from gomoku_fast._runtime.language import tr

_TAG = re.compile(r'^[^\S\n]*+\[(\w++)[^\S\n]++"([^"\n]*+)"\][^\S\n]*+$', re.MULTILINE)
_RESULTS = {"1-0": "black", "0-1": "white", "1/2-1/2": "draw"}
_RESULT = re.compile(rf"(?<!\S)({'|'.join(_RESULTS)})\s*+\Z")
_SWAP = re.compile(r"(?<!\S)(?:white|black|--)(?!\S)", re.IGNORECASE)  # who takes which colour
_COMMENT = re.compile(r"#.*")
_DECORATION = re.compile(r"(?<!\S)[0-9]++[.)](?![0-9])|[;\"]")  # "12." and CSV
_SIZE_TAG = re.compile(r"[0-9]+,([0-9]{1,4})\b")  # PlayOK's game and board size


def read_move_list(text: str, wanted: Facts, game: int) -> Record:
    """Replay the moves, on the board that the caller describes unless a tag gives its size."""
    tags = {name.lower(): value for name, value in _TAG.findall(text)}
    moves = _COMMENT.sub("", _TAG.sub("", text))
    size = _SIZE_TAG.match(tags.get("gametype", ""))
    stated = dict.fromkeys(("rows", "cols"), int(size[1])) if size else {}
    lines = _DECORATION.sub(" ", _SWAP.sub("", _RESULT.sub("", moves))).split("\n")
    record = _read_either_way(lines, stated, wanted)
    record.players, record.date = (tags.get("black"), tags.get("white")), tags.get("date")
    result = ending[1] if (ending := _RESULT.search(moves)) else tags.get("result", "")
    if result in _RESULTS and _SWAP.search(moves):
        record.players = None, None
        record.notes.append(
            tr("it records {result}, by players who may have swapped their colours", result=result)
        )
    else:
        record.result = _RESULTS.get(result)
    return record


def _read_either_way(lines: list[str], stated: Facts, wanted: Facts) -> Record:
    """Take a line of two numbers for a row and a column, or else all such lines for two columns."""
    rules = new_board(stated, wanted).rules
    doubtful = next((line for line in lines if may_be_two_columns(line, rules)), None)
    if doubtful is not None:
        with suppress(RecordError):
            record = _read_lines(lines, stated, wanted, as_columns=False)
            record.notes.append(two_columns_note(doubtful))
            return record
    return _read_lines(lines, stated, wanted, as_columns=doubtful is not None)


def _read_lines(lines: list[str], stated: Facts, wanted: Facts, as_columns: bool) -> Record:
    """Replay the moves of all lines."""
    board = new_board(stated, wanted)
    for number, line in enumerate(lines, 1):
        try:
            moves = read_moves(line, board.rules, as_columns) if line.strip() else []
        except MoveError as error:
            move = board.move_count + (error.number or 1)
            if move == 1 and isinstance(error, UnreadableMove):
                raise UnknownKind(
                    tr("as a list of moves, {reason}", reason=error.reason), line=number
                ) from None
            raise RecordError(
                tr("move {move}: {reason}", move=move, reason=error.reason), line=number
            ) from None
        for row, col in moves:
            replay(board, row, col, number)
    if board.move_count == 0:
        raise RecordError(tr("the file holds no moves"))
    return Record(board)
