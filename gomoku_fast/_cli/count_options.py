"""What the commands that count have in common."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from gomoku_fast._counting.job import ROUTES
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._runtime.workers import Progress
from gomoku_fast._terminal import text
from gomoku_fast._terminal.options import Decorator
from gomoku_fast._terminal.progress import progress_bar

_LONG = ("threads", "memory", "time_limit", "dry_run", "checkpoint", "scheduler", "route")

route_option: Decorator = click.option(
    "--route",
    type=click.IntRange(0, ROUTES - 1),
    default=0,
    metavar="N",
    help="Check a count: route N computes it in another way, or warns that it cannot.",
)


class CountCommand(click.Command):
    """A command whose help sets apart the options that only a long count needs."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the options in two sections."""
        for title, is_long in (tr("Options"), False), (tr("Options for long counts"), True):
            chosen = (p for p in self.get_params(ctx) if (p.name in _LONG) == is_long)
            with formatter.section(title):
                formatter.write_dl([row for p in chosen if (row := p.get_help_record(ctx))])


@contextmanager
def counting(label: str = phrase("Counting")) -> Iterator[Progress | None]:
    """A progress bar, during which a warning is printed without its place in the source."""
    with warnings.catch_warnings(), progress_bar(label) as progress:
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        yield progress


def warn(message: str) -> None:
    """Print a warning."""
    click.echo(tr("Warning: {message}", message=text.printable(message)), err=True)


def print_table(headings: Sequence[str], rows: Sequence[tuple[object, Sequence[int]]]) -> None:
    """Print rows of a label and its counts. Huge counts are rounded, and marked so."""
    cells = [[str(label), *map(text.short_count, counts)] for label, counts in rows]
    click.echo(text.table([list(headings), *cells]))
    if any(cell.startswith("~") for row in cells for cell in row):
        click.echo(tr("~ is rounded; --json has every digit."))
