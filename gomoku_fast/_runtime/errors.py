"""The typed failures of both games."""

from gomoku_fast._runtime.language import tr


class MoveError(ValueError):
    """A move that was not made. `number` is its place in a list of moves, from 1."""

    def __init__(self, reason: str, number: int | None = None) -> None:
        super().__init__(reason, number)
        self.reason = reason
        self.number = number

    def __str__(self) -> str:
        return (
            self.reason
            if self.number is None
            else tr("move {number}: {reason}", number=self.number, reason=self.reason)
        )


class UnreadableMove(MoveError):
    """Text that is not a move."""


class IllegalMove(MoveError):
    """A move that the rules do not allow now."""


class WrongType(TypeError, ValueError):
    """An argument of the wrong kind, such as a size of 2.5."""


class BudgetExceeded(Exception):
    """A valid job that is beyond its memory budget, its time limit or an engine's limit."""


class MemoryBudgetExceeded(BudgetExceeded):
    """The job does not fit its memory budget."""


class TimeLimitExceeded(BudgetExceeded):
    """The job ran out of time, or is predicted to."""


class OutsideFailure(RuntimeError):
    """Something outside the program failed: an extra is missing, or a cluster is unreachable."""
