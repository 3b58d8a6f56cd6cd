"""`gomoku chances`: how random play ends, exactly, and whether a histogram agrees."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.language import local_digits, phrase, tr
from gomoku_fast._terminal import options, text
from gomoku_fast._terminal.progress import progress_bar

if TYPE_CHECKING:
    from fractions import Fraction

    from gomoku_fast._board import Board
    from gomoku_fast._statistics.chances import Chances
    from gomoku_fast._statistics.plausibility import ChiSquaredTest

_SHORT_FRACTION = 10**12  # a longer denominator is left to --json
_SMALLEST_P = 0.0001  # below it, the chi-squared distribution no longer gives the digits


@click.command(
    "chances",
    epilog=options.examples(
        "gomoku chances --board 4x4 -k 3 --gravity",
        "gomoku chances --board tic-tac-toe --check histogram.csv",
    ),
)
@position_options
@click.option(
    "--check",
    type=click.Path(exists=True, dir_okay=False),
    metavar="FILE",
    help="Judge whether a histogram of game lengths, in CSV, fits random play.",
)
@options.threads_option
@options.memory_option
@options.time_limit_option
@options.json_option
def command(board: Board, check: str | None, as_json: bool, **settings: Any) -> None:
    """Work out the exact chances of random play."""
    with exit_on_ctrl_c():
        from gomoku_fast._records.histogram import read_histogram
        from gomoku_fast._statistics.chances import chances
        from gomoku_fast._statistics.plausibility import judge

    histogram = None if check is None else read_histogram(check)
    with progress_bar(phrase("Counting")) as progress:
        result = chances(board, progress=progress, **settings)
    verdict = None if histogram is None else judge(histogram, result)
    if as_json:
        fields = _fields(result, float) | {"exact": _fields(result, _fraction)}
        return options.print_json(fields | ({"check": _verdict_fields(verdict)} if verdict else {}))
    click.echo(describe(board))
    click.echo(_chances_text(result) if verdict is None else _verdict_text(verdict))


def _fraction(value: Fraction) -> str:
    """Such as "8/63", with every digit."""
    return f"{text.digits(value.numerator)}/{text.digits(value.denominator)}".removesuffix("/1")


def _fields(result: Chances, written: Callable[[Fraction], object]) -> dict[str, Any]:
    """The fields of the result for JSON, with each fraction `written` in one way."""
    rows = [
        {name: value if name == "length" else written(value) for name, value in vars(row).items()}
        for row in result.by_length
    ]
    totals = {name: written(value) for name, value in vars(result).items() if name != "by_length"}
    return totals | {"by_length": rows}


def _chances_text(result: Chances) -> str:
    """A line for each length that occurs, and then the totals."""
    from gomoku_fast._cli.reports import outcome_labels

    def percent(share: Fraction) -> str:
        return text.percent(share.numerator, share.denominator)

    rows = [[tr("moves"), tr("Black wins"), tr("White wins"), tr("draws"), tr("together")]]
    for row in result.by_length:
        if row.chance:
            shares = (row.black_wins, row.white_wins, row.draws, row.chance)
            rows.append([str(row.length), *map(percent, shares)])
    totals = (result.black_wins, result.white_wins, result.draws)
    forms = (
        [percent, _fraction] if all(s.denominator < _SHORT_FRACTION for s in totals) else [percent]
    )
    outcomes = zip(outcome_labels(), totals, strict=True)
    summary = [[label, *(form(share) for form in forms)] for label, share in outcomes]
    title = tr("These are the exact chances of random play, rounded; --json has the fractions.")
    mean = tr(
        "A game has {mean_length:.2f} moves on average.", mean_length=float(result.mean_length)
    )
    return f"{title}\n\n{text.table(rows)}\n\n{mean}\n{text.table(summary)}"


def _verdict_fields(verdict: ChiSquaredTest) -> dict[str, Any]:
    """The `check` field of the JSON."""
    tested = not verdict.impossible
    return {
        "plausible": verdict.plausible,
        "test": "Pearson's chi-squared" if tested else "impossible games",
        "games": verdict.games,
        "chi_squared": verdict.chi_squared if tested else None,
        "degrees_of_freedom": verdict.freedom if tested else None,
        "p_value": verdict.p_value,
        "level": verdict.level,
        "impossible_lengths": sorted({group.first for group in verdict.impossible}),
    }


def _verdict_text(verdict: ChiSquaredTest) -> str:
    """The verdict, and the grounds for it."""
    size = tr("Games in the histogram: {games:,}", games=verdict.games)
    if verdict.impossible:
        return "\n".join([size, *_impossible(verdict.impossible[0].first)])
    p_value = f"< {_SMALLEST_P}" if verdict.p_value < _SMALLEST_P else f"= {verdict.p_value:.4f}"
    test = tr(
        "Pearson's chi-squared test: chi-squared = {chi_squared:.2f}, degrees of freedom "
        "= {freedom}, p {p_value}",
        chi_squared=verdict.chi_squared,
        freedom=verdict.freedom,
        p_value=local_digits(p_value),
    )
    fits = tr(
        "Plausible: p is at least {level}, so the histogram fits random play.", level=verdict.level
    )
    return "\n".join([size, test, *([fits] if verdict.plausible else _misfit(verdict))])


def _impossible(length: int) -> list[str]:
    """The lines for a histogram whose games of this length cannot occur."""
    return [
        tr("Not plausible: some of these games cannot occur, so no test is needed."),
        tr("The first impossible games are on the line for length {length}.", length=length),
        tr("A length counts the moves of both players, and the stones already on the board."),
    ]


def _misfit(verdict: ChiSquaredTest) -> list[str]:
    """The lines for a histogram that fails the test, with the lengths that fit worst."""
    worst = max(verdict.groups, key=lambda group: group.misfit)
    return [
        tr(
            "Not plausible: a correct program has p below {level} in only {level:.0%} of its runs.",
            level=verdict.level,
        ),
        tr(
            "The worst fit is at length {lengths}: {seen:,} seen, and {expected:,.1f} expected.",
            lengths=worst.first if worst.first == worst.last else f"{worst.first}-{worst.last}",
            seen=worst.seen,
            expected=float(worst.expected),
        ),
    ]
