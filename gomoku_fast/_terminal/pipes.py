"""Ends a program quietly when its reader, such as `head`, has seen enough."""

import errno
import os
import sys


def is_closed_pipe(error: Exception) -> bool:
    """Whether a write failed for lack of a reader. Windows calls that an invalid argument."""
    if os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None  # a name such as `what?.sgf` is an invalid argument too
    return isinstance(error, BrokenPipeError)


def discard_output() -> None:
    """Send the rest of standard output nowhere, so that Python's last flush cannot fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
