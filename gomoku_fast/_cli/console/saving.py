"""The `save` command. However it fails, the game goes on."""

import os

from gomoku_fast._board import Board
from gomoku_fast._records.record import RecordError
from gomoku_fast._records.saving import save
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.text import printable


def save_game(dialogue: Dialogue, board: Board, typed: str) -> None:
    """Save under the typed name, and ask before replacing a file. Failure is a ValueError."""
    name = _unquoted(typed)
    if not name or "\0" in name:
        raise ValueError("save needs a file name, as in: save game.sgf")
    shown, path = printable(name), os.path.expanduser(name)
    saved = _write(board, path, shown, overwrite=False)
    if not saved and dialogue.ask_yes_no(f"{shown} exists. Replace it?", default=False):
        saved = _write(board, path, shown, overwrite=True)
    dialogue.say(f"Saved the game as SGF in {shown}." if saved else "Not saved.")


def _unquoted(text: str) -> str:
    """`text` without the quotes that people put around a name with spaces."""
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def _write(board: Board, path: str, shown: str, overwrite: bool) -> bool:
    """Write the file; False if the name is taken."""
    try:
        save(board, path, overwrite=overwrite)
    except FileExistsError:
        return False
    except OSError as error:
        raise ValueError(f"cannot save {shown}: {error.strerror}") from None
    except RecordError as error:
        advice = "Type moves for a list that --moves and --load can read"
        raise ValueError(f"cannot save {shown}: {error}. {advice}") from None
    return True
