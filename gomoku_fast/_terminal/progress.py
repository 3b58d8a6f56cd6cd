"""A progress bar with an ETA, on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from gomoku_fast._runtime.language import tr
from gomoku_fast._runtime.workers import Progress

_QUIET_SECONDS = 0.5


@contextmanager
def progress_bar(label: str) -> Iterator[Progress | None]:
    """A job's `progress` callback; None off a terminal. The bar appears only on a long job."""
    if not sys.stderr.isatty():
        yield None
        return
    appears = time.monotonic() + _QUIET_SECONDS
    shown: Progress | None = None
    with ExitStack() as cleanup:

        def update(share: float) -> None:
            nonlocal shown
            if shown is None and share < 1 and time.monotonic() > appears:
                shown = cleanup.enter_context(_rich_bar(tr(label)))
            if shown is not None:
                shown(share)

        yield update


@contextmanager
def _rich_bar(label: str) -> Iterator[Progress]:
    """Draw the bar, and erase it at the end. It pulses while the job is still planning."""
    from rich import progress
    from rich.console import Console

    columns = (
        *(label, progress.BarColumn(), progress.TaskProgressColumn()),
        *(progress.TimeElapsedColumn(), "{task.fields[eta]}", progress.TimeRemainingColumn()),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None, eta="")  # without a total, no time left is shown
        yield (
            lambda share: (
                bar.update(task, completed=share, total=1, eta=tr("ETA")) if share else None
            )
        )
