"""Writes a game file, whole or not at all."""

import errno
import os
import shutil
from contextlib import suppress

from gomoku_fast._board import Board
from gomoku_fast._core.checks import flag, instance
from gomoku_fast._records.sgf import write_sgf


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
        _write_atomically(data, os.path.realpath(name) if replace else name, replace)
    except OSError as error:  # name the user's file, not our temporary one
        raise OSError(error.errno, error.strerror, name) from None


def _check_target(name: str) -> None:
    """Refuse a name whose owner must never be replaced by a game, such as a folder or device."""
    if os.path.isdir(name) or not os.path.basename(name):
        raise OSError(errno.EISDIR, "That names a folder, not a file")
    if os.path.exists(name) and not os.path.isfile(name):
        raise OSError(errno.EINVAL, "That is not a regular file")


def _write_atomically(data: bytes, name: str, replace: bool) -> None:
    """Write a temporary file beside `name`, and then give it that name."""
    draft = os.path.join(os.path.dirname(name), f".gomoku-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if replace and os.path.exists(name):
            _replace(draft, name)
        else:
            _claim(draft, name)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _replace(draft: str, name: str) -> None:
    """Put `draft` in the place of a file, respecting and keeping its permissions."""
    if not os.access(name, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only")
    shutil.copymode(name, draft)
    os.replace(draft, name)


def _claim(draft: str, name: str) -> None:
    """Give `draft` a name that must be free, even if another program races for it."""
    try:
        os.link(draft, name)
    except FileExistsError:
        raise
    except OSError:  # FAT and some network drives have no hard links
        open(name, "xb").close()
        try:
            os.replace(draft, name)
        except OSError:
            os.unlink(name)
            raise
