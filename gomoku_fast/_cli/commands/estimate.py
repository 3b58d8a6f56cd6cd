"""`gomoku estimate`: roughly how many games there are."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Any

import click

from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._statistics import DEFAULT_RUNS, DEFAULT_SECONDS
from gomoku_fast._terminal.options import (
    examples,
    json_option,
    print_json,
    seed_option,
    threads_option,
)
from gomoku_fast._terminal.progress import progress_bar

if TYPE_CHECKING:
    from gomoku_fast._board import Board


@click.command(
    "estimate",
    epilog=examples(
        "gomoku estimate --seconds 10",
        "gomoku estimate -m 6 -n 7 -k 4 --gravity --runs 200 --seed 1",
    ),
)
@position_options
@click.option(
    "--seconds", type=float, help=f"Time to spend.  [default: {DEFAULT_SECONDS:g} without --seed]"
)
@click.option(
    "--runs",
    type=int,
    help=f"Independent runs to make instead, repeatably.  [default: {DEFAULT_RUNS} with --seed]",
)
@seed_option
@threads_option
@json_option
def command(board: Board, as_json: bool, **options: Any) -> None:
    """Estimate the number of games, with a 95% interval."""
    with exit_on_ctrl_c():
        from gomoku_fast._cli.reports import GAMES_ARE, estimate_text
        from gomoku_fast._statistics.estimation import estimate

    with progress_bar(phrase("Estimating")) as progress:
        result = estimate(board, progress=progress, **options)
    if as_json:
        print_json(dataclasses.asdict(result))
    else:
        click.echo(f"{describe(board)}\n{tr(GAMES_ARE)}\n{estimate_text(result)}")
