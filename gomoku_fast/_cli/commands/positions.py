"""`gomoku positions`."""

from typing import Any

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.count_options import CountCommand, counting, print_table, route_option
from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal import options, text


@click.command(
    "positions",
    cls=CountCommand,
    epilog=options.examples(
        "gomoku positions --board tic-tac-toe --up-to-symmetry",
        "gomoku positions --board connect-four --depth 10",
    ),
)
@position_options
@click.option("--up-to-symmetry", is_flag=True, help="Count mirror images and rotations once.")
@click.option("--depth", type=int, metavar="N", help="The most further moves.  [default: all]")
@options.threads_option
@options.memory_option
@options.time_limit_option
@route_option
@options.json_option
def command(board: Board, as_json: bool, **settings: Any) -> None:
    """Count the different positions that play can reach."""
    from gomoku_fast._counting.positions.census import count_positions  # not needed for --help

    with counting() as progress:
        result = count_positions(board, progress=progress, **settings)
    if as_json:
        by_ply = list(map(text.digits, result.by_ply))
        return options.print_json({"positions": text.digits(result.positions), "by_ply": by_ply})
    meaning = tr("Counting positions, not games: each once, whatever its move order.")
    if settings["up_to_symmetry"]:
        meaning = tr("Counting positions, not games: each once, in any move order or orientation.")
    click.echo(f"{describe(board)}\n{meaning}\n")
    rows = [(ply, [positions]) for ply, positions in enumerate(result.by_ply)]
    print_table([tr("Further moves"), tr("Positions")], rows)
    click.echo(f"\n{tr('Positions')}  {text.full_count(result.positions)}")
