"""The entry point of `drnim`."""

import random
from typing import NoReturn

import click

from gomoku_fast import __version__
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.exits import run
from gomoku_fast._terminal.options import HELP_SETTINGS, examples, seed_option
from nim import Rules
from nim._cli.analysis import count_command, solve_command
from nim._cli.competition import bot_command, tournament_command
from nim._cli.console.session import run_session
from nim._cli.console.set_up import DOCTOR_LEVELS, given_set_up
from nim._cli.options import rule_options
from nim._game.notation import read_piles


@click.group(
    commands=[bot_command, count_command, solve_command, tournament_command],
    invoke_without_command=True,
    context_settings=HELP_SETTINGS,
    epilog=examples(
        "drnim",
        "drnim --opponent perfect --piles 4x15 --no-repeat",
        "drnim solve --piles 1,2,3 --extra-turn",
    ),
)
@click.option(
    "--opponent",
    type=click.Choice(["human", *DOCTOR_LEVELS]),
    help="A second person, or Dr. NIM at a level.  [default: human]",
)
@click.option("--name", "names", multiple=True, help="A player's name; twice for two people.")
@click.option("--piles", metavar="SIZES", help="The piles, such as 1,2,3 or 4x15.  [default: 20]")
@rule_options
@seed_option
@click.version_option(__version__, prog_name="gomoku-fast")
@click.pass_context
def drnim(
    context: click.Context,
    /,
    opponent: str | None,
    names: tuple[str, ...],
    piles: str | None,
    seed: int | None,
    **rules: bool,
) -> None:
    """Play, solve and count NIM. With no command, it starts a game.

    The game asks for its set-up, unless a flag other than --seed gives part of it.
    """
    flags_given = bool(opponent or names or piles is not None or any(rules.values()))
    if context.invoked_subcommand is not None:
        if flags_given or seed is not None:
            raise click.UsageError(f"put the flags after `{context.invoked_subcommand}`")
        return
    fixed = None
    if flags_given:
        level = None if opponent == "human" else opponent
        sizes = None if piles is None else read_piles(piles)
        fixed = given_set_up(level, names, sizes, Rules(**rules))
    run_session(Dialogue(), random.Random(seed), fixed)


def main() -> NoReturn:
    """Run `drnim` with the program's arguments."""
    run(drnim, "drnim")
