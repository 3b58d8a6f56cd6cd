"""The entry point of `gomoku`."""

import importlib
import re
from collections.abc import Iterator, Mapping
from typing import NoReturn

import click

from gomoku_fast import __version__
from gomoku_fast._cli.player_options import delay_option
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.language import dutch, phrase, tr
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.exits import run
from gomoku_fast._terminal.language_flag import BilingualGroup, language_option
from gomoku_fast._terminal.options import HELP_SETTINGS, examples

# Each has a module in `commands`. Loading all of them would outlast a small count, or --help.
_GROUPS = {
    phrase("Playing"): {
        "play": phrase("Play a game against a friend or the computer."),
        "web": phrase("Play, analyse, review and count in the browser."),
        "hint": phrase("Show the best moves of a position."),
        "analyse": phrase("Find the mistakes in a game."),
        "show": phrase("Show a game, or draw it."),
    },
    phrase("Solving and counting"): {
        "solve": phrase("Prove who wins under perfect play."),
        "count": phrase("Count exactly how many games can follow a position."),
        "estimate": phrase("Estimate that number, on a board that is too large."),
        "positions": phrase("Count the different positions."),
        "perft": phrase("Count the move sequences up to a depth."),
    },
    phrase("Statistics and teaching"): {
        "simulate": phrase("Let the computer play itself."),
        "chances": phrase("Work out the chances of random play."),
        "plot": phrase("Draw how long random games last."),
        "quiz": phrase("Print positions that test a student's count of games."),
        "check": phrase("Grade the answers to that quiz."),
    },
}
_NAMES = [name for group in _GROUPS.values() for name in group]


class _Commands(Mapping[str, click.Command]):
    """The commands, each loaded when it is first asked for."""

    def __getitem__(self, name: str) -> click.Command:
        if name not in _NAMES:
            raise KeyError(name)
        with exit_on_ctrl_c():
            command: click.Command = importlib.import_module(
                f"{__package__}.commands.{name}"
            ).command
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


class _Gomoku(BilingualGroup):
    """Knows that whoever comes from the exercise will try -h for the length of a line."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """A command by its name, or by the Dutch word that the console has for it."""
        if cmd_name not in _NAMES:
            cmd_name = {dutch(name): name for name in _NAMES}.get(cmd_name, cmd_name)
        return super().get_command(ctx, cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands by purpose. With the example, they fill one screen of 24 lines."""
        for purpose, group in _GROUPS.items():
            with formatter.section(tr(purpose)):
                formatter.write_dl([(f"{name:9}", tr(summary)) for name, summary in group.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse such as -h 3, which would otherwise print the help."""
        if found := re.search(r"(?:^| )-h[ =]?([0-9]+)(?: |$)", " ".join(args)):
            advice = phrase("-h asks for help. The length of a line is -k, as in -k {length}.")
            raise click.UsageError(tr(advice, length=found[1]))
        return super().parse_args(ctx, args)


@click.group(
    cls=_Gomoku,
    commands=_Commands(),
    invoke_without_command=True,
    context_settings=HELP_SETTINGS,
    epilog=examples("gomoku play --board connect-four --white club"),
)
@delay_option
@language_option
@click.version_option(__version__, prog_name="gomoku-fast")
@click.pass_context
def gomoku(context: click.Context, delay: float) -> None:
    """Play, count and solve Gomoku, tic-tac-toe and Connect Four, on any board.

    With no command, it opens the menu. For NIM, run drnim.
    """
    if context.invoked_subcommand is None:
        from gomoku_fast._cli.console.menu import run_menu  # not needed for --help

        run_menu(Dialogue(), delay)
    elif delay:
        raise click.UsageError(tr("Put --delay after the command."))


def main() -> NoReturn:
    """Run `gomoku` with the program's arguments."""
    run(gomoku, "gomoku")
