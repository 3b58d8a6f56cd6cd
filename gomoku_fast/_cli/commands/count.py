"""`gomoku count`."""

import warnings
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

import click

from gomoku_fast import Board, BudgetExceeded, Forecast, GameCount, count, forecast
from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._counting.methods import METHODS
from gomoku_fast._counting.sweep.points import ROUTES
from gomoku_fast._runtime.budget import format_duration, format_memory
from gomoku_fast._terminal import options, text
from gomoku_fast._terminal.progress import progress_bar

_OUTCOMES = {"black_wins": "Black wins", "white_wins": "White wins", "draws": "Draws"}


@click.command(
    "count",
    epilog=options.examples(
        "gomoku count -m 3 -n 3 -k 3",
        'gomoku count -m 6 -n 6 -k 4 --moves "c3 d4" --json',
        "gomoku count -m 7 -n 7 -k 5 --memory 4G --checkpoint parts",
    ),
)
@position_options
@click.option("--method", type=click.Choice(METHODS), default="auto", help="[default: auto]")
@options.threads_option
@options.memory_option
@options.time_limit_option
@click.option("--dry-run", is_flag=True, help="Only plan, and print the time and memory needed.")
@click.option("--checkpoint", metavar="DIR", help="Save finished parts here, and resume from them.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the parts on this Dask cluster.")
@click.option(
    "--route",
    type=click.IntRange(0, ROUTES - 1),
    default=0,
    metavar="N",
    help="Check a count by another route: 1 uses another cell order and other primes.",
)
@options.json_option
def command(
    board: Board,
    dry_run: bool,
    checkpoint: str | None,
    scheduler: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Count exactly how many games continue a position."""
    try:
        if dry_run:
            with progress_bar("Planning") as progress:
                plan = forecast(board, progress=progress, **settings)
            return options.print_json(asdict(plan)) if as_json else _print_forecast(board, plan)
        result = _count(board, checkpoint, scheduler, settings)
    except BudgetExceeded as error:
        advice = "Try `gomoku estimate`, a smaller board or a later position."
        if settings["method"] == "recursive":
            advice = "Try --method auto, or `gomoku estimate`."
        raise type(error)(f"{error}\n{advice}") from None
    return options.print_json(_json_fields(result)) if as_json else _print_count(board, result)


def _count(
    board: Board, checkpoint: str | None, scheduler: str | None, settings: dict[str, Any]
) -> GameCount:
    """Count, with the checkpoint's warnings as plain lines."""
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.showwarning = _show_warning
        executor = None
        if scheduler is not None:
            from gomoku_fast._cli.cluster import DaskExecutor

            executor = stack.enter_context(DaskExecutor(scheduler))
        progress = stack.enter_context(progress_bar("Counting"))
        if executor is not None:
            progress = executor.watching(progress)
        return count(board, progress=progress, executor=executor, checkpoint=checkpoint, **settings)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    """Print a warning without its place in the source."""
    click.echo(f"Warning: {text.printable(str(message))}", err=True)


def _json_fields(result: GameCount) -> dict[str, Any]:
    """The result, with every count as a decimal string."""
    totals = {name: text.digits(getattr(result, name)) for name in ("games", *_OUTCOMES)}
    by_length = [
        {"length": row.length, **{name: text.digits(getattr(row, name)) for name in _OUTCOMES}}
        for row in result.by_length
    ]
    return {**totals, "method": result.method, "by_length": by_length}


def _print_count(board: Board, result: GameCount) -> None:
    """A table by length, and then the exact totals."""
    rows = [
        [str(row.length), *(text.short_count(getattr(row, name)) for name in _OUTCOMES)]
        for row in result.by_length
    ]
    click.echo(f"{describe(board)} (method: {result.method})\n")
    click.echo(text.table([["Length", *_OUTCOMES.values()], *rows]))
    if any(cell.startswith("~") for row in rows for cell in row):
        click.echo("~ is rounded; --json has every digit.")
    click.echo()
    for name, label in _OUTCOMES.items():
        games = getattr(result, name)
        click.echo(
            f"{label:<10}  {text.grouped(games)} ({text.percent(games, result.games)} of all)"
        )
    click.echo(f"{'Games':<10}  {text.full_count(result.games)}")


def _print_forecast(board: Board, plan: Forecast) -> None:
    """What a dry run found."""
    click.echo(f"{describe(board)} (method: {plan.method}, {text.plural(plan.parts, 'part')})")
    click.echo(f"Time    about {format_duration(plan.seconds)}")
    click.echo(f"Memory  about {format_memory(plan.memory)}")
