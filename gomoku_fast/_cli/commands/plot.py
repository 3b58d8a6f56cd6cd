"""`gomoku plot`: the graph of how long random play takes to win."""

import os
import re
from pathlib import Path
from typing import Any

import click

from gomoku_fast._game.rules import MAX_SIDE
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._statistics.graph import FORMATS, draw_graph, require_matplotlib
from gomoku_fast._statistics.lengths import SPREAD, WinLengths, win_lengths
from gomoku_fast._terminal.options import examples, seed_option, threads_option
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import percent, printable, table

_RANGE = re.compile(r"([0-9]{1,9})(?:(?:-|\.\.)([0-9]{1,9}))?")


def _read_numbers(_context: click.Context, _option: click.Parameter, text: str) -> list[int]:
    """The sorted numbers in a list such as "3-9,15,19"."""
    numbers: set[int] = set()
    for item in text.replace(",", " ").split() or [text]:
        if not (ends := _RANGE.fullmatch(item)):
            raise click.BadParameter(f"{brief(item)} is not a number, or a range such as 5-19")
        first, last = int(ends[1]), int(ends[2] or ends[1])
        if not 1 <= first <= last <= MAX_SIDE:
            raise click.BadParameter(f"{item} must lie from 1 to {MAX_SIDE}, the lowest first")
        numbers.update(range(first, last + 1))
    return sorted(numbers)


def _check_output(_context: click.Context, _option: click.Parameter, path: Path) -> Path:
    """Refuse, before any game is played, a file that cannot take the graph."""
    if path.suffix[1:].lower() not in FORMATS:
        raise click.BadParameter(f"{brief(path.name)} must end in .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise click.BadParameter(f"the folder {path.parent} cannot be written")
    return path


@click.command(
    "plot",
    epilog=examples("gomoku plot", "gomoku plot --sizes 3-12,15 -k 3,4,5 --output lengths.svg"),
    context_settings={"show_default": True},
)
@click.option(
    "--sizes",
    "sides",
    default="5-20",
    metavar="LIST",
    callback=_read_numbers,
    help="Sides of the square boards, such as 5-9,15,19.",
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
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, writable=True, path_type=Path),
    default="random-play.png",
    callback=_check_output,
    help="The picture to write: .png, .svg or .pdf.",
)
def command(output: Path, **options: Any) -> None:
    """Draw how long random play takes to win, by board size."""
    with exit_on_ctrl_c():
        require_matplotlib()
    with progress_bar("Playing") as progress:
        points = win_lengths(progress=progress, **options)
    if not points:
        raise ValueError("no game was won: choose larger --sizes, a smaller -k or more --games")
    click.echo(_points_text(points, options["games"]))
    if unwon := sorted(set(options["sides"]) - {point.side for point in points}):
        click.echo(f"No game was won on size {', '.join(map(str, unwon))}.")
    picture = draw_graph(points, options["games"], options["gravity"], output.suffix[1:].lower())
    verb = "Replaced" if output.exists() else "Wrote"
    write_atomically(output.resolve(), picture)
    click.echo(f"{verb} {printable(str(output))}")


def _points_text(points: list[WinLengths], games: int) -> str:
    """The figures behind the graph."""
    rows = [["board", "in a row", "won", *(f"{share:.0%}" for share in SPREAD), "mean", "exact"]]
    for point in points:
        exact = "-" if point.exact_mean is None else f"{point.exact_mean:.2f}"
        board = [f"{point.side}x{point.side}", str(point.in_a_row), percent(point.won, games)]
        rows.append([*board, str(point.shorter), str(point.longer), f"{point.mean:.2f}", exact])
    return table(rows)
