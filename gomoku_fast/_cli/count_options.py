"""What the commands that count have in common."""

from collections.abc import Sequence

import click

from gomoku_fast._counting.job import ROUTES
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal import text
from gomoku_fast._terminal.options import Decorator

route_option: Decorator = click.option(
    "--route",
    type=click.IntRange(0, ROUTES - 1),
    default=0,
    metavar="N",
    help="Check a count: each route N computes the same number in another way.",
)


def print_table(headings: Sequence[str], rows: Sequence[tuple[object, Sequence[int]]]) -> None:
    """Print rows of a label and its counts. Huge counts are rounded, and marked so."""
    cells = [[str(label), *map(text.short_count, counts)] for label, counts in rows]
    click.echo(text.table([list(headings), *cells]))
    if any(cell.startswith("~") for row in cells for cell in row):
        click.echo(tr("~ is rounded; --json has every digit."))
