"""`drnim bot`, `drnim check` and `drnim tournament`."""

import json
import os
import random
import signal
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import click

from gomoku_fast._runtime.checks import seconds
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal.exits import OUTSIDE_FAILURE
from gomoku_fast._terminal.options import (
    examples,
    expanded,
    json_option,
    print_json,
    seed_option,
    together,
)
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.streams import LineReader
from gomoku_fast._terminal.tables import check_one_format, csv_option, print_csv, print_files
from gomoku_fast._terminal.text import printable
from nim import Game, Rules
from nim._cli.standings import report
from nim._competition.entries import BotCommand, read_entries
from nim._competition.process import Forfeit
from nim._competition.protocol import answers
from nim._competition.referee import Entrant, try_out
from nim._competition.tournament import run_tournament, usual_starts
from nim._doctor.levels import LEVELS
from nim._game.notation import RULE_NAMES, read_piles, read_rules, split_list
from nim._game.position import is_variant

_LONGEST_REQUEST_LINE = 1 << 20  # characters; the largest game needs half of that
_MOVE_SECONDS = 5
_PATIENT_SECONDS = 60  # for a move against a person
_ERROR_LINES = 10  # of a bot's standard error, which fit a screen under its request


@click.command(
    "bot",
    epilog=examples("drnim bot", "drnim bot --level random --seed 1"),
)
@click.option(
    "--level",
    type=click.Choice(list(LEVELS)),
    default="perfect",
    show_default=True,
    help="How well he plays.",
)
@seed_option
def bot_command(level: str, seed: int | None) -> None:
    """Take part in a competition as a bot.

    Dr. NIM reads positions from standard input, and prints his moves.
    """
    for answer in answers(_input_lines(), level, random.Random(seed)):
        click.echo(answer)


def _input_lines() -> Iterator[str]:
    """The lines of standard input as they arrive, each of bounded length."""
    for line in iter(LineReader(sys.stdin, _LONGEST_REQUEST_LINE).read, ""):
        if len(line) >= _LONGEST_REQUEST_LINE:
            problem = phrase("a line must be shorter than {most:,} characters")
            raise ValueError(tr(problem, most=_LONGEST_REQUEST_LINE))
        yield line


_game_options = together(  # which `check` and `tournament` share
    click.option(
        "--rules",
        "rule_sets",
        multiple=True,
        metavar="RULES",
        help="The rules, such as base or no-repeat,add-stones. You may give this flag more "
        "than once.  [default: all eight combinations]",
    ),
    click.option(
        "--piles",
        multiple=True,
        metavar="SIZES",
        help="Start from these piles instead of the usual ones. You may give this flag more "
        "than once.",
    ),
    click.option(
        "--starts",
        "drawn",
        type=click.IntRange(0, 1000),
        metavar="N",
        help="How many random starting positions each set of rules gets, besides the two "
        "standard ones.  [default: 3]",
    ),
    click.option(
        "--move-time",
        type=float,
        default=_MOVE_SECONDS,
        metavar="SECONDS",
        callback=lambda _context, _option, value: seconds("--move-time", value),
        help=f"The time for one move.  [default: {_MOVE_SECONDS}]",
    ),
    seed_option,
)


@click.command(
    "check", epilog=examples("drnim check bot.py", 'drnim check "java Bot" --rules base')
)
@click.argument("command", nargs=-1, required=True, metavar="BOT...")
@_game_options
@json_option
@csv_option("Print the result as CSV.")
def check_command(command: tuple[str, ...], as_json: bool, as_csv: bool, **settings: Any) -> None:
    """Try out bots, and explain the first mistake of each.

    A bot is a Python file or one quoted command. It plays against random moves, which are the
    same each time unless --seed changes them.
    """
    check_one_format(as_json, as_csv)
    entries, rows = read_entries(expanded(command)), []
    _unwind_on_termination()
    for entry in entries:
        row, said = _check(entry, **settings)
        rows.append({"bot": entry.name, "file": entry.command, **row})
        if not (as_json or as_csv):
            click.echo(f"== {printable(entry.name)} ==\n{said}\n" if entries[1:] else said)
    if as_json or as_csv:
        print_files(rows, as_csv)
    if not all(row["passed"] for row in rows):
        raise click.exceptions.Exit(OUTSIDE_FAILURE)


def _check(
    entry: BotCommand, move_time: float, seed: int | None, **choice: Any
) -> tuple[dict[str, Any], str]:
    """One bot's result, as fields and as text."""
    rng = random.Random(seed or 0)
    starts = _starts(rng, **choice)
    try:
        with Entrant(entry, move_time) as bot, progress_bar(tr("Checking")) as bar:
            score = {"wins": try_out(bot, starts, rng, bar), "games": 2 * len(starts)}
    except Forfeit as fault:
        failure = {"passed": False, "wins": None, "games": None, "diagnosis": fault.reason}
        return failure, _diagnosis(fault)
    passes = tr("The bot passes the check: all its answers were legal and in time.")
    won = tr("It won {wins} of {games} games against random moves.", **score)
    return {"passed": True, **score, "diagnosis": None}, f"{passes}\n{won}"


