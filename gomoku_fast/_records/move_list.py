"""Plain move lists, such as h8i9j10 or a move a line. They state no rules."""

import re

from gomoku_fast._game.notation import read_moves
from gomoku_fast._game.rules import Facts
from gomoku_fast._records.record import Record, RecordError, new_board, replay
from gomoku_fast._runtime.errors import UnreadableMove

_LINE = re.compile(r"[^\n]*\n?")
_DECORATION = re.compile(r"#.*|(?<!\S)[0-9]++[.)](?![0-9])|[;\"]")  # comments, "12." and CSV


def read_move_list(text: str, wanted: Facts) -> Record:
    """Replay the moves on the board that the caller describes."""
    board = new_board({}, wanted)
    for number, line in enumerate(_LINE.finditer(text), 1):
        if line[0].isspace():
            continue
        try:
            moves = read_moves(_DECORATION.sub(" ", line[0]), board.cols, board.gravity)
        except UnreadableMove as error:
            move = board.move_count + (error.number or 1)
            raise RecordError(f"move {move}: {error.reason}", line=number) from None
        for row, col in moves:
            replay(board, row, col, number)
    if board.move_count == 0:
        raise RecordError("the file holds no moves")
    return Record(board)
