"""`gomoku chances`: how random play ends, exactly, and whether a histogram agrees."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._cli.reports import outcome_labels
from gomoku_fast._counting.results import OUTCOMES
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._statistics.chances import Chances, chances
from gomoku_fast._terminal import options, text
from gomoku_fast._terminal.progress import progress_bar

_SHORT_FRACTION = 10**12  # a longer denominator is left to --json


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
    from gomoku_fast._cli.verdicts import verdict_fields, verdict_text  # not needed for --help
    from gomoku_fast._records.histogram import read_histogram
    from gomoku_fast._statistics.plausibility import judge

    histogram = None if check is None else read_histogram(check)
    with progress_bar(phrase("Counting")) as progress:
        result = chances(board, progress=progress, **settings)
    verdict = None if histogram is None else judge(histogram, result)
    if as_json:
        fields = _fields(result, float) | {"exact": _fields(result, _fraction)}
        return options.print_json(fields | ({"check": verdict_fields(verdict)} if verdict else {}))
    click.echo(describe(board))
    click.echo(_chances_text(result) if verdict is None else verdict_text(verdict))


def _fraction(value: Fraction) -> str:
    """Such as "8/63", with every digit."""
    return f"{text.digits(value.numerator)}/{text.digits(value.denominator)}".removesuffix("/1")


def _fields(result: Chances, written: Callable[[Fraction], object]) -> dict[str, Any]:
    """The fields of the result for JSON, with each fraction `written` in one way."""
    rows = [
        {"length": row.length} | {name: written(getattr(row, name)) for name in OUTCOMES}
        for row in result.by_length
    ]
    totals = {name: written(getattr(result, name)) for name in (*OUTCOMES, "mean_length")}
    return totals | {"by_length": rows}


def _chances_text(result: Chances) -> str:
    """A line for each length that occurs, and then the totals."""
    rows = [[tr("moves"), tr("Black wins"), tr("White wins"), tr("draws"), tr("together")]]
    for row in result.by_length:
        if row.chance:
            shares = (row.black_wins, row.white_wins, row.draws, row.chance)
            rows.append([str(row.length), *(text.percent(*s.as_integer_ratio()) for s in shares)])
    totals = {
        label: getattr(result, name) for label, name in zip(outcome_labels(), OUTCOMES, strict=True)
    }
    summary = [[label, text.percent(*s.as_integer_ratio())] for label, s in totals.items()]
    if all(share.denominator < _SHORT_FRACTION for share in totals.values()):
        summary = [[*line, _fraction(s)] for line, s in zip(summary, totals.values(), strict=True)]
    return "\n".join(
        [
            tr("These are the exact chances of random play, rounded; --json has the fractions.")
            + "\n",
            text.table(rows) + "\n",
            tr(
                "A game has {mean_length:.2f} moves on average.",
                mean_length=float(result.mean_length),
            ),
            text.table(summary),
        ]
    )
