"""The flags that set how long a computer player takes for a move."""

import click

from gomoku_fast._terminal.options import Decorator

move_time_option: Decorator = click.option(
    "--move-time",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Time that the computer may think about a move.  [default: 1]",
)
nodes_option: Decorator = click.option(
    "--nodes",
    type=click.IntRange(1),
    metavar="N",
    help="Search N positions a move instead of using the clock, which is repeatable.",
)
delay_option: Decorator = click.option(
    "--delay",
    type=click.FloatRange(0, 3600),
    default=0,
    metavar="SECONDS",
    help="Wait this long before each computer move, so that you can watch.",
)
