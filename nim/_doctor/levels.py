"""How well the computer plays."""

import random

from gomoku_fast._runtime.workers import Progress
from nim._doctor.advice import DrNim
from nim._game.moves import Move
from nim._public_game import Game

LEVELS = {"perfect": 0.0, "easy": 0.4, "random": 1.0}
"""Per level, the share of moves that are picked at random."""


def choose(
    level: str, doctor: DrNim, game: Game, rng: random.Random, progress: Progress | None = None
) -> tuple[Move, bool]:
    """A move at this level, and whether it was meant to be perfect but is not proved."""
    if rng.random() < LEVELS[level]:
        return rng.choice(game.legal_moves()), False
    advice = doctor.advise(game, progress=progress)
    return advice.move, not advice.proved
