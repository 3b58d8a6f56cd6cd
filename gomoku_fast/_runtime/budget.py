"""From a caller's `threads`, `memory`, `time_limit` and `seed` to what the engines use."""

import hashlib
import os
import re
from collections.abc import Callable
from contextvars import ContextVar

from gomoku_fast._runtime.checks import brief, seconds, whole_number
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import BudgetExceeded, MemoryBudgetExceeded, TimeLimitExceeded
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.machine import free_memory, process_memory, usable_cores
from gomoku_fast._runtime.workers import run_workers

DEFAULT_TIME_LIMIT = 3600.0
MAX_THREADS = 1024
MEGABYTE = 1 << 20

_SAFE_SHARE = 0.75  # of the free memory, when the caller names no budget
_USABLE_SHARE = 0.94  # of a named budget; the rest is for gaps in the heap
_INTERPRETER_AT_MOST = 64 * MEGABYTE  # anything above this is the caller's own data
_MARGIN = 8 * MEGABYTE  # thread stacks and Python objects, which no buffer accounts for
_A_CENTURY = 3e9  # seconds, beyond which a larger time limit is no advice
_TOO_LARGE = {
    "program": phrase("a memory budget of {left} is less than the {needed} of the program itself"),
    "boards": phrase("the job needs {needed} for its boards, and the memory budget leaves {left}"),
    "parts": phrase("even the smallest parts need {needed}, and the memory budget leaves {left}"),
    "piles": phrase("solving these piles needs {needed} of memory, and the budget leaves {left}"),
}
_UNITS = "KMGT"
_SIZE = re.compile(r"\s*([0-9]{1,20}(?:\.[0-9]*)?)\s*(?:([KMGT])I?)?B?\s*", re.IGNORECASE)

_share = ContextVar[int | None]("share", default=None)  # bytes, where jobs run side by side


def parse_memory(memory: int | str) -> int:
    """The bytes in a size such as 500M or 4G. Units are powers of 1024."""
    if not isinstance(memory, str):
        return whole_number("memory", memory, 1)
    size = _SIZE.fullmatch(memory)
    if size is None or not memory.isascii() or float(size[1]) == 0:
        raise ValueError(
            tr("memory must be a size such as 500M or 4G, not {memory}", memory=brief(memory))
        )
    return int(float(size[1]) * (1024 ** (_UNITS.index(size[2].upper()) + 1) if size[2] else 1))


def format_memory(size: float) -> str:
    """A size in bytes as parse_memory reads it, such as 1.5G."""
    for unit in _UNITS:
        size /= 1024
        if size < 999.5:  # more would be rounded to four digits
            return f"{size:.3g}{unit}"
    return f"{size:.0f}{unit}"


def format_duration(seconds: float) -> str:
    """A rough duration in a fitting unit."""
    units = {
        31_557_600: phrase("{amount:g} years"),
        86_400: phrase("{amount:g} days"),
        3600: phrase("{amount:g} hours"),
        60: phrase("{amount:g} minutes"),
    }
    length = next((length for length in units if seconds >= 2 * length), 1)
    return tr(units.get(length, phrase("{amount:g} s")), amount=float(f"{seconds / length:.2g}"))


def process_overhead() -> int:
    """The part of a memory budget that the interpreter takes."""
    return min(process_memory(), _INTERPRETER_AT_MOST) + _MARGIN


def _native_bytes(memory: int | str | None) -> int:
    """The bytes that an engine may allocate if the whole process is to stay within `memory`."""
    if (share := _share.get()) is not None:
        return share
    if memory is None:
        return int(_SAFE_SHARE * free_memory())
    wanted, overhead = parse_memory(memory), process_overhead()
    if wanted <= overhead:
        raise short_of_memory("program", overhead, wanted)
    return int(_USABLE_SHARE * max(0, min(wanted - overhead, free_memory() - _MARGIN)))


def share_memory(memory: int | str | None, jobs: int) -> None:
    """From now on, give each job of this context its share of a budget, whatever it asks for."""
    _share.set(_native_bytes(memory) // jobs)


def new_control(
    time_limit: float | None = None, memory: int | str | None = None, *, instant: bool = False
) -> Control:
    """The budget of a job that starts now. An `instant` one is not worth asking what is free."""
    time_limit = None if time_limit is None else seconds("time_limit", time_limit)
    return Control(time_limit, None if instant and memory is None else _native_bytes(memory))


def check_forecast(control: Control, seconds: float, bound: str) -> None:
    """Refuse a count that needs `bound`, such as "about", so many more seconds."""
    if seconds > control.seconds_left:
        sentence = phrase("this count would take {bound} {time}, and the time limit is {limit:g} s")
        time, limit = format_duration(seconds), control.time_limit
        kind = TimeLimitExceeded if seconds < _A_CENTURY else BudgetExceeded
        raise kind(tr(sentence, bound=tr(bound), time=time, limit=limit))


def short_of_memory(what: str, needed: float, left: float) -> MemoryBudgetExceeded:
    """The refusal of something that needs more bytes than the budget has left."""
    amounts = {"needed": format_memory(needed), "left": format_memory(left)}
    return MemoryBudgetExceeded(tr(_TOO_LARGE[what], **amounts))


def thread_count(threads: int | None) -> int:
    """`threads`, or all usable cores for None."""
    return usable_cores() if threads is None else whole_number("threads", threads, 1, MAX_THREADS)


def native_seed(seed: int | None) -> int:
    """64 bits for the native generator: from any integer, 0 included, or fresh for None."""
    if seed is None:
        return int.from_bytes(os.urandom(8))
    digits = hex(whole_number("seed", seed)).encode()
    return int.from_bytes(hashlib.blake2b(digits, digest_size=8).digest())


def on_threads(control: Control, work: Callable[[int], object], threads: int) -> None:
    """Call `work(0)` to `work(threads - 1)` at once. A lack of memory does not stop the job."""

    def attempt(thread: int) -> str:
        try:
            work(thread)
        except MemoryBudgetExceeded as error:  # the job may go on in finer pieces
            return str(error)
        return ""

    if threads == 1:
        work(0)
    elif lack := max(run_workers(control, attempt, threads)):
        raise MemoryBudgetExceeded(lack)