def _diagnosis(fault: Forfeit) -> str:
    """What the bot was asked, what it wrote to standard error, and what it did wrong."""
    mistake = tr("The bot {fault}.", fault=fault.reason)
    parts = {
        tr("The bot fails the check. The referee sent:"): fault.request.splitlines(),
        tr("The end of the bot's standard error:"): fault.errors.splitlines()[-_ERROR_LINES:],
        tr("What went wrong:"): textwrap.wrap(mistake, 77, break_on_hyphens=False),
    }
    return "\n".join(
        "\n  ".join([heading, *map(printable, lines)]) for heading, lines in parts.items() if lines
    )


@contextmanager
def ready_bot(command: str, rules: Rules) -> Iterator[Entrant]:
    """A bot that has said ready, for a person to play against under `rules`."""
    if is_variant(rules):
        raise ValueError(tr("a bot cannot play with --max-take or --misere"))
    _unwind_on_termination()
    with Entrant(read_entries([command])[0], _PATIENT_SECONDS) as bot:
        try:
            bot.prepare()
        except Forfeit as fault:
            raise ValueError(
                tr("the bot {fault}\nRun `drnim check` on it for the details.", fault=fault.reason)
            ) from None
        yield bot


@click.command(
    "tournament",
    epilog=examples(
        "drnim tournament entries/*/bot.py --output results.json",
        'drnim tournament "Doctor=drnim bot" bot.py --rules no-repeat --piles 3x7',
    ),
)
@click.argument("commands", nargs=-1, required=True, metavar="BOT BOT...")
@_game_options
@click.option(
    "--output",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also save the JSON in this new file, for `drnim replay`.",
)
@json_option
@csv_option("Print the standings as CSV.")
def tournament_command(
    commands: tuple[str, ...],
    move_time: float,
    seed: int | None,
    output: Path | None,
    as_json: bool,
    as_csv: bool,
    **choice: Any,
) -> None:
    """Run a tournament in which every bot plays every other.

    A bot is a Python file or one quoted command, and NAME= before it gives it a name.
    docs/nim-protocol.md says what a bot reads and prints.
    """
    check_one_format(as_json, as_csv)
    bots = expanded(commands)
    if len(bots) < 2:
        raise ValueError(tr("a tournament needs at least two bots"))
    _check_output(output)
    seed = random.randrange(10**9) if seed is None else seed
    starts = _starts(random.Random(seed), **choice)
    _unwind_on_termination()
    with progress_bar(tr("Playing")) as progress:
        result = run_tournament(bots, starts, move_time, progress)
    fields = {"seed": seed, **result.as_json()}
    try:
        if output is not None:
            write_atomically(output, json.dumps(fields, indent=2).encode(), replace=False)
    finally:  # a file that cannot be written must not cost the standings
        if as_json:
            print_json(fields)
        elif as_csv:
            print_csv(map(vars, result.standings))
        else:
            click.echo("\n".join(report(result)))
            if not choice["piles"]:
                tip = tr("Use --seed {seed} to get the same starting positions again.", seed=seed)
                click.echo(f"\n{tip}")


def _check_output(file: Path | None) -> None:
    """Refuse before the first game a file that could not be saved after the last."""
    if file is not None and os.path.lexists(file):
        raise ValueError(tr("{file} already exists; choose another name, or remove it", file=file))
    if file is not None and not (file.parent.is_dir() and os.access(file.parent, os.W_OK)):
        raise ValueError(
            tr("{folder} is not a folder in which a file can be saved", folder=file.parent)
        )


def _unwind_on_termination() -> None:
    """Leave by an exception when killed or hung up on, so the bots are ended on the way out."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _frame: sys.exit(128 + received))


def _starts(
    rng: random.Random, rule_sets: tuple[str, ...], piles: tuple[str, ...], drawn: int | None
) -> list[Game]:
    """The starts for each of the rule sets."""
    chosen = [read_rules(split_list(names.replace("+", ",")) or [names]) for names in rule_sets]
    chosen = chosen or [Rules(*flags) for flags in product([False, True], repeat=len(RULE_NAMES))]
    if not piles:
        drawn = 3 if drawn is None else drawn
        return [start for rules in chosen for start in usual_starts(rules, drawn, rng)]
    if drawn is not None:
        raise ValueError(tr("give either --piles or --starts, not both"))
    return [Game(read_piles(sizes), rules) for rules in chosen for sizes in piles]
