"""Flags that several `drnim` commands share."""

from collections.abc import Callable
from typing import Any

import click

_RULE_HELP = {
    "--no-repeat": "Nobody takes the same amount twice in a row.",
    "--add-stones": "Each player may add stones once.",
    "--extra-turn": "Whoever empties a pile moves again.",
}


def rule_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """A flag for each extension; they arrive under the names of the fields of Rules."""
    for name, meaning in reversed(_RULE_HELP.items()):
        command = click.option(name, is_flag=True, help=meaning)(command)
    return command
