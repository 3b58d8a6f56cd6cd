"""Keeps Ctrl-C and its kin from cutting a short step in two."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def signals_postponed() -> Iterator[None]:
    """Run the handler of an ending signal only after the block.

    A signal mask would be simpler, but a process started in the block would inherit it.
    """
    received: list[int] = []
    try:
        with ExitStack() as handlers:
            if threading.current_thread() is threading.main_thread():  # no other runs handlers
                for number in _ENDING_SIGNALS:
                    if callable(usual := signal.getsignal(number)):
                        handlers.callback(signal.signal, number, usual)
                        signal.signal(number, lambda heard, _frame: received.append(heard))
            yield
    finally:
        if received:
            signal.raise_signal(received[0])
