"""Pipes that misbehave: a source that sends an endless line, and a reader that has left."""

import errno
import math
import os
import sys
import time
from contextlib import suppress
from queue import Empty, Queue
from typing import TextIO, TypeVar

T = TypeVar("T")

_TICK_SECONDS = 0.25


class LineReader:
    """Keeps no more of a line than it takes to see that it is longer than `longest` characters."""

    def __init__(self, stream: TextIO, longest: int) -> None:
        self._stream, self._size = stream, longest + 1
        self._cut = False

    def read(self) -> str:
        """The next line, or "" at the end. One that is too long comes at once, without its rest."""
        while True:
            piece, is_rest = self._stream.readline(self._size), self._cut
            self._cut = len(piece) == self._size and not piece.endswith("\n")
            if not is_rest:
                return piece


def next_line(lines: Queue[T], seconds: float = math.inf) -> T:
    """What a reading thread queues next, or Empty. Windows hears Ctrl-C only between two waits."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > _TICK_SECONDS:
        with suppress(Empty):
            return lines.get(timeout=_TICK_SECONDS)
    return lines.get(timeout=max(left, 0))


def is_closed_pipe(error: Exception) -> bool:
    """Whether a write failed for lack of a reader. Windows calls that an invalid argument."""
    if os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None  # a name such as `what?.sgf` is an invalid argument too
    return isinstance(error, BrokenPipeError)


def discard_output() -> None:
    """Send the rest of standard output nowhere, so that Python's last flush cannot fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
