"""Writes a file whole or not at all."""

import errno
import os
import stat
from contextlib import suppress


def write_atomically(name: str | os.PathLike[str], data: bytes, replace: bool = True) -> None:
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


def _replace(draft: str, name: str | os.PathLike[str]) -> None:
    """Put `draft` in the place of a file, respecting and keeping its permissions."""
    if not os.access(name, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only")
    os.chmod(draft, stat.S_IMODE(os.stat(name).st_mode))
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
