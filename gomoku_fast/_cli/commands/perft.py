"""`gomoku perft`."""

import json
import sys
from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.count_options import CountCommand, counting, print_table
from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._runtime.checks import whole_number
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal import options, text

_ZERO = ',\n    "0"'  # one more item of a list in JSON


@click.command(
    "perft",
    cls=CountCommand,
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
def command(board: Board, depth: int, as_json: bool, **settings: Any) -> None:
    """Count the move sequences of each length, up to a depth."""
    from gomoku_fast._counting.perft import DEEPEST, perft  # not needed for --help

    zeros = max(0, whole_number("depth", depth, 0, DEEPEST) - board.empty_count)  # never stored
    with counting() as progress:
        by_depth = perft(board, depth - zeros, progress=progress, **settings).by_depth
    if as_json:
        listed = json.dumps({"by_depth": list(map(text.digits, by_depth))}, indent=2)
        start, end = listed.split("\n  ]")
        sys.stdout.writelines([start, *[_ZERO * 1000] * (zeros // 1000), _ZERO * (zeros % 1000)])
        click.echo(f"\n  ]{end}")
        return
    click.echo(describe(board))
    click.echo(tr("Counting move sequences, whether or not their last move ends the game.") + "\n")
    rows: list[tuple[object, list[int]]] = [(moves, [n]) for moves, n in enumerate(by_depth)]
    rows += [(f"{len(rows)}-{depth}" if zeros > 1 else depth, [0])] * (zeros > 0)
    print_table([tr("Depth"), tr("Sequences")], rows)
