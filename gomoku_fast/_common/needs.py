"""What an engine may need of the rules. Each engine declares its needs, and is checked here."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from gomoku_fast._common.packed import LARGEST_SIDE
from gomoku_fast._game.rules import Rules
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import phrase, tr


class Need(NamedTuple):
    """A test of the rules, and how to ask for it after "needs"."""

    is_met_by: Callable[[Rules], bool]
    wording: str


GRAVITY = Need(lambda rules: rules.gravity, phrase("a board with gravity"))
LASTING_LINES = Need(
    lambda rules: rules.rule == "freestyle",
    phrase("the freestyle rule, under which an extra stone never spoils a line"),
)
PACKED = Need(
    lambda rules: max(rules.rows, rules.cols) <= LARGEST_SIDE,
    phrase("a board of at most {side} cells a side"),
)


def suits(rules: Rules, needs: Iterable[Need]) -> bool:
    """Whether an engine with these needs can play by the rules."""
    return all(need.is_met_by(rules) for need in needs)


def require(
    engine: str, rules: Rules, needs: Iterable[Need], refusal: type[Exception] = BudgetExceeded
) -> None:
    """Refuse rules that the named engine cannot play by."""
    for need in needs:
        if not need.is_met_by(rules):
            raise refusal(
                tr("{engine} needs {need}", engine=engine, need=tr(need.wording, side=LARGEST_SIDE))
            )
