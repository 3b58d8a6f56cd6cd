"""`gomoku plot`: the graph of how long random play takes to win."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gomoku_fast._cli.pictures import kind_of, output_option, write_picture
from gomoku_fast._cli.ranges import read_numbers, read_sizes
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.language import local_digits, phrase, tr
from gomoku_fast._statistics import PICTURE_FORMATS, SPREAD
from gomoku_fast._terminal.options import examples, seed_option, threads_option
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.tables import csv_option, print_csv
from gomoku_fast._terminal.text import percent, table

if TYPE_CHECKING:
    from gomoku_fast._statistics.graph import WinLengths


@click.command(
    "plot",
    epilog=examples("gomoku plot", "gomoku plot --sizes 3-12,15 -k 3,4,5 --output lengths.svg"),
    context_settings={"show_default": True},
)
@click.option(
    "--sizes",
    default="5-20",
    metavar="LIST",
    type=read_sizes,
    help="Sides of square boards, or rows x columns, such as 5-9,15,6x7.",
)
@click.option(
    "-k",
    "--in-a-row",
    "lines",
    default="5",
    metavar="LIST",
    type=read_numbers,
    help="Stones in a winning line; each number gets a curve.",
)
@click.option("--gravity", is_flag=True, help="Stones fall down their column.")
@click.option("--games", type=click.IntRange(1), default=100_000, help="Games on each board.")
@click.option(
    "--exact-seconds",
    type=click.FloatRange(0),
    default=3,
    metavar="SECONDS",
    help="Time that a board's exact value may take; 0 for none.",
)
@seed_option
@threads_option
@output_option(PICTURE_FORMATS, "The picture to write: .png, .svg or .pdf.", "random-play.png")
@csv_option("Print the figures of the graph as CSV.")
def command(output: Path, as_csv: bool, **options: Any) -> None:
    """Draw how long random play takes to win, by board size."""
    with exit_on_ctrl_c():
        from gomoku_fast._statistics.graph import draw_graph, require_matplotlib, win_lengths

        require_matplotlib()
    with progress_bar(phrase("Playing")) as progress:
        points = win_lengths(progress=progress, **options)
    if not points:
        raise ValueError(tr("no game was won: choose larger --sizes, a smaller -k or more --games"))
    if as_csv:
        print_csv(_csv_fields(point, options["games"]) for point in points)
    else:
        click.echo(_points_text(points, options["games"]))
    won = {(point.rows, point.cols) for point in points}
    if unwon := [size for size in options["sizes"] if size not in won]:
        sizes = ", ".join(str(rows) if rows == cols else f"{rows}x{cols}" for rows, cols in unwon)
        click.echo(tr("No game was won on size {sizes}.", sizes=sizes), err=as_csv)
    picture = draw_graph(points, options["games"], options["gravity"], kind_of(output))
    write_picture(output, picture, aside=as_csv)


def _csv_fields(point: WinLengths, games: int) -> dict[str, object]:
    """The figures behind the graph, unrounded. An exact mean that is not known is left empty."""
    low, high = (f"percentile_{share * 100:.0f}" for share in SPREAD)
    board = {"rows": point.rows, "cols": point.cols, "in_a_row": point.in_a_row}
    counts = {"games": games, "won": point.won, low: point.shorter, high: point.longer}
    return {**board, **counts, "mean": point.mean, "exact_mean": point.exact_mean}


def _points_text(points: list[WinLengths], games: int) -> str:
    """The figures behind the graph."""
    spread = (f"{share:.0%}" for share in SPREAD)
    rows = [[tr("board"), tr("in a row"), tr("won"), *spread, tr("mean"), tr("exact")]]
    for point in points:
        exact = "-" if point.exact_mean is None else f"{point.exact_mean:.2f}"
        board = [f"{point.rows}x{point.cols}", str(point.in_a_row), percent(point.won, games)]
        means = map(local_digits, (f"{point.mean:.2f}", exact))
        rows.append([*board, str(point.shorter), str(point.longer), *means])
    return table(rows)
