"""The `save` and `load` commands. However they fail, the game goes on."""

import os
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from gomoku_fast._board import Board
from gomoku_fast._cli.position import load_game
from gomoku_fast._records.record import Record, RecordError
from gomoku_fast._records.saving import save
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.text import printable


def save_game(dialogue: Dialogue, board: Board, typed: str, **details: Any) -> None:
    """Save under the typed name, and ask before replacing a file. Failure is a ValueError."""
    name = _file_name(tr("save"), typed)
    shown, path = printable(name), os.path.expanduser(name)
    saved = _write(board, path, shown, overwrite=False, **details)
    if not saved and dialogue.ask_yes_no(
        tr("{shown} exists. Replace it?", shown=shown), default=False
    ):
        saved = _write(board, path, shown, overwrite=True, **details)
    dialogue.say(
        tr("Saved the game as SGF in {shown}.", shown=shown) if saved else tr("Not saved.")
    )


def loaded_game(dialogue: Dialogue, board: Board, typed: str) -> Board:
    """The game in the typed file, or `board` if the user keeps that. Failure is a ValueError."""
    record = _read(os.path.expanduser(_file_name(tr("load"), typed)), board)
    for note in record.notes:
        dialogue.say(note)
    is_under_way = board.move_count and not board.is_over
    if is_under_way and not dialogue.ask_yes_no(tr("Leave the game that is under way?"), False):
        return board
    return record.board


def _read(path: str, board: Board) -> Record:
    """The rules of the game so far supply what the file does not say, if they can."""
    with suppress(RecordError):
        return load_game(path, asdict(board.rules))
    return load_game(path, {})


def _file_name(command: str, text: str) -> str:
    """`text` without the quotes that people put around a name with spaces."""
    name = text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
    if not name or "\0" in name:
        raise ValueError(
            tr("{command} needs a file name, as in: {command} game.sgf", command=command)
        )
    return name


def _write(board: Board, path: str, shown: str, **options: Any) -> bool:
    """Write the file; False if the name is taken."""
    try:
        save(board, path, **options)
    except FileExistsError:
        return False
    except OSError as error:
        cause = tr(str(error.strerror))
    except RecordError as error:
        advice = tr("Type moves for a list that --moves and --load can read")
        cause = f"{error}. {advice}"
    else:
        return True
    raise ValueError(tr("cannot save {shown}: {cause}", shown=shown, cause=cause))
