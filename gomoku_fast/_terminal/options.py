"""Flags that mean the same on every command of both games."""

import json
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, TypeAlias

import click

from gomoku_fast._runtime.budget import DEFAULT_TIME_LIMIT, MAX_THREADS
from gomoku_fast._runtime.language import phrase

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]

HELP_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}

json_option: Decorator = click.option(
    "--json", "as_json", is_flag=True, help="Print the result as JSON."
)
seed_option: Decorator = click.option(
    "--seed", type=int, help="Make the random choices repeatable."
)
threads_option: Decorator = click.option(
    "--threads",
    type=click.IntRange(1, MAX_THREADS),
    metavar="N",
    help="Threads to use.  [default: all cores]",
)
memory_option: Decorator = click.option(
    "--memory",
    metavar="SIZE",
    help="Memory budget, such as 500M or 4G.  [default: 3/4 of what is free]",
)
time_limit_option: Decorator = click.option(
    "--time-limit",
    type=click.FloatRange(0, min_open=True),
    default=DEFAULT_TIME_LIMIT,
    metavar="SECONDS",
    help="Give up after this long.  [default: one hour]",
)


def together(*options: Decorator) -> Decorator:
    """Several flags as one decorator. The help lists them in this order."""
    return lambda command: reduce(lambda inner, option: option(inner), options[::-1], command)


def examples(*commands: str) -> str:
    """The end of a command's help: example commands, which click leaves unwrapped."""
    heading = phrase("Examples:") if len(commands) > 1 else phrase("Example:")
    return "\n".join(["\b", heading, *(f"  {command}" for command in commands)])


def expanded(names: Iterable[str]) -> list[str]:
    """The names, with the files for each pattern that no shell has filled in, as on Windows."""
    from glob import glob

    return [name for text in names for name in ("*" in text and sorted(glob(text))) or [text]]


def print_json(fields: dict[str, Any]) -> None:
    """Print a command's result under --json."""
    click.echo(json.dumps(fields, indent=2, allow_nan=False))
