"""The entry point of `gomoku`."""

import importlib
import pkgutil
from typing import NoReturn

import click

from gomoku_fast import __version__
from gomoku_fast._cli import commands
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.exits import run
from gomoku_fast._terminal.language_flag import language_option
from gomoku_fast._terminal.options import HELP_SETTINGS, examples


@click.group(
    invoke_without_command=True,
    context_settings=HELP_SETTINGS,
    epilog=examples("gomoku", "gomoku count -m 3 -n 3 -k 3"),
)
@language_option
@click.version_option(__version__, prog_name="gomoku-fast")
@click.pass_context
def gomoku(context: click.Context) -> None:
    """Play, count and solve Gomoku on any board. With no command, it opens the menu."""
    if context.invoked_subcommand is None:
        from gomoku_fast._cli.console.menu import run_menu  # not needed for --help

        run_menu(Dialogue())


for _module in pkgutil.iter_modules(commands.__path__):
    gomoku.add_command(importlib.import_module(f"{commands.__name__}.{_module.name}").command)


def main() -> NoReturn:
    """Run `gomoku` with the program's arguments."""
    run(gomoku, "gomoku")
