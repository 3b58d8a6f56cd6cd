"""The engine's process. It loads neither click nor rich: a match clock runs during start-up."""

import os
import sys
import threading
from contextlib import suppress
from queue import Queue
from typing import NoReturn

from gomoku_fast import __version__
from gomoku_fast._pbrain.lines import split_lines, split_word
from gomoku_fast._pbrain.session import Session
from gomoku_fast._terminal.streams import discard_output, is_closed_pipe, next_line

_STDIN, _STDOUT = 0, 1
_DONE, _OUTSIDE_FAILURE, _BAD_INPUT = 0, 1, 2
_LINES_AHEAD = 10_000
_HELP = """\
Usage: pbrain-gomoku-fast [-h | --help | --version]

  Play five in a row for a Gomocup manager, such as Piskvork or c-gomoku-cli,
  which starts this program and talks to it over standard input and output.

Example:
  printf 'START 15\\nTURN 7,7\\nEND\\n' | pbrain-gomoku-fast"""


class _Manager:
    """Reads the manager's lines ahead on a thread, so that END and yxstop reach a search too."""

    def __init__(self) -> None:
        self._lines: Queue[tuple[str, int] | None] = Queue(_LINES_AHEAD)
        self._reads = 0  # of standard input so far
        self._end_read = 0  # the one that brought END, once it has come
        self._stops_sent = self._stops_reached = 0  # END and the end of input are stops too
        self._read_answered = 0  # the read that brought the line that is being answered
        self._session = Session(self._wants_a_move_now, self._say)
        threading.Thread(target=self._read_ahead, daemon=True).start()

    def _read(self, size: int) -> bytes:
        """Standard input as it arrives. Unbuffered, so that no lock is held at the exit."""
        with suppress(OSError):
            data = os.read(_STDIN, size)
            self._reads += 1
            return data
        return b""

    def _read_ahead(self) -> None:
        """Queue each line with the number of its read, and then None."""
        try:
            for line in split_lines(self._read):
                if (word := split_word(line)[0]) == "END":
                    self._end_read = self._reads
                    break
                if word == "YXSTOP":
                    self._stop()
                self._lines.put((line, self._reads))
        finally:
            self._stop()
            self._lines.put(None)

    def _stop(self) -> None:
        """Cut short the search under way, and those that are waiting."""
        self._stops_sent += 1
        self._session.brain.stop()

    def _say(self, line: str) -> None:
        """Send a line. After END, only a script that sent it all at once still listens."""
        if self._end_read <= self._read_answered:
            os.write(_STDOUT, f"{line}\n".encode("ascii", "backslashreplace"))

    def _wants_a_move_now(self) -> bool:
        """Whether a stop is waiting behind the line that is being answered."""
        return self._stops_sent > self._stops_reached

    def serve(self) -> int:
        """Answer until END or the end of input, and give the exit status."""
        while not self._session.has_given_up and (entry := next_line(self._lines)):
            line, self._read_answered = entry
            self._stops_reached += split_word(line)[0] == "YXSTOP"
            for reply in self._session.answer(line):
                self._say(reply)
        return _BAD_INPUT if self._session.has_given_up else _DONE


def _status_of(arguments: list[str]) -> int:
    """Do what the command line asks, and give the exit status."""
    if not arguments:
        return _Manager().serve()
    if arguments in (["-h"], ["--help"]):
        print(_HELP, flush=True)
    elif arguments == ["--version"]:
        print(f"pbrain-gomoku-fast, version {__version__}", flush=True)
    else:
        print(f"{_HELP}\n\nError: this program takes no other arguments", file=sys.stderr)
        return _BAD_INPUT
    return _DONE


def main() -> NoReturn:
    """The command pbrain-gomoku-fast."""
    try:
        status = _status_of(sys.argv[1:])
    except OSError as error:
        if is_closed_pipe(error):  # the manager has gone
            discard_output()
            status = _DONE
        else:
            print(f"Error: {error}", file=sys.stderr)
            status = _OUTSIDE_FAILURE
    sys.exit(status)
