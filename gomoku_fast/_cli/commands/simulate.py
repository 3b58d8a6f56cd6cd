"""`gomoku simulate`: the computer plays itself."""

from __future__ import annotations

import math
import shutil
import sys
from collections.abc import Sequence
from io import BufferedReader
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gomoku_fast._cli.pictures import (
    check_overwrite,
    kind_of,
    output_option,
    overwrite_option,
    write_picture,
)
from gomoku_fast._cli.player_options import PlayerChoice, move_time_option, nodes_option
from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import phrase, tr, tr_plural
from gomoku_fast._statistics import PICTURE_FORMATS
from gomoku_fast._terminal.options import (
    Decorator,
    examples,
    json_option,
    print_json,
    seed_option,
    threads_option,
)
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.tables import check_one_format, csv_option, print_csv
from gomoku_fast._terminal.text import grouped, percent, printable, table
from gomoku_fast.players._names import COMPUTER_NAMES

if TYPE_CHECKING:
    from gomoku_fast._board import Board
    from gomoku_fast._statistics.chances import Chances
    from gomoku_fast._statistics.matches import Rating
    from gomoku_fast._statistics.simulation import Simulation

_BAR_WIDTH = 40
_OTHER_LINES = 11  # that share a screen with the bars: headings, the totals and the next question


def _side_option(side: str) -> Decorator:
    """The flag that names one side's player."""
    names, usual = PlayerChoice(COMPUTER_NAMES, case_sensitive=False), phrase("random")
    return click.option(
        f"--{side}", type=names, default=usual, show_default=True, help=f"Who plays {side}."
    )


@click.command(
    "simulate",
    epilog=examples(
        "gomoku simulate -m 3 -n 3 -k 3 --games 1000000",
        "gomoku simulate --black tactical --games 100 --seed 1 --csv",
        "gomoku simulate --black club --white casual --games 40 --alternate",
    ),
)
@position_options
@click.option("--games", type=int, default=1000, show_default=True, help="Games to play.")
@_side_option("black")
@_side_option("white")
@click.option("--alternate", is_flag=True, help="Exchange colours each game, and rate the players.")
@click.option(
    "--openings",
    type=click.File("rb"),
    metavar="FILE",
    help="Begin the games with the positions on the lines of this file, in turn.",
)
@click.option(
    "--random-moves",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Begin each game with N random moves near the centre.",
)
@move_time_option
@nodes_option
@seed_option
@threads_option
@json_option
@csv_option("Print the games of each length as CSV.")
@click.option("--save", metavar="FILE", help="Write each game on a line of this .txt file.")
@overwrite_option
@output_option(PICTURE_FORMATS, "Draw the histogram against the exact curve: .png, .svg or .pdf.")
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
    check_one_format(as_json, as_csv)
    check_overwrite(options["save"], options["overwrite"])
    with exit_on_ctrl_c():
        from gomoku_fast._statistics.graph import draw_histogram, require_matplotlib
        from gomoku_fast._statistics.simulation import simulate

        if output is not None:
            require_matplotlib()
    options["openings"] = options["openings"] and _openings(options["openings"], board)
    with progress_bar(phrase("Playing")) as progress:
        result = simulate(board, progress=progress, **options)
    black, white = tr(options["black"]), tr(options["white"])
    title = tr("{board}: {black} against {white}", board=describe(board), black=black, white=white)
    if as_json:
        print_json(_fields(result))
    elif as_csv:
        print_csv(map(vars, result.by_length))
    else:
        click.echo(f"{title}\n{simulation_text(result)}")
    if result.rating and not as_json:
        click.echo(_rating_text(result.rating, black, white), err=as_csv)
    if output is not None:
        picture = draw_histogram(
            result, _curve(board, exact_seconds, options), title, kind_of(output)
        )
        write_picture(output, picture, aside=as_json or as_csv)


def _openings(file: BufferedReader, start: Board) -> list[Board]:
    """The position on each line of a file."""
    from gomoku_fast._records.lines import arriving_lines, line_reader
    from gomoku_fast._records.record import Request

    boards, read = [], line_reader(start, Request(vars(start.rules)), None)
    for line in chain.from_iterable(arriving_lines(file)):
        try:
            record = read(line)
        except ValueError as error:
            raise ValueError(f"{file.name}: {brief(line)}: {error}") from None
        boards.append(record.board)
        for note in record.notes:
            click.echo(printable(tr("Note: {path}: {note}.", path=file.name, note=note)), err=True)
    if not boards:
        raise ValueError(f"{file.name}: {tr('the file holds no moves')}")
    return boards


