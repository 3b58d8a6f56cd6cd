"""What the console says about itself."""

from gomoku_fast._board import Board
from gomoku_fast._game.notation import cell_name, column_name

OPENING = """\
gomoku-fast: Gomoku on a board of any size

Black (X) and White (O) take turns to put a stone on an empty cell. The first
to have h or more stones in a line, across, up or diagonally, wins. Play a
friend or the computer, or let the computer play itself and see the statistics.

Enter accepts the answer in [brackets], and quit leaves at any time.
For counting, solving and more, see gomoku --help."""

_COMMANDS = {
    "undo": "take back your last move and the reply, as often as you like",
    "undo N": "take back exactly N moves",
    "redo": "make the moves of the last undo again",
    "hint": "suggest a move, and say if a win or a loss is proved",
    "count": "count the games that can follow from here",
    "count recursive": "the same by the exercise's own recursion, with its time",
    "save FILE": "save the game as SGF",
    "load FILE": "go on with the game in a file",
    "board": "show the board: [X] is the last move, and (X) a winning line",
    "moves": "list the moves so far",
    "resign": "give up the game",
    "help": "show this list",
    "quit": "leave",
}
_WHAT_WINS = {
    "freestyle": "A line of {} or more stones wins.",
    "standard": "A line of exactly {} stones wins; a longer one does not.",
    "caro": "A line of exactly {} stones wins, unless the opponent has closed both ends.",
    "renju": "Five in a row wins, and for White a longer line too. Black loses by making\n"
    "six or more in a row, two fours at once, or two open threes at once.",
}


def move_example(board: Board) -> str:
    """Such as "a move such as h8", with a cell or column that this board has."""
    row, col = board.rows // 2, board.cols // 2
    if board.gravity:
        return f"a column such as {column_name(col)}"
    return f"a move such as {cell_name(row, col)}"


def reminder(board: Board) -> str:
    """What the move prompt takes, and what wins unless that is as in the exercise."""
    rule = "" if board.rule == "freestyle" else _WHAT_WINS[board.rule].format(board.in_a_row) + "\n"
    return f"{rule}Type {move_example(board)}, or undo, hint, count, save FILE, help or quit."


def commands(board: Board) -> str:
    """The answer to `help`."""
    row, col = board.rows // 2, board.cols // 2
    if board.gravity:
        moves = {
            column_name(col): "drop a stone in this column",
            str(col + 1): "the same, by the column's number",
        }
    else:
        moves = {
            cell_name(row, col): "put a stone on this cell: column letter, then row number",
            f"{row + 1} {col + 1}": "the same, as row and column",
        }
    lines = (f"  {word:<15} {meaning}" for word, meaning in {**moves, **_COMMANDS}.items())
    return "\n".join([_WHAT_WINS[board.rule].format(board.in_a_row), "You can type:", *lines])
