"""The flags that set how long the search player thinks. Each is None unless given."""

import click

from gomoku_fast._terminal.options import Decorator

move_time_option: Decorator = click.option(
    "--move-time",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Time that the search player takes for a move.  [default: 1]",
)
nodes_option: Decorator = click.option(
    "--nodes",
    type=click.IntRange(1),
    metavar="N",
    help="Search N positions a move instead of using the clock, which is repeatable.",
)
