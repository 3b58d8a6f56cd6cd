"""Simulations and estimates as text, for the commands and the menu alike."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from gomoku_fast._runtime.language import local_digits, phrase, tr, tr_plural

if TYPE_CHECKING:
    from gomoku_fast._statistics.estimation import Estimate
    from gomoku_fast._statistics.simulation import Simulation

GAMES_ARE = phrase("Counting games: move sequences to the end, not positions.")

_PLAIN_BELOW = 6  # decimal digits; larger estimates get an exponent
_DIGITS = 4


def outcome_labels() -> list[str]:
    """The labels of Black's wins, White's wins and the draws, padded to one width."""
    labels = [tr("Black wins:"), tr("White wins:"), tr("Draws:")]
    return [label.ljust(max(map(len, labels))) for label in labels]


def simulation_csv(result: Simulation) -> str:
    """One line for every length, under a line of headings."""
    rows = (f"{r.length},{r.black_wins},{r.white_wins},{r.draws}" for r in result.by_length)
    return "\n".join(["length,black_wins,white_wins,draws", *rows])


def estimate_text(result: Estimate) -> str:
    """The estimate, labelled as one, and its interval."""
    if result.runs == 0:
        return tr("Exactly 1 game: there is no choice left to make.")
    low, high = _power(result.log10_low, math.floor), _power(result.log10_high, math.ceil)
    games = _power(result.log10_games, round)
    lines = [
        tr("Estimate: about {games} games (not an exact count)", games=games),
        tr_plural(
            "95% interval: {low} to {high}{margins}, from {number:,} run",
            "95% interval: {low} to {high}{margins}, from {number:,} runs",
            result.runs,
            low=low,
            high=high,
            margins=_margins(result) if result.converged else "",
        ),
    ]
    if not result.converged:
        lines.append(tr("The runs disagree widely, so the estimate may be far too low."))
    return "\n".join(lines)


def _power(log10: float, rounding: Callable[[float], int]) -> str:
    """10 ** log10 to four digits, such as 255,200 or 3.912e423."""
    exponent = math.floor(log10)
    leading = rounding(round(10 ** (log10 - exponent + _DIGITS - 1), 6))
    if leading == 10**_DIGITS:
        leading, exponent = leading // 10, exponent + 1
    if exponent < _PLAIN_BELOW:
        return local_digits(f"{leading * 10**exponent / 10 ** (_DIGITS - 1):,g}")
    return local_digits(f"{leading / 10 ** (_DIGITS - 1):.{_DIGITS - 1}f}e{exponent}")


def _margins(result: Estimate) -> str:
    """How far the interval reaches, such as " (-1.2% to +1.3%)"; nothing if it is very wide."""
    if result.log10_high - result.log10_games > 1:
        return ""
    below, above = (
        100 * abs(10 ** (end - result.log10_games) - 1)
        for end in (result.log10_low, result.log10_high)
    )
    if max(below, above) < 0.01:
        return " " + tr("(within 0.01%)")
    places = 2 if max(below, above) < 1 else 1
    less, more = (local_digits(f"{margin:.{places}f}") for margin in (below, above))
    return " " + tr("(-{less}% to +{more}%)", less=less, more=more)
