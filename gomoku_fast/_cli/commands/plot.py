"""`gomoku plot`: the graph of how long random play takes to win."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gomoku_fast._cli.pictures import kind_of, output_option, write_picture
from gomoku_fast._game.rules import MAX_SIDE
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import local_digits, phrase, tr
from gomoku_fast._statistics import PICTURE_FORMATS, SPREAD
from gomoku_fast._terminal.options import examples, seed_option, threads_option
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import percent, table

if TYPE_CHECKING:
    from gomoku_fast._statistics.graph import WinLengths

_RANGE = re.compile(r"([0-9]{1,9})(?:(?:-|\.\.)([0-9]{1,9}))?")
_RECTANGLE = re.compile(r"([0-9]{1,9})[xX]([0-9]{1,9})")


def _read_numbers(_context: click.Context, _option: click.Parameter, text: str) -> list[int]:
    """The sorted numbers in a list such as "3-9,15,19"."""
    numbers: set[int] = set()
    for item in text.replace(",", " ").split() or [text]:
        if not (ends := _RANGE.fullmatch(item)):
            raise click.BadParameter(
                tr("{item} is not a number, or a range such as 5-19", item=brief(item))
            )
        first, last = int(ends[1]), int(ends[2] or ends[1])
        if not 1 <= first <= last <= MAX_SIDE:
            problem = phrase("{item} must lie from 1 to {max_side}, the lowest first")
            raise click.BadParameter(tr(problem, item=item, max_side=MAX_SIDE))
        numbers.update(range(first, last + 1))
    return sorted(numbers)


def _read_sizes(
    context: click.Context, option: click.Parameter, text: str
) -> list[tuple[int, int]]:
    """The (rows, cols) in a list such as "3-9,6x7", from small to large."""
    from gomoku_fast._statistics.graph import size_order

    sizes: set[tuple[int, int]] = set()
    for item in text.replace(",", " ").split() or [text]:
        if not (size := _RECTANGLE.fullmatch(item)):
            sizes.update((side, side) for side in _read_numbers(context, option, item))
        elif all(1 <= int(side) <= MAX_SIDE for side in size.groups()):
            sizes.add((int(size[1]), int(size[2])))
        else:
            problem = phrase("the sides of {item} must lie from 1 to {max_side}")
            raise click.BadParameter(tr(problem, item=item, max_side=MAX_SIDE))
    return sorted(sizes, key=size_order)


@click.command(
    "plot",
    epilog=examples("gomoku plot", "gomoku plot --sizes 3-12,15 -k 3,4,5 --output lengths.svg"),
    context_settings={"show_default": True},
)
@click.option(
    "--sizes",
    default="5-20",
    metavar="LIST",
    callback=_read_sizes,
    help="Sides of square boards, or rows x columns, such as 5-9,15,6x7.",
)
@click.option(
    "-k",
    "--in-a-row",
    "lines",
    default="5",
    metavar="LIST",
    callback=_read_numbers,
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
@click.option("--csv", "as_csv", is_flag=True, help="Print the figures of the graph as CSV.")
def command(output: Path, as_csv: bool, **options: Any) -> None:
    """Draw how long random play takes to win, by board size."""
    with exit_on_ctrl_c():
        from gomoku_fast._statistics.graph import draw_graph, require_matplotlib, win_lengths

        require_matplotlib()
    with progress_bar(phrase("Playing")) as progress:
        points = win_lengths(progress=progress, **options)
    if not points:
        raise ValueError(tr("no game was won: choose larger --sizes, a smaller -k or more --games"))
    click.echo((_points_csv if as_csv else _points_text)(points, options["games"]))
    won = {(point.rows, point.cols) for point in points}
    if unwon := [size for size in options["sizes"] if size not in won]:
        sizes = ", ".join(str(rows) if rows == cols else f"{rows}x{cols}" for rows, cols in unwon)
        click.echo(tr("No game was won on size {sizes}.", sizes=sizes), err=as_csv)
    picture = draw_graph(points, options["games"], options["gravity"], kind_of(output))
    write_picture(output, picture, aside=as_csv)


def _points_csv(points: list[WinLengths], games: int) -> str:
    """The figures behind the graph, unrounded. An exact mean that is not known is left empty."""
    low, high = (f"percentile_{share * 100:.0f}" for share in SPREAD)
    rows = [
        f"{p.rows},{p.cols},{p.in_a_row},{games},{p.won},{p.shorter},{p.longer},{p.mean},"
        f"{p.exact_mean or ''}"
        for p in points
    ]
    return "\n".join([f"rows,cols,in_a_row,games,won,{low},{high},mean,exact_mean", *rows])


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
