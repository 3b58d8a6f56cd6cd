"""Flags that several `drnim` commands share."""

from collections.abc import Callable
from typing import Any

import click

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal.dialogue import read_number
from nim._game.moves import MOST
from nim._game.position import MAX_STONES

_RULE_HELP = {
    "--no-repeat": "Nobody takes the same amount twice in a row.",
    "--add-stones": "Each player may add stones once.",
    "--extra-turn": "Whoever empties a pile moves again.",
    "--misere": "Whoever takes the last stone loses.",
}


def _read_max_take(_context: click.Context, _option: click.Parameter, text: str) -> int | None:
    """The value of --max-take, which is None for any amount."""
    try:
        return None if text.lower() == "any" else read_number(text, 1, MAX_STONES)
    except ValueError:
        problem = tr(
            "{text} is neither the word any nor a whole number from 1 to 10^18", text=brief(text)
        )
        raise click.BadParameter(problem) from None


def rule_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """A flag for each rule; they arrive under the names of the fields of Rules."""
    command = click.option(
        "--max-take",
        default=str(MOST),
        show_default=True,
        metavar="N|any",
        callback=_read_max_take,
        help="The most stones that one move may take.",
    )(command)
    for name, meaning in reversed(_RULE_HELP.items()):
        command = click.option(name, is_flag=True, help=meaning)(command)
    return command
