"""Reads lines from a source that may send an endless one."""

import math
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
