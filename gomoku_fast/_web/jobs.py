"""Runs the long work off the event loop. All tabs share one job of each kind, and one budget."""

import asyncio
from collections.abc import Callable
from typing import TypeAlias

from gomoku_fast._engine.engine import Engine
from gomoku_fast._runtime.budget import MEGABYTE, new_control
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.workers import run_workers
from gomoku_fast._terminal.text import reason
from gomoku_fast._web.view import Fields

REFUSALS = (ValueError, BudgetExceeded, MemoryError)  # whose words are meant for people

_SHORT_JOBS = 4  # a move, an analysis, a review and a quick count; the fifth is a long count
_SHORT_BYTES = 400 * MEGABYTE

Work: TypeAlias = Callable[["Job"], None]


class Job:
    """One piece of work. Its `news` for the page ends with None."""

    def __init__(self, memory: int, engine: Engine | None = None) -> None:
        self.memory, self.engine = memory, engine
        self.news = asyncio.Queue[Fields | None]()
        self.ended, self.is_wanted, self._control = asyncio.Event(), True, Control()
        self._loop = asyncio.get_running_loop()

    def tell(self, **fields: object) -> None:
        """Send news from any thread. If the job has been stopped, this ends it."""
        self._control.check()
        self._loop.call_soon_threadsafe(self.news.put_nowait, fields)

    def progress(self, share: float) -> None:
        """Tell the share of the work that is done."""
        self.tell(progress=share)

    def stop(self) -> None:
        """End the work, and with it all that it has started."""
        self.is_wanted = False
        self._control.stop()
        if self.engine and not self.ended.is_set():
            self.engine.stop()  # at once, since the next question is waiting

    async def run(self, work: Work) -> None:
        """Do the work. A refusal is news too."""
        try:
            await asyncio.to_thread(run_workers, self._control, lambda _: work(self))
        except REFUSALS as error:
            if self.is_wanted:
                self.news.put_nowait({"failure": error_text(error)})
        finally:
            self.news.put_nowait(None)
            self.ended.set()


class Jobs:
    """The one job of each kind that may run. A browser has six connections, so none may wait."""

    def __init__(self) -> None:
        self._running: dict[str, tuple[Job, asyncio.Task[None]]] = {}
        self._budget = new_control().memory_left
        self._share = min(_SHORT_BYTES, self._budget // (_SHORT_JOBS + 1))
        self._engine = Engine(self._share)

    async def start(self, kind: str, work: Work) -> Job | None:
        """A new job, or None while another has its place. An analysis gives way to a newer one."""
        while kind in self._running and not (other := self._running[kind][0]).ended.is_set():
            if kind != "think" and other.is_wanted:
                return None
            other.stop()
            await other.ended.wait()
        memory = self._budget - _SHORT_JOBS * self._share if kind == "long" else self._share
        job = Job(memory, self._engine if kind == "think" else None)
        self._running[kind] = job, asyncio.create_task(job.run(work))
        return job


def error_text(error: Exception) -> str:
    """An error in the console's words."""
    return tr("Error: {message}", message=reason(error))
