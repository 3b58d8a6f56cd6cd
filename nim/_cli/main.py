"""The entry point of `drnim`."""

import random
from contextlib import nullcontext
from typing import Any, NoReturn

import click

from gomoku_fast import __version__
from gomoku_fast._runtime.language import tr
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.exits import run
from gomoku_fast._terminal.language_flag import BilingualGroup, language_option
from gomoku_fast._terminal.options import HELP_SETTINGS, examples, seed_option
from nim import Rules
from nim._cli.analysis import count_command, rule_options, solve_command
from nim._cli.competition import bot_command, check_command, ready_bot, tournament_command
from nim._cli.console.session import run_session
from nim._cli.console.set_up import DOCTOR_LEVELS, given_set_up
from nim._cli.replay import replay_command
from nim._game.notation import read_piles

_DUTCH = {"mens": "human", "makkelijk": "easy"}  # for --opponent


@click.group(
    cls=BilingualGroup,
    commands=[
        bot_command,
        check_command,
        count_command,
        replay_command,
        solve_command,
        tournament_command,
    ],
    invoke_without_command=True,
    context_settings={**HELP_SETTINGS, "token_normalize_func": lambda word: _DUTCH.get(word, word)},
    epilog=examples(
        "drnim",
        "drnim --opponent perfect --piles 4x15 --no-repeat",
        "drnim --bot examples/student_bot.py",
        "drnim solve --piles 1,2,3 --extra-turn",
    ),
)
@click.option(
    "--opponent",
    type=click.Choice(["human", *DOCTOR_LEVELS]),
    help="Play another person, or Dr. NIM at the level perfect or easy.  [default: human]",
)
@click.option("--bot", metavar="COMMAND", help="Play against this bot of the competition.")
@click.option(
    "--name", "names", multiple=True, help="A player's name. Give it twice for two people."
)
@click.option("--piles", metavar="SIZES", help="The piles, such as 1,2,3 or 4x15.  [default: 20]")
@rule_options
@seed_option
@language_option
@click.version_option(__version__, prog_name="gomoku-fast")
@click.pass_context
def drnim(
    context: click.Context,
    /,
    opponent: str | None,
    bot: str | None,
    names: tuple[str, ...],
    piles: str | None,
    seed: int | None,
    **rules: Any,
) -> None:
    """Play, solve and count NIM. With no command, it starts a game.

    The game first asks how you want to play. Any flag but --seed skips those questions.
    """
    flags_given = bool(
        opponent or names or (piles, bot) != (None, None) or Rules(**rules) != Rules()
    )
    if context.invoked_subcommand is not None:
        if flags_given or seed is not None:
            raise click.UsageError(
                tr("put the flags after `{command}`", command=context.invoked_subcommand)
            )
        return
    if opponent and bot is not None:
        raise click.UsageError(tr("give either --opponent or --bot, not both"))
    level = None if opponent == "human" else opponent
    sizes, chosen = None if piles is None else read_piles(piles), Rules(**rules)
    with nullcontext() if bot is None else ready_bot(bot, chosen) as entrant:
        bot_name = None if entrant is None else entrant.name
        fixed = given_set_up(level, names, sizes, chosen, bot_name) if flags_given else None
        run_session(Dialogue(), random.Random(seed), fixed, entrant)


def main() -> NoReturn:
    """Run `drnim` with the program's arguments."""
    run(drnim, "drnim")
