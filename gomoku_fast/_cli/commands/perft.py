"""`gomoku perft`."""

from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.count_options import print_table
from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal import options, text
from gomoku_fast._terminal.progress import progress_bar


@click.command(
    "perft",
    epilog=options.examples(
        "gomoku perft --board connect-four --depth 9", "gomoku perft --depth 12"
    ),
)
@position_options
@click.option("--depth", type=int, required=True, metavar="N", help="The most further moves.")
@options.threads_option
@options.memory_option
@options.time_limit_option
@options.json_option
def command(board: Board, as_json: bool, **settings: Any) -> None:
    """Count the move sequences of each length, up to a depth."""
    from gomoku_fast._counting.perft import perft  # not needed for --help

    with progress_bar(phrase("Counting")) as progress:
        by_depth = perft(board, progress=progress, **settings).by_depth
    if as_json:
        return options.print_json({"by_depth": list(map(text.digits, by_depth))})
    click.echo(describe(board))
    click.echo(tr("Counting move sequences, whether or not their last move ends the game.") + "\n")
    print_table([tr("Depth"), tr("Sequences")], [(depth, [n]) for depth, n in enumerate(by_depth)])
