"""`gomoku estimate`: roughly how many games there are."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from gomoku_fast._cli.each import Fields, many_positions
from gomoku_fast._cli.position import describe
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.language import local_digits, phrase, tr, tr_plural
from gomoku_fast._statistics import DEFAULT_RUNS, DEFAULT_SECONDS
from gomoku_fast._terminal.options import examples, print_json, seed_option
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import grouped

if TYPE_CHECKING:
    from gomoku_fast._board import Board
    from gomoku_fast._records.record import Record
    from gomoku_fast._statistics.estimation import Estimate

_PLAIN_BELOW = 6  # decimal digits; larger estimates get an exponent
_MOST_DIGITS = 6


def _answer(record: Record, **options: Any) -> Fields:
    """The JSON for one of many positions."""
    from gomoku_fast._statistics.estimation import estimate

    return vars(estimate(record.board, **options))


@click.command(
    "estimate",
    epilog=examples(
        "gomoku estimate --seconds 10",
        "gomoku estimate -m 6 -n 7 -k 4 --gravity --runs 200 --seed 1",
    ),
)
@many_positions(_answer, lambda _: "log10_games log10_low log10_high runs converged")
@click.option(
    "--seconds", type=float, help=f"Time to spend.  [default: {DEFAULT_SECONDS:g} without --seed]"
)
@click.option(
    "--runs",
    type=int,
    help=f"Independent runs to make instead, repeatably.  [default: {DEFAULT_RUNS} with --seed]",
)
@seed_option
def command(board: Board, as_json: bool, **options: Any) -> None:
    """Estimate the number of games, with a 95% interval."""
    with exit_on_ctrl_c():
        from gomoku_fast._cli.reports import GAMES_ARE
        from gomoku_fast._statistics.estimation import estimate

    with progress_bar(phrase("Estimating")) as progress:
        result = estimate(board, progress=progress, **options)
    if as_json:
        print_json(vars(result))
    else:
        click.echo(f"{describe(board)}\n{tr(GAMES_ARE)}\n{estimate_text(result)}")


def estimate_text(result: Estimate) -> str:
    """The estimate, labelled as one, with the digits that its interval supports."""
    if result.runs == 0:
        return tr("Exactly 1 game: there is no choice left to make.")
    below, above, width, digits = _precision(result)
    places = max(1, 1 - math.floor(math.log10(50 * width)))
    less, more = (local_digits(f"{100 * margin:.{places}f}") for margin in (below, above))
    margins = " " + tr("(-{less}% to +{more}%)", less=less, more=more)
    lines = [
        tr("Estimate: about {games} games (not an exact count)", games=estimated_games(result)),
        tr_plural(
            "95% interval: {low} to {high}{margins}, from {number:,} run",
            "95% interval: {low} to {high}{margins}, from {number:,} runs",
            result.runs,
            low=_power(result.log10_low, digits + 1, math.floor),
            high=_power(result.log10_high, digits + 1, math.ceil),
            margins=margins if result.converged and above < 9 else "",
        ),
    ]
    if not result.converged:
        lines.append(tr("The runs disagree widely, so the estimate may be far too low."))
    return "\n".join(lines)


def estimated_games(result: Estimate) -> str:
    """The number alone."""
    return _power(result.log10_games, _precision(result)[-1], round)


def _precision(result: Estimate) -> tuple[float, float, float, int]:
    """The interval's reach below and above, its width, and the digits that it supports."""
    log10, ends = result.log10_games, (result.log10_low, result.log10_high)
    below, above = (abs(10 ** min(end - log10, 9) - 1) for end in ends)
    width = max(below + above, 10**-_MOST_DIGITS)
    digits = max(1, 1 - math.floor(log10 % 1 + math.log10(width)))  # no unit below a tenth of it
    return below, above, width, digits


def _power(log10: float, digits: int, rounding: Callable[[float], int]) -> str:
    """10 ** log10 to so many digits, such as 255,200 or 3.912e423. It is never a fraction."""
    exponent = math.floor(log10)
    digits = min(digits, exponent + 1)
    leading = rounding(round(10 ** (log10 - exponent + digits - 1), 6))
    if exponent < _PLAIN_BELOW:
        return grouped(leading * 10 ** (exponent + 1 - digits))
    if leading == 10**digits:
        leading, exponent = leading // 10, exponent + 1
    return local_digits(f"{leading / 10 ** (digits - 1):.{digits - 1}f}e{exponent}")
