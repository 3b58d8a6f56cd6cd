"""Reads lines from a source that may send an endless one."""

from typing import TextIO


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
