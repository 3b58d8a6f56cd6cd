"""A bot's process, held at arm's length: nothing it does can block or flood the referee."""

import io
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, Full, Queue, SimpleQueue
from typing import IO, TYPE_CHECKING

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal.streams import LineReader, next_line

if TYPE_CHECKING:
    import psutil  # which is slow to load, and only needed once a bot runs

LONGEST_LINE = 1000  # characters
_ERROR_TAIL = 2000  # bytes of standard error that are kept
_MOST_UNREAD = 100  # lines
_CHUNK = 1 << 16
_GRACE_SECONDS = 0.2
_ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class Forfeit(Exception):
    """The bot loses this game. The text completes a sentence that starts with its name."""

    request = ""  # the lines that the bot was answering
    errors = ""  # the end of its standard error

    @property
    def reason(self) -> str:
        """The text. Unlike str(), it keeps its English form for JSON."""
        text: str = self.args[0]
        return text


class BotProcess:
    """One running bot. A thread serves each of its three pipes."""

    def __init__(self, command: Sequence[str]) -> None:
        try:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env={**os.environ, "PYTHONUNBUFFERED": "1"},
                start_new_session=True,
            )
        except OSError as error:
            raise Forfeit(
                tr("could not be started: {reason}", reason=tr(error.strerror or str(error)))
            ) from None
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._lines: Queue[str] = Queue(_MOST_UNREAD)  # "" is the end of the output
        self._greeted, self.last_line = False, ""
        self._error_tail = b""
        self._offspring: set[psutil.Process] = set()
        self._error_reader = _serve(self._process.stderr, self._read_errors)
        _serve(self._process.stdin, self._write)
        _serve(self._process.stdout, self._read)

    @property
    def is_running(self) -> bool:
        """Whether the process has not ended."""
        return self._process.poll() is None

    @property
    def errors(self) -> str:
        """The end of what it wrote to standard error. Once it has ended, nothing is missing."""
        if not self.is_running:
            self._error_reader.join(_GRACE_SECONDS)
        return self._error_tail.decode(errors="replace").strip()

    def ask(self, request: str, seconds: float) -> str:
        """Send lines, and return the one line that answers them."""
        self._refuse_unasked_output()
        self._requests.put(f"{request}\n".encode())
        try:
            line = self.last_line = next_line(self._lines, seconds)
        except Empty:
            late = tr("gave no answer within {seconds:g} s", seconds=seconds)
            raise Forfeit(late if self.is_running else self._obituary()) from None
        if not line:
            raise Forfeit(self._obituary())
        if len(line) > LONGEST_LINE:
            raise Forfeit(
                tr("flooded its output with a line of over {most} characters", most=LONGEST_LINE)
            )
        return line.lstrip("\ufeff").strip()

    def _refuse_unasked_output(self) -> None:
        """A line that waits before the question was asked is one too many."""
        if not self._greeted:
            self._greeted = True  # a bot may say ready before it has read the first line
        elif not self._lines.empty():
            line = self.last_line = self._lines.get()
            if not line:
                raise Forfeit(self._obituary())
            text = brief(line.strip())
            raise Forfeit(
                tr("flooded its output: it printed {text} without being asked", text=text)
            )

    def _obituary(self) -> str:
        """How the bot ended, with the last line of its standard error."""
        try:
            status = self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return tr("closed its output")
        if status < 0:
            cause = tr("died of signal {number}", number=-status)
        else:
            cause = tr("exited with status {status}", status=status)
        if last_words := self.errors.splitlines():
            return tr("{cause}: {words}", cause=cause, words=last_words[-1][:200])
        return cause

    def note_offspring(self) -> None:
        """Remember the bot's own processes, which cannot be traced to it once it has died."""
        import psutil

        if self.is_running:
            with suppress(psutil.Error):
                self._offspring.update(psutil.Process(self._process.pid).children(recursive=True))

    def close(self, *, gently: bool) -> None:
        """End the bot and its processes. `gently` first lets it see the end of its input."""
        import psutil

        try:
            self.note_offspring()
            self._requests.put(None)
            if gently:
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(_GRACE_SECONDS)
        finally:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            for process in self._offspring:
                with suppress(psutil.Error):
                    process.kill()
            self._process.wait()

    def _write(self, pipe: IO[bytes]) -> None:
        """Send each request whole, until None asks for the end of the input."""
        while request := self._requests.get():
            while request:
                request = request[pipe.write(request) :]

    def _read(self, pipe: IO[bytes]) -> None:
        """Pass on lines until the output ends, or until too many are unread."""
        with io.TextIOWrapper(pipe, "utf-8", "replace", newline="\n") as text, suppress(Full):
            for line in iter(LineReader(text, LONGEST_LINE).read, ""):
                self._lines.put_nowait(line)
            self._lines.put_nowait("")

    def _read_errors(self, pipe: IO[bytes]) -> None:
        """Drain standard error, and keep its end."""
        while chunk := pipe.read(_CHUNK):
            self._error_tail = (self._error_tail + chunk)[-_ERROR_TAIL:]


def _serve(pipe: IO[bytes] | None, work: Callable[[IO[bytes]], None]) -> threading.Thread:
    """Start a thread that owns a pipe, and closes it when the work ends or the pipe breaks."""

    def serve() -> None:
        assert pipe is not None
        with suppress(OSError), pipe:
            work(pipe)

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    return thread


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
