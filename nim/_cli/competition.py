"""`drnim bot` and `drnim tournament`."""

import random
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from typing import TYPE_CHECKING

import click

from gomoku_fast._runtime.checks import seconds
from gomoku_fast._terminal.lines import LineReader
from gomoku_fast._terminal.options import examples, json_option, print_json, seed_option
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import plural, printable, table
from nim import Game, Rules
from nim._competition.bot import answers
from nim._doctor.levels import LEVELS
from nim._game.notation import RULE_NAMES, read_piles, read_rules, split_list

if TYPE_CHECKING:
    from nim._competition.tournament import Tournament

_LONGEST_REQUEST_LINE = 1 << 20  # characters; the largest game needs half of that
_REASONS_PER_BOT = 5
_SCORES = ("place", "games", "wins", "losses", "forfeits")


@click.command(
    "bot",
    short_help="Be Dr. NIM in a competition.",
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
    """Be Dr. NIM in a competition, over standard input and output."""
    for answer in answers(_input_lines(), level, random.Random(seed)):
        click.echo(answer)


def _input_lines() -> Iterator[str]:
    """The lines of standard input as they arrive, each of bounded length."""
    for line in iter(LineReader(sys.stdin, _LONGEST_REQUEST_LINE).read, ""):
        if len(line) >= _LONGEST_REQUEST_LINE:
            raise ValueError(f"a line must be shorter than {_LONGEST_REQUEST_LINE:,} characters")
        yield line


@click.command(
    "tournament",
    epilog=examples(
        'drnim tournament "drnim bot" "python examples/student_bot.py"',
        'drnim tournament "drnim bot" "drnim bot --level easy" --rules no-repeat --piles 3x7',
    ),
)
@click.argument("commands", nargs=-1, required=True, metavar="COMMAND COMMAND...")
@click.option(
    "--rules",
    "rule_sets",
    multiple=True,
    metavar="RULES",
    help="A rule set, such as base or no-repeat,add-stones. Repeatable.  [default: all eight]",
)
@click.option(
    "--piles",
    multiple=True,
    metavar="SIZES",
    help="A start of your own, in place of the usual ones. Repeatable.",
)
@click.option(
    "--starts",
    "drawn",
    type=click.IntRange(0, 1000),
    metavar="N",
    help="Random starts per rule set, beside the two standard ones.  [default: 3]",
)
@click.option(
    "--move-time",
    type=float,
    default=5,
    metavar="SECONDS",
    help="The time for one move.  [default: 5]",
)
@seed_option
@json_option
def tournament_command(
    commands: tuple[str, ...],
    rule_sets: tuple[str, ...],
    piles: tuple[str, ...],
    drawn: int | None,
    move_time: float,
    seed: int | None,
    as_json: bool,
) -> None:
    """Run a round robin between bots.

    Give each bot as one quoted command. docs/nim-protocol.md says what a bot reads and prints.
    """
    from nim._competition.tournament import run_tournament

    if len(commands) < 2:
        raise ValueError("a tournament needs at least two bots")
    move_time = seconds("--move-time", move_time)
    seed = random.randrange(10**9) if seed is None else seed
    starts = _starts(rule_sets, piles, drawn, random.Random(seed))
    _unwind_on_termination()
    with progress_bar("Playing") as progress:
        result = run_tournament(commands, starts, move_time, progress)
    if as_json:
        print_json({"seed": seed, **asdict(result)})
        return
    click.echo("\n".join(_report(result)))
    if not piles:
        click.echo(f"\n--seed {seed} gives the same starts.")


def _unwind_on_termination() -> None:
    """Leave by an exception when killed or hung up on, so the bots are ended on the way out."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _frame: sys.exit(128 + received))


def _starts(
    rule_sets: tuple[str, ...], piles: tuple[str, ...], drawn: int | None, rng: random.Random
) -> list[Game]:
    """The starts for each of the rule sets."""
    from nim._competition.tournament import usual_starts

    chosen = [read_rules(split_list(names.replace("+", ",")) or [names]) for names in rule_sets]
    chosen = chosen or [Rules(*flags) for flags in product([False, True], repeat=len(RULE_NAMES))]
    if not piles:
        drawn = 3 if drawn is None else drawn
        return [start for rules in chosen for start in usual_starts(rules, drawn, rng)]
    if drawn is not None:
        raise ValueError("give either --piles or --starts, not both")
    return [Game(read_piles(sizes), rules) for rules in chosen for sizes in piles]


def _report(result: "Tournament") -> Iterator[str]:
    """The standings, and each bot's commonest forfeits. Names come last, as any width will do."""
    scores = [[str(getattr(row, score)) for score in _SCORES] for row in result.standings]
    names = [printable(row.bot) for row in result.standings]
    lines = table([list(_SCORES), *scores]).splitlines()
    yield from map("  ".join, zip(lines, ["bot", *names], strict=True))
    for row in result.standings:
        reasons = Counter(g.forfeit for g in result.games if g.forfeit and g.loser == row.bot)
        if reasons:
            yield f"\nForfeits by {printable(row.bot)}:"
        for reason, games in reasons.most_common(_REASONS_PER_BOT):
            yield f"  {plural(games, 'game')}: {printable(reason)}"
        if len(reasons) > _REASONS_PER_BOT:
            yield "  and more; --json lists every game"
