"""Starts the commands. It needs nothing else of ours, so it hears Ctrl-C while the rest loads."""

import importlib
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

INTERRUPTED = 130


@contextmanager
def exit_on_ctrl_c() -> Iterator[None]:
    """Let Ctrl-C end the process at once. For steps that leave nothing to save or to clean up.

    An import can swallow a KeyboardInterrupt, or turn it into an error of another kind.
    """
    previous = signal.getsignal(signal.SIGINT)
    if previous is signal.default_int_handler:  # a background job goes on ignoring the signal
        signal.signal(signal.SIGINT, lambda _number, _frame: os._exit(INTERRUPTED))
    try:
        yield
    finally:
        if previous is signal.default_int_handler:
            signal.signal(signal.SIGINT, previous)


def _launch(module: str) -> None:
    """Load a front end, and run its `main`."""
    try:
        with exit_on_ctrl_c():
            front_end = importlib.import_module(module)
        front_end.main()
    except KeyboardInterrupt:  # before `main` listens, or again while it reports the first
        sys.exit(INTERRUPTED)


def gomoku() -> None:
    """The command `gomoku`."""
    _launch("gomoku_fast._cli.main")


def drnim() -> None:
    """The command `drnim`."""
    _launch("nim._cli.main")


def pbrain() -> None:
    """The command `pbrain-gomoku-fast`."""
    _launch("gomoku_fast._pbrain.main")
