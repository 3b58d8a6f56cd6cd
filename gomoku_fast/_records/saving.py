"""Writes a game file, whole or not at all."""

import errno
import os

from gomoku_fast._board import Board
from gomoku_fast._records.sgf import write_sgf
from gomoku_fast._runtime.checks import flag, instance
from gomoku_fast._runtime.files import write_atomically


def save(board: Board, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
    """Write the game as SGF, atomically.

    An existing file raises FileExistsError, unless `overwrite` is set. A board of more than 52
    a side, which SGF cannot hold, raises RecordError.
    """
    instance("board", board, Board)
    name, replace = os.fsdecode(path), flag("overwrite", overwrite)
    data = write_sgf(board.copy()).encode()
    try:
        _check_target(name)
        write_atomically(os.path.realpath(name) if replace else name, data, replace)
    except OSError as error:  # name the user's file, not our temporary one
        raise OSError(error.errno, error.strerror, name) from None


def _check_target(name: str) -> None:
    """Refuse a name whose owner must never be replaced by a game, such as a folder or device."""
    if os.path.isdir(name) or not os.path.basename(name):
        raise OSError(errno.EISDIR, "That names a folder, not a file")
    if os.path.exists(name) and not os.path.isfile(name):
        raise OSError(errno.EINVAL, "That is not a regular file")
