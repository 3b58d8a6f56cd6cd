"""A round robin between bots."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from gomoku_fast._runtime.language import in_english, tr
from gomoku_fast._runtime.workers import Progress
from nim._competition.entries import BotCommand, read_entries
from nim._competition.process import Forfeit
from nim._competition.referee import Entrant, GameRecord, play_game
from nim._doctor.advice import advise
from nim._game.position import Rules
from nim._public_game import FOUR_PILES, ONE_PILE, Game

_DRAWN_PILES = (2, 4)
_DRAWN_STONES = (3, 15)
_CHECK_TRIES = 3  # starts in which a bot may show that it can move at all


@dataclass(frozen=True)
class Standing:
    """One bot's score. Equal scores share a `place`, and `losses` includes the `forfeits`.

    `failed_check` says why a bot did not play, or is None.
    """

    place: int
    bot: str
    games: int
    wins: int
    losses: int
    forfeits: int
    command: str
    failed_check: str | None


@dataclass(frozen=True)
class Tournament:
    """The standings, best first, and every game."""

    standings: list[Standing]
    games: list[GameRecord]

    def as_json(self) -> dict[str, list[dict[str, object]]]:
        """The fields as plain values. The reasons are in English, whatever the language."""
        return {
            part: [{key: in_english(value) for key, value in vars(row).items()} for row in rows]
            for part, rows in vars(self).items()
        }


def usual_starts(rules: Rules, drawn: int, rng: random.Random) -> list[Game]:
    """The two standard starts, which the starter loses, and `drawn` that the starter can win."""
    starts = [Game(ONE_PILE, rules), Game(FOUR_PILES, rules)]
    while len(starts) < 2 + drawn:
        game = Game([rng.randint(*_DRAWN_STONES) for _ in range(rng.randint(*_DRAWN_PILES))], rules)
        if advise(game).winner == 0:
            starts.append(game)
    return starts


def run_tournament(
    commands: Sequence[str], starts: Sequence[Game], move_seconds: float, progress: Progress | None
) -> Tournament:
    """Every pair of bots that pass the check plays every start twice, so that each starts once."""
    entries = read_entries(commands)
    entrants = [Entrant(entry, move_seconds) for entry in entries]
    faults = {bot.name: fault for bot in entrants if (fault := _fault_in_check(bot, starts))}
    pairs = list(combinations((bot for bot in entrants if bot.name not in faults), 2))
    if not pairs:
        reasons = "".join(f"\n  {name}: {fault}" for name, fault in faults.items())
        raise ValueError(tr("a tournament needs at least two bots that pass the check") + reasons)
    games: list[GameRecord] = []
    for one, other in pairs:
        with one, other:  # so only two bots run at a time
            for start in starts:
                games += [play_game((one, other), start), play_game((other, one), start)]
                if progress is not None:
                    progress(len(games) / (2 * len(starts) * len(pairs)))
    return Tournament(_standings(entries, faults, games), games)


def _fault_in_check(bot: Entrant, starts: Sequence[Game]) -> str | None:
    """Why a bot cannot play at all, or None if it says ready and makes a legal move."""
    faults: list[Forfeit] = []
    with bot:
        try:
            for start in starts[:_CHECK_TRIES]:
                bot.prepare()
                try:
                    bot.move(start)
                    return None
                except Forfeit as fault:
                    faults.append(fault)
        except Forfeit as fault:
            faults.append(fault)
    return faults[0].reason


def _standings(
    entries: list[BotCommand], faults: dict[str, str], games: list[GameRecord]
) -> list[Standing]:
    """Each bot's score, most wins first. Those that failed the check come last."""
    played = Counter(name for game in games for name in (game.first, game.second))
    wins = Counter(game.winner for game in games)
    forfeits = Counter(name for game in games for name in game.forfeits())
    scores = {entry.name: -1 if entry.name in faults else wins[entry.name] for entry in entries}
    return [
        Standing(
            place=1 + sum(other > scores[entry.name] for other in scores.values()),
            bot=entry.name,
            games=played[entry.name],
            wins=wins[entry.name],
            losses=played[entry.name] - wins[entry.name],
            forfeits=forfeits[entry.name],
            command=entry.command,
            failed_check=faults.get(entry.name),
        )
        for entry in sorted(entries, key=lambda entry: -scores[entry.name])
    ]
