"""Tries out one bot against random moves."""

import random
from collections.abc import Sequence

from gomoku_fast._runtime.workers import Progress
from nim._competition.referee import Entrant
from nim._public_game import Game


def try_out(
    bot: Entrant, starts: Sequence[Game], rng: random.Random, progress: Progress | None
) -> int:
    """The bot's wins from both seats of every start. Its first mistake raises Forfeit."""
    wins = 0
    for done, start in enumerate(starts, 1):
        for seat in range(2):
            game = start.copy()
            bot.prepare()
            while not game.is_over:
                game.play(bot.move(game) if game.turn == seat else rng.choice(game.legal_moves()))
            wins += game.winner == seat
        if progress is not None:
            progress(done / len(starts))
    return wins
