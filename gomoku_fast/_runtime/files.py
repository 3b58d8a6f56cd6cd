"""Writes a file whole or not at all."""

import errno
import os
import shutil
from contextlib import suppress

from gomoku_fast._runtime.language import tr


def write_atomically(name: str | os.PathLike[str], data: bytes, replace: bool = True) -> None:
    """Write a temporary file beside `name`, and then give it that name."""
    draft = os.path.join(os.path.dirname(name), f".gomoku-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        (_replace if replace else _claim)(draft, name)
    except OSError as error:  # which names our temporary file, or none
        raise OSError(error.errno, error.strerror, os.fspath(name)) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _replace(draft: str, name: str | os.PathLike[str]) -> None:
    """Put `draft` in the place of any file, respecting and keeping its permissions."""
    with suppress(FileNotFoundError):
        shutil.copymode(name, draft)
        if not os.access(name, os.W_OK):
            raise OSError(errno.EACCES, tr("The file is read-only"))
    os.replace(draft, name)


def _claim(draft: str, name: str | os.PathLike[str]) -> None:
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
