"""A round robin between bots."""

import random
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import combinations

from gomoku_fast._runtime.workers import Progress
from nim._competition.referee import Entrant, GameRecord, play_game
from nim._doctor.advice import advise
from nim._game.position import Rules
from nim._public_game import FOUR_PILES, ONE_PILE, Game

_DRAWN_PILES = (2, 4)
_DRAWN_STONES = (3, 15)


@dataclass(frozen=True)
class Standing:
    """One bot's score. Equal scores share a `place`, and `losses` includes the `forfeits`."""

    place: int
    bot: str
    games: int
    wins: int
    losses: int
    forfeits: int


@dataclass(frozen=True)
class Tournament:
    """The standings, best first, and every game."""

    standings: list[Standing]
    games: list[GameRecord]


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
    """Every pair of bots plays every start twice, so that each of them starts once."""
    names = _distinct_names(commands)
    entrants = [Entrant(*bot, move_seconds) for bot in zip(names, commands, strict=True)]
    pairs = list(combinations(entrants, 2))
    games: list[GameRecord] = []
    for one, other in pairs:
        with ExitStack() as cleanup:  # so only two bots run at a time
            cleanup.callback(one.stop, gently=False)
            cleanup.callback(other.stop, gently=False)
            for start in starts:
                games += [play_game((one, other), start), play_game((other, one), start)]
                if progress is not None:
                    progress(len(games) / (2 * len(starts) * len(pairs)))
            one.stop(gently=True)
            other.stop(gently=True)
    return Tournament(_standings(names, games), games)


def _distinct_names(commands: Sequence[str]) -> list[str]:
    """Each bot goes by its command, with a number if that is entered again."""
    names: list[str] = []
    for command in commands:
        name, number = command, 1
        while name in names:
            number += 1
            name = f"{command} ({number})"
        names.append(name)
    return names


def _standings(names: list[str], games: list[GameRecord]) -> list[Standing]:
    """Each bot's score, most wins first."""
    wins = Counter(game.winner for game in games)
    losses = Counter(game.loser for game in games)
    forfeits = Counter(game.loser for game in games if game.forfeit)
    return [
        Standing(
            place=1 + sum(wins[other] > wins[name] for other in names),
            bot=name,
            games=wins[name] + losses[name],
            wins=wins[name],
            losses=losses[name],
            forfeits=forfeits[name],
        )
        for name in sorted(names, key=lambda name: -wins[name])
    ]
