"""The engine's process. It loads neither click nor rich: a match clock runs during start-up."""

import os
import sys
import threading
from contextlib import suppress
from queue import Empty, Queue
from typing import NoReturn

from gomoku_fast import __version__
from gomoku_fast._pbrain.lines import is_end, split_lines
from gomoku_fast._pbrain.session import Session

_STDIN, _STDOUT = 0, 1
_DONE, _OUTSIDE_FAILURE, _BAD_INPUT = 0, 1, 2
_LINES_AHEAD = 10_000
_HELP = """\
Usage: pbrain-gomoku-fast [-h | --help | --version]

  Play five in a row for a Gomocup manager, such as Piskvork or c-gomoku-cli,
  which starts this program and talks to it over standard input and output.

Example:
  printf 'START 15\\nTURN 7,7\\nEND\\n' | pbrain-gomoku-fast"""


def _read(size: int) -> bytes:
    """Standard input as it arrives. Unbuffered, so that no lock is held when the process exits."""
    with suppress(OSError):
        return os.read(_STDIN, size)
    return b""


def _read_ahead(lines: Queue[str | None], ending: threading.Event) -> None:
    """Queue the manager's lines and then None, so that END is heard during a search too."""
    try:
        for line in split_lines(_read):
            if is_end(line):
                break
            lines.put(line)
    finally:
        ending.set()
        lines.put(None)


def _serve() -> None:
    """Answer the manager until it says END or goes away."""
    lines: Queue[str | None] = Queue(_LINES_AHEAD)
    ending = threading.Event()
    threading.Thread(target=_read_ahead, args=(lines, ending), daemon=True).start()
    session = Session(hurry=ending)
    while True:
        try:
            line = lines.get(timeout=0.25)  # Windows hears no Ctrl-C in a wait without end
        except Empty:
            continue
        if line is None:
            return
        for reply in session.answer(line):
            os.write(_STDOUT, f"{reply}\n".encode("ascii", "backslashreplace"))


def _status_of(arguments: list[str]) -> int:
    """Do what the command line asks, and give the exit status."""
    if not arguments:
        _serve()
    elif arguments in (["-h"], ["--help"]):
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
    except BrokenPipeError:  # the manager has gone
        os.dup2(os.open(os.devnull, os.O_WRONLY), _STDOUT)
        status = _DONE
    except OSError as error:
        print(f"Error: {error}", file=sys.stderr)
        status = _OUTSIDE_FAILURE
    sys.exit(status)
