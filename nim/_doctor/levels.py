"""How well the computer plays."""

import random

from gomoku_fast._runtime.workers import Progress
from nim._doctor.advice import DrNim
from nim._game.moves import Move, as_move
from nim._public_game import Game

LEVELS = {"perfect": 0.0, "easy": 0.4, "random": 1.0}
"""Per level, the share of moves that are picked at random."""


def choose(
    level: str, doctor: DrNim, game: Game, rng: random.Random, progress: Progress | None = None
) -> tuple[Move, bool]:
    """A move at this level, and whether it was meant to be perfect but is not proved."""
    if rng.random() < LEVELS[level]:
        return _random_move(game, rng), False
    advice = doctor.advise(game, progress=progress)
    return advice.move, not advice.proved


def _random_move(game: Game, rng: random.Random) -> Move:
    """Any legal move, all equally likely. They are not listed, since there may be billions."""
    runs = [
        (sign, pile, amounts)
        for pile in range(len(game.piles))
        for sign, amounts in zip((-1, 1), game._amounts_on(pile), strict=True)
    ]
    index = rng.randrange(sum(len(amounts) for _, _, amounts in runs))
    for sign, pile, amounts in runs:
        if index < len(amounts):
            return as_move(pile, sign * amounts[index])
        index -= len(amounts)
    raise AssertionError("the index is below the number of moves")
