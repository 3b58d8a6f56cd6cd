"""The caller's `progress`, made safe to call."""

from gomoku_fast._core.checks import brief
from gomoku_fast._core.errors import WrongType
from gomoku_fast._jobs.workers import Progress


def reporter(progress: Progress | None) -> Progress:
    """`progress`, or a function that does nothing for None."""
    if progress is None:
        return lambda share: None
    if not callable(progress):
        raise WrongType(f"progress must be a function, not {brief(progress)}")
    return progress
