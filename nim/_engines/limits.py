"""The errors for jobs that are beyond the native counter or solver."""

from gomoku_fast._runtime.budget import format_memory
from gomoku_fast._runtime.errors import BudgetExceeded, MemoryBudgetExceeded
from gomoku_fast._runtime.language import tr


def too_many_stones(most: int) -> BudgetExceeded:
    """All piles together hold more than the counter takes."""
    return BudgetExceeded(tr("games can be counted for at most {most:,} stones in all", most=most))


def too_large_a_take(most: int) -> BudgetExceeded:
    """One move can take more than the counter allows for."""
    return BudgetExceeded(
        tr("games can be counted only if a move takes at most {most:,} stones", most=most)
    )


def too_many_to_count() -> BudgetExceeded:
    """The counter cannot number the sets of piles."""
    return BudgetExceeded(tr("these piles have too many positions to count their games"))


def too_many_to_solve() -> BudgetExceeded:
    """The solver cannot number the sets of piles."""
    return BudgetExceeded(tr("these piles have too many positions to solve under these rules"))


def too_large_a_table(needed: int, left: int) -> MemoryBudgetExceeded:
    """The solver's table needs more bytes than the budget has left."""
    return MemoryBudgetExceeded(
        tr(
            "solving these piles needs {needed} of memory, and the budget leaves {left}",
            needed=format_memory(needed),
            left=format_memory(left),
        )
    )
