"""`gomoku simulate`: the computer plays itself."""

from pathlib import Path
from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.pictures import kind_of, output_option, write_picture
from gomoku_fast._cli.player_options import move_time_option, nodes_option
from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._cli.reports import simulation_csv, simulation_text
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._statistics.chances import Chances, chances_within
from gomoku_fast._statistics.graph import FORMATS, draw_histogram, require_matplotlib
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
@output_option(FORMATS, "Draw the histogram against the exact curve: .png, .svg or .pdf.")
@click.option(
    "--exact-seconds",
    type=click.FloatRange(0),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="Time that the exact curve may take; 0 for none.",
)
def command(
    board: Board,
    as_json: bool,
    as_csv: bool,
    output: Path | None,
    exact_seconds: float,
    **options: Any,
) -> None:
    """Let the computer play itself, and tally the games."""
    if as_json and as_csv:
        raise click.UsageError(tr("give either --json or --csv, not both"))
    if output is not None:
        with exit_on_ctrl_c():
            require_matplotlib()
    with progress_bar(phrase("Playing")) as progress:
        result = simulate(board, progress=progress, **options)
    title = tr(
        "{board}: {black} against {white}",
        board=describe(board),
        black=options["black"],
        white=options["white"],
    )
    if as_json:
        print_json({**vars(result), "by_length": [vars(row) for row in result.by_length]})
    else:
        click.echo(simulation_csv(result) if as_csv else f"{title}\n{simulation_text(result)}")
    if output is not None:
        picture = draw_histogram(
            result, _curve(board, exact_seconds, options), title, kind_of(output)
        )
        write_picture(output, picture, aside=as_json or as_csv)


def _curve(board: Board, seconds: float, options: dict[str, Any]) -> Chances | None:
    """The exact chances that belong to these games, or a note on why there are none."""
    if {options["black"], options["white"]} != {"random"}:
        click.echo(tr("Note: only games between two random players have an exact curve."), err=True)
        return None
    exact = chances_within(board, seconds, options["threads"])
    if exact is None and seconds:
        click.echo(tr("Note: the exact curve is out of reach within --exact-seconds."), err=True)
    return exact
