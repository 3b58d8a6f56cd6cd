"""The flags that name a computer player, and set how long it takes for a move."""

from typing import Any

import click

from gomoku_fast._runtime.language import dutch
from gomoku_fast._terminal.options import Decorator


class PlayerChoice(click.Choice[str]):
    """One of some players, by its English or its Dutch name."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        """The English name."""
        if value not in self.choices:
            value = {dutch(name): name for name in self.choices}.get(value.lower(), value)
        return super().convert(value, param, ctx)


def search_threads(threads: int | None, nodes: int | None) -> int | None:
    """Those that were asked for. Else all cores, or one for --nodes, which then repeats a move."""
    return threads or (1 if nodes else None)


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
