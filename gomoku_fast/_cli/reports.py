"""Simulations and estimates as text, for the commands and the menu alike."""

import math
from collections.abc import Callable

from gomoku_fast._runtime.language import phrase
from gomoku_fast._statistics.estimation import Estimate
from gomoku_fast._statistics.simulation import Simulation
from gomoku_fast._terminal.text import grouped, percent, plural, table

GAMES_ARE = phrase("Counting games: move sequences to the end, not positions.")

_BAR_WIDTH = 40
_PLAIN_BELOW = 6  # decimal digits; larger estimates get an exponent
_DIGITS = 4


def simulation_text(result: Simulation) -> str:
    """A histogram of every length, and then the totals, which so stay on a short screen."""
    outcomes = {
        "Black wins:": result.black_wins,
        "White wins:": result.white_wins,
        "Draws:     ": result.draws,
    }
    summary = [[name, grouped(n), percent(n, result.games)] for name, n in outcomes.items()]
    totals = [row.games for row in result.by_length]
    rows = [["moves", "games"], *([str(z), f"{n:,}"] for z, n in enumerate(totals))]
    most = max(totals)
    bars = ["", *(_bar(games, most) for games in totals)]
    lines = zip(table(rows).split("\n"), bars, strict=True)
    return "\n".join(
        [
            *(f"{line}  {bar}".rstrip() for line, bar in lines),
            "",
            f"{plural(result.games, 'game')}, of {result.mean_length:.2f} moves on average",
            table(summary),
        ]
    )


def simulation_csv(result: Simulation) -> str:
    """One line for every length, under a line of headings."""
    rows = (f"{r.length},{r.black_wins},{r.white_wins},{r.draws}" for r in result.by_length)
    return "\n".join(["length,black_wins,white_wins,draws", *rows])


def estimate_text(result: Estimate) -> str:
    """The estimate, labelled as one, and its interval."""
    if result.runs == 0:
        return "Exactly 1 game: there is no choice left to make."
    low, high = _power(result.log10_low, math.floor), _power(result.log10_high, math.ceil)
    lines = [f"Estimate: about {_power(result.log10_games, round)} games (not an exact count)"]
    interval = f"95% interval: {low} to {high}"
    if not result.converged:
        warning = "The runs disagree widely, so the estimate may be far too low."
        return "\n".join([*lines, f"{interval}, from {plural(result.runs, 'run')}", warning])
    return "\n".join([*lines, f"{interval}{_margins(result)}, from {plural(result.runs, 'run')}"])


def _bar(games: int, most: int) -> str:
    """A histogram's bar; a dot if there are games, but too few for one mark."""
    return "#" * round(_BAR_WIDTH * games / most) or "." * bool(games)


def _power(log10: float, rounding: Callable[[float], int]) -> str:
    """10 ** log10 to four digits, such as 255,200 or 3.912e423."""
    exponent = math.floor(log10)
    leading = rounding(round(10 ** (log10 - exponent + _DIGITS - 1), 6))
    if leading == 10**_DIGITS:
        leading, exponent = leading // 10, exponent + 1
    if exponent < _PLAIN_BELOW:
        return f"{leading * 10**exponent / 10 ** (_DIGITS - 1):,g}"
    return f"{leading / 10 ** (_DIGITS - 1):.{_DIGITS - 1}f}e{exponent}"


def _margins(result: Estimate) -> str:
    """How far the interval reaches, such as " (-1.2% to +1.3%)"; nothing if it is very wide."""
    if result.log10_high - result.log10_games > 1:
        return ""
    below, above = (
        100 * abs(10 ** (end - result.log10_games) - 1)
        for end in (result.log10_low, result.log10_high)
    )
    if max(below, above) < 0.01:
        return " (within 0.01%)"
    places = 2 if max(below, above) < 1 else 1
    return f" (-{below:.{places}f}% to +{above:.{places}f}%)"
