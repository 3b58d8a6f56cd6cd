"""`drnim replay`: the games of a tournament, move by move."""

import json
import sys
from dataclasses import fields
from pathlib import Path

import click

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.options import examples
from gomoku_fast._terminal.text import printable
from nim._cli.console.narrator import Narrator
from nim._competition.referee import GameRecord
from nim._game.notation import read_move


@click.command(
    "replay", epilog=examples("drnim replay results.json --bot ann", "drnim replay results.json 7")
)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("number", type=click.IntRange(1), required=False)
@click.option("--bot", "bots", multiple=True, metavar="NAME", help="List only this bot's games.")
def replay_command(file: Path, number: int | None, bots: tuple[str, ...]) -> None:
    """Replay a tournament's game move by move.

    FILE comes from `drnim tournament --output` or `--json`. Without a NUMBER, it lists the games.
    """
    records = _read_records(file)
    if number is None:
        _list_games(records, set(bots))
    elif bots:
        raise ValueError(tr("give either the number of a game or --bot, not both"))
    elif number > len(records):
        problem = phrase("there is no game {number}; the last is number {last}")
        raise ValueError(tr(problem, number=brief(number), last=len(records)))
    else:
        _replay(records[number - 1], Dialogue())


def _read_records(file: Path) -> list[GameRecord]:
    """The games in a tournament's JSON. Fields that a later release adds are ignored."""
    known = {field.name for field in fields(GameRecord)}
    try:
        games = json.loads(file.read_bytes())["games"]
        return [GameRecord(**{key: game[key] for key in known & set(game)}) for game in games]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise ValueError(tr("{file} does not hold the JSON of a tournament", file=file)) from None


def _list_games(records: list[GameRecord], bots: set[str]) -> None:
    """A line for each game in which all of `bots` played."""
    lines = [
        printable(f"{number:>4}  {_heading(record)} {_outcome(record)[-1]}")
        for number, record in enumerate(records, 1)
        if bots <= {record.first, record.second}
    ]
    if not lines:
        raise ValueError(tr("the file has no such games; without --bot it lists them all"))
    click.echo("\n".join(lines))


def _heading(record: GameRecord) -> str:
    """Who played, and what."""
    piles, rules = ",".join(map(str, record.piles)), ", ".join(record.rules) or "base"
    heading = phrase("{first} against {second}, with piles {piles} and rules {rules}.")
    return tr(heading, first=record.first, second=record.second, piles=piles, rules=rules)


def _outcome(record: GameRecord) -> list[str]:
    """Any forfeits, and then the winner."""
    lines = [
        tr("{name} forfeits: {reason}", name=bot, reason=reason)
        for bot, reason in record.forfeits().items()
    ]
    if record.winner is None:
        return [*lines, tr("Both bots failed, so nobody wins.")]
    if lines:
        return [*lines, tr("{name} wins by forfeit.", name=record.winner)]
    return [tr("{name} wins.", name=record.winner)]


def _replay(record: GameRecord, dialogue: Dialogue) -> None:
    """Tell the game. At a terminal it waits for Enter before each move."""
    game = record.start()
    game.copy().play_text(" ".join(record.moves))  # a damaged game is refused before it is told
    narrator = Narrator(dialogue, game, (printable(record.first), printable(record.second)))
    dialogue.say(printable(_heading(record)))
    narrator.show_piles()
    for move in record.moves:
        if sys.stdin.isatty() and sys.stdout.isatty():
            dialogue.read(tr("Press Enter for the next move, or type quit. "))
        narrator.play(read_move(move))
        narrator.show_piles()
    dialogue.say("\n".join(map(printable, _outcome(record))))
