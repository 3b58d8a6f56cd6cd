"""`gomoku simulate`: the computer plays itself."""

from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.player_options import move_time_option, nodes_option
from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._cli.reports import simulation_csv, simulation_text
from gomoku_fast._statistics.simulation import simulate
from gomoku_fast._terminal.options import (
    Decorator,
    examples,
    json_option,
    print_json,
    seed_option,
    threads_option,
)
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast.players._names import COMPUTER_NAMES


def _side_option(side: str) -> Decorator:
    """The flag that names one side's player."""
    names = click.Choice(COMPUTER_NAMES, case_sensitive=False)
    return click.option(
        f"--{side}", type=names, default="random", show_default=True, help=f"Who plays {side}."
    )


@click.command(
    "simulate",
    epilog=examples(
        "gomoku simulate -m 3 -n 3 -k 3 --games 1000000",
        "gomoku simulate --black tactical --games 100 --seed 1 --csv",
    ),
)
@position_options
@click.option("--games", type=int, default=1000, show_default=True, help="Games to play.")
@_side_option("black")
@_side_option("white")
@move_time_option
@nodes_option
@seed_option
@threads_option
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print the games of each length as CSV.")
def command(board: Board, as_json: bool, as_csv: bool, **options: Any) -> None:
    """Let the computer play itself, and tally the games."""
    if as_json and as_csv:
        raise click.UsageError("give either --json or --csv, not both")
    with progress_bar("Playing") as progress:
        result = simulate(board, progress=progress, **options)
    if as_json:
        print_json({**vars(result), "by_length": [vars(row) for row in result.by_length]})
    elif as_csv:
        click.echo(simulation_csv(result))
    else:
        click.echo(f"{describe(board)}: {options['black']} against {options['white']}")
        click.echo(simulation_text(result))
