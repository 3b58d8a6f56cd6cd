"""What the console says about itself."""

from gomoku_fast._board import Board
from gomoku_fast._game.notation import cell_name, column_name
from gomoku_fast._runtime.language import dutch, phrase, tr
from gomoku_fast.players._game import Game

OPENING = phrase(
    "gomoku-fast: Gomoku on a board of any size\n"
    "\n"
    "Black (X) and White (O) take turns to put a stone on an empty cell. The first\n"
    "to have h or more stones in a line, across, up or diagonally, wins. Play a\n"
    "friend or the computer, or let the computer play itself and see the statistics.\n"
    "\n"
    "Enter accepts the answer in [brackets], and quit leaves at any time.\n"
    "For counting, solving and more, see gomoku --help."
)
SWAP2 = phrase(
    "Swap2: the first player puts down Black, White and Black. The second then takes\n"
    "a colour, or adds White and Black and lets the first choose. White moves next."
)
FOUL_WORDS = {
    "overline": phrase("six or more in a row"),
    "double four": phrase("two fours at once"),
    "double three": phrase("two open threes at once"),
}

_COMMANDS = {
    phrase("undo"): phrase("take back your last move and the reply, as often as you like"),
    phrase("undo N"): phrase("take back exactly N moves"),
    phrase("redo"): phrase("make the moves of the last undo again"),
    phrase("redo N"): phrase("make N of the moves that were taken back again"),
    phrase("hint"): phrase("suggest some moves, and say what is proved about them"),
    phrase("analyse"): phrase("find the mistakes in the game so far"),
    phrase("count"): phrase("count the games that can follow from here"),
    phrase("count recursive"): phrase("the same by the exercise's own recursion, with its time"),
    phrase("save FILE"): phrase("save the game as SGF"),
    phrase("load FILE"): phrase("go on with the game in a file"),
    phrase("board"): phrase("show the board: [X] is the last move, and (X) a winning line"),
    phrase("moves"): phrase("list the moves so far"),
    phrase("resign"): phrase("give up the game"),
    phrase("help"): phrase("show this list"),
    phrase("quit"): phrase("leave"),
}
_OTHER_WORDS = (phrase("save"), phrase("load"), phrase("swap"), "swap colours", "undo the ending")
_WHAT_WINS = {
    "freestyle": phrase("A line of {length} or more stones wins."),
    "standard": phrase("A line of exactly {length} stones wins; a longer one does not."),
    "caro": phrase(
        "A line of exactly {length} stones wins, unless the opponent has closed both ends."
    ),
    "free-caro": phrase("A line of {length} wins unless both ends are closed, and any longer one."),
    "renju": phrase(
        "Five in a row wins, and for White a longer line too. Black loses by making\n"
        "six or more in a row, two fours at once, or two open threes at once."
    ),
}


def in_our_words(text: str) -> str:
    """An answer with a Dutch command at its start put into English, and otherwise as it is."""
    english = {dutch(word): word for word in (*_COMMANDS, *_OTHER_WORDS)}
    first, *rest = text.split(maxsplit=1) or [""]
    whole = english.get(" ".join(text.lower().split()))
    return whole or " ".join([english.get(first.lower(), first), *rest])


def what_wins(board: Board) -> str:
    """The rule in a sentence."""
    return tr(_WHAT_WINS[board.rule], length=board.in_a_row)


def move_example(board: Board) -> str:
    """Such as "a move such as h8", with a cell or column that this board has."""
    row, col = board.rows // 2, board.cols // 2
    if board.gravity:
        return tr("a column such as {col}", col=column_name(col))
    return tr("a move such as {cell}", cell=cell_name(row, col))


def reminder(game: Game) -> str:
    """What the move prompt takes, what wins unless that is as in the exercise, and a warning."""
    board = game.board
    lines = [] if board.rule == "freestyle" else [what_wins(board)]
    if any(seat.name == "random" for seat in game.seats.values()):
        lines.append(tr("The computer moves at random. A real opponent: gomoku play --white club"))
    typing = phrase("Type {example}, or undo, hint, count, save FILE, help or quit.")
    return "\n".join([*lines, tr(typing, example=move_example(board))])


def commands(board: Board) -> str:
    """The answer to `help`."""
    row, col = board.rows // 2, board.cols // 2
    if board.gravity:
        moves = {
            column_name(col): tr("drop a stone in this column"),
            str(col + 1): tr("the same, by the column's number"),
        }
    else:
        moves = {
            cell_name(row, col): tr("put a stone on this cell: column letter, then row number"),
            f"{row + 1} {col + 1}": tr("the same, as row and column"),
        }
    words = moves | {tr(word): tr(meaning) for word, meaning in _COMMANDS.items()}
    lines = (f"  {word:<15} {meaning}" for word, meaning in words.items())
    return "\n".join([what_wins(board), tr("You can type:"), *lines])