def _fields(result: Simulation) -> dict[str, Any]:
    """The JSON, which has null for an infinite difference in Elo."""
    fields = dict(vars(result))
    if result.rating:
        fields["rating"] = {k: None if math.isinf(v) else v for k, v in vars(result.rating).items()}
    return fields | {"by_length": [vars(row) for row in result.by_length]}


def _rating_text(rating: Rating, first: str, second: str) -> str:
    """The first player's results with both colours."""
    score = phrase("{first} against {second}: {wins:,} won, {losses:,} lost, {draws:,} drawn")
    elo = phrase("Difference in Elo: {elo:+.0f} (95% interval: {elo_low:+.0f} to {elo_high:+.0f})")
    if math.isinf(rating.elo):
        elo = phrase("Difference in Elo: {elo_low:+.0f} or more (95% interval)")
    if rating.elo == -math.inf:
        elo = phrase("Difference in Elo: {elo_high:+.0f} or less (95% interval)")
    return "\n".join(
        ["", tr(score, first=first, second=second, **vars(rating)), tr(elo, **vars(rating))]
    )


def _curve(board: Board, seconds: float, options: dict[str, Any]) -> Chances | None:
    """The exact chances that belong to these games, or a note on why there are none."""
    from gomoku_fast._statistics.chances import chances_within

    if (
        {options["black"], options["white"]} != {"random"}
        or options["openings"]
        or options["random_moves"]
    ):
        click.echo(tr("Note: only games between two random players have an exact curve."), err=True)
        return None
    exact = chances_within(board, seconds, options["threads"])
    if exact is None and seconds:
        click.echo(tr("Note: the exact curve is out of reach within --exact-seconds."), err=True)
    return exact


def simulation_text(result: Simulation) -> str:
    """A histogram of every length, and then the totals, which so stay on a short screen."""
    from gomoku_fast._cli.reports import outcome_labels

    totals = zip(
        outcome_labels(), (result.black_wins, result.white_wins, result.draws), strict=True
    )
    summary = [[label, grouped(games), percent(games, result.games)] for label, games in totals]
    mean = tr_plural(
        "{number:,} game, of {mean:.2f} moves on average",
        "{number:,} games, of {mean:.2f} moves on average",
        result.games,
        mean=result.mean_length,
    )
    return f"{_histogram([row.games for row in result.by_length])}\n\n{mean}\n{table(summary)}"


def _histogram(games: list[int]) -> str:
    """The games of each length. A terminal that is too short for that still gets to show bars."""
    lengths, room = range(len(games)), max(shutil.get_terminal_size().lines - _OTHER_LINES, 2)
    if len(games) <= room or not sys.stdout.isatty():
        return _bars([[length] for length in lengths], games)
    folded = [list(run) for _, run in groupby(lengths, lambda z: z if games[z] else None)]
    if len(folded) <= room:  # now that each run of zeros has one row
        return _bars(folded, games)
    played = [length for length in lengths if games[length]]
    step = math.ceil((played[-1] + 1 - played[0]) / room)
    groups = [lengths[first : first + step] for first in range(played[0], played[-1] + 1, step)]
    caption = tr("The same games, in groups of lengths:")
    return f"{_bars(folded, games)}\n\n{caption}\n{_bars(groups, games)}"


def _bars(groups: Sequence[Sequence[int]], games: list[int]) -> str:
    """A row for each group of lengths. Its bar is a dot if it has too few games for one mark."""
    totals = [sum(games[length] for length in group) for group in groups]
    names = [f"{group[0]}-{group[-1]}" if len(group) > 1 else str(group[0]) for group in groups]
    rows = [[tr("moves"), tr("games")], *map(list, zip(names, map(grouped, totals), strict=True))]
    most = max(totals)
    bars = ["", *("#" * round(_BAR_WIDTH * total / most) or "." * bool(total) for total in totals)]
    lines = zip(table(rows).split("\n"), bars, strict=True)
    return "\n".join(f"{line}  {bar}".rstrip() for line, bar in lines)
